"""Masks `name: value` and `user:password@host` in text.

Sentences, object names and users have colons too, so each match is judged by what is around it.
"""

import re

from kube.text.patterns import MARK, SECRET_FLAG, SECRET_WORD, is_reference, lazy

# What stands in for a value: a mark, or a reference to a template's or a pod's variable.
_STAND_IN = r"""(?: \[redacted(?::[0-9a-f]{16})?\] | \$\(\w{1,100}\)
    | \$\{(?![^{}]{0,200}default[ ]["'`](?!\[redacted))(?:[^{}:\n]|:-\[redacted\]){1,200}+\} )"""
HOLDS_NOTHING = re.compile(rf"(?:{_STAND_IN}|\s)*+|true|false|null|<nil>", re.VERBOSE)
_VALUE = rf"""(?: (?P<quote>\\{{0,7}}["'])
                  (?P<quoted>(?:(?!(?P=quote))(?:\\\\|\\?.))*+)
                | (?P<bare> [|>][-+]?(?:\n[ \t]+.*)+
                          | (?!{_STAND_IN})\$\{{[^{{}}\n]{{1,200}}\}}[^\s"\\]*+
                          | (?:(?i:bearer|basic|token)[ ])?
                            (?:{_STAND_IN}|[^\s"'\\{{\[]|[{{\[](?=\w))
                            (?:{_STAND_IN}|[^\s"\\&]|&(?!\w+=)|\\(?![\\"n]))*+ ) )"""
_ASSIGNMENT = lazy(
    rf"""(?: (?P<flag>{SECRET_FLAG})(?:=|[ ]+(?!-))
           | (?P<word>{SECRET_WORD})
             (?P<sign> \\{{0,7}}["']?,?\s{{1,40}}\\{{0,7}}"?[vV]alue\\{{0,7}}"?:[ ]?
                     | \\{{0,7}}",\\{{0,7}}"?[vV]alue\\{{0,7}}"?:[ ]?
                     | (?:\\{{0,7}}["'])?[ \t]{{0,40}}+(?:=>?|:(?!//))[ \t]{{0,40}} )
         ){_VALUE}"""
)
_ASSIGNMENT_HINT = re.compile("pass|pwd|auth|token|secret|credential|key|client|cookie|docker|--")
_COLONS = (": ", '": ', '\\": ')
_YAML_KEY = re.compile(r"(?:\A|\n)[ \t-]*+[\"']?[\w.-]*\Z")
_REST_OF_LINE = re.compile(r".*")
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z][a-z]*(?:[-./][a-z]+)*|EOF|x509|[1-5]\d\d)[:,.;)]?")
_FAILURE = re.compile(r"(?i:unauthorized|forbidden|eof|required|invalid|missing|denied)\b")
_FIELD_ERROR = re.compile(r"(?:Invalid|Required|Unsupported|Duplicate) value\b|Forbidden: ")
_RANDOM = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[\w+=]{7,}")
OBJECT_PATH = re.compile(r"[a-z][a-z0-9-]*/[a-z0-9.-]+[:,]?")
# What stands before the last word of a name, when a colon after it starts a sentence about it.
_NAMED = lazy(
    r"""(?: (?<![\w./-])(?:[A-Z]\w+/)?[a-z0-9-]+/ | \b[Cc]ontexts?[ ]\S*
          | \b(?:Cluster|ClusterGroup|GitRepo|HelmOp|Bundle|BundleDeployment|Deployment|Pod|Job)[ ]
        )[a-z0-9.-]*\Z"""
)
# What stands before a word that is in the middle of a user, a context or a server's address.
_WITHIN_NAME = re.compile(r"(?:\b(?:system|arn):[\w:.-]*|\b[Cc]ontext[ =]'?[\w:./@-]*)\Z")
_LONGEST_NAME = 256
_HOST = re.compile(r"://[\w.-]*\Z")
_PORT = re.compile(r"\d{1,5}(?![\w@])")
_USER = re.compile(r"[a-z][a-z0-9._+-]*@[a-z]")

# `a:b@c` is a user such as oidc:jane@prod, unless something shows it to be an address.
_USER_AND_PASSWORD = lazy(
    r"""(?<![^\s="'(,])(?!(?:system|oidc|kube):)[\w.%-]++:(?P<password>[^\s/"]{1,256})
        (?=@(?!sha\d+:)\w)"""
)
_ADDRESS = re.compile(r"@(?:[\w.-]{1,253}:\d|[\w-]{1,63}\.[\w.-]{1,253}[/:]\w|tcp\()")
_SETTING = re.compile(r"(?i:proxy|url|uri|dsn|repo)\W{1,4}\Z")
_NO_USER_NAME = re.compile(r"[^\w.+:@#|-]|\d[A-Z]|[A-Z].*\d[a-z]|\d[a-z].*[A-Z]|\w{32}")


def mask_assignments(text: str) -> str:
    if not _ASSIGNMENT_HINT.search(text.lower()):
        return text
    pieces, copied, position = [], 0, 0
    while found := _ASSIGNMENT().search(text, position):
        start, end = _secret_span(found)
        position = max(end, found.start() + 1)
        if start < end:
            pieces += [text[copied:start], MARK]
            copied = end
    return "".join(pieces) + text[copied:]


def _secret_span(found: re.Match[str]) -> tuple[int, int]:
    """Where the secret of `name: value` is. An empty span says where to search on."""
    text = found.string
    start, end = found.span("quoted" if found["quote"] else "bare")
    value, word = text[start:end], (found["word"] or "").lower()
    before = text[max(0, found.start() - 80) : found.start()]
    harmless = start, start
    if HOLDS_NOTHING.fullmatch(value) or HOLDS_NOTHING.fullmatch(value.rstrip(",;})'")):
        return harmless
    # Passing over a long value again and again would take quadratic time.
    if len(value) > _LONGEST_NAME and found["sign"] not in _COLONS:
        return start, end
    if word == "secret" and (
        is_reference(before[-10:] + found["word"]) or OBJECT_PATH.fullmatch(value)
    ):
        return harmless
    if _is_identity(found, before, value):
        return harmless
    if found["quote"] or found["sign"] not in _COLONS:
        return start, end
    if _FIELD_ERROR.match(text, start):
        return harmless
    # An object can be called db-password-rotator, and stand at the start of a line.
    if _YAML_KEY.search(before) and not ("password-" in word and text.startswith(" ", end)):
        rest = _REST_OF_LINE.match(text, end)
        return start, rest.end() if rest else end
    # Go joins errors with colons too: `failed to read token: permission denied`.
    if _PLAIN_WORDS.fullmatch(value):
        goes_on = text.startswith(" ", end) or _FAILURE.match(value)
        if goes_on or not (word.startswith("pass") or found["sign"] != ": "):
            return harmless
    return start, end


def _is_identity(found: re.Match[str], before: str, value: str) -> bool:
    """Whether the telling word is only a part of the name of an object, a user or a server."""
    if found["sign"] == ": ":
        is_named = found["word"].islower() and _NAMED().search(before)
        return bool(is_named) and not _RANDOM.fullmatch(value)
    if found["sign"] != ":":
        return False
    is_user = found["word"] == "auth" and _USER.match(value)
    return bool(
        is_user or _WITHIN_NAME.search(before) or (_HOST.search(before) and _PORT.match(value))
    )


def mask_credentials(text: str) -> str:
    """Those of an address that has no scheme."""
    return _USER_AND_PASSWORD().sub(_without_scheme, text)


def _without_scheme(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 20) : found.start()]
    if _WITHIN_NAME.search(before):
        return found[0]
    is_address = _SETTING.search(before) or _ADDRESS.match(found.string, found.end())
    return MARK if is_address or _NO_USER_NAME.search(found["password"]) else found[0]
