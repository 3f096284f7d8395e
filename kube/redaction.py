"""The second wall: the one redactor and control-character filter for all that is shown or stored.

Every pattern starts at a fixed word or at the edge of one, or is bounded, so time stays linear.
"""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from kube.quoted import MARK, mask_quoted

__all__ = [
    "MARK",
    "clean",
    "clean_lines",
    "clean_text",
    "is_secret_name",
    "mask",
    "without_blocks",
    "without_controls",
]

_DROPPED = re.compile(r"\x1b\[[0-9;]{0,40}m|\r(?=\n|\Z)")
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)

_SECRET_WORD = r"""(?i: pass(?:word|wd|phrase)s? | (?<![a-z])(?:pass|pwd|auth) | token | secret
    | credentials? | (?:api|access|private|secret|signing|encryption|license|account)[_-]?key
    | key-data | client[_-]?(?:random|id) | authorization | cookie | dockerconfigjson )"""
_SECRET_NAME = re.compile(rf"(?:{_SECRET_WORD}|(?i:kubeconfig)(?<!KUBECONFIG))\Z", re.VERBOSE)
# By convention these fields hold the name of a Secret.
_REFERENCE = re.compile(r"(?:[cC]onfig|Pull|existing|Registry|Storage|tls|webhook)Secret\Z")
_SECRET_FLAG = rf"(?<![\w-])--[a-z-]{{0,40}}?(?:{_SECRET_WORD}|username)"
_FLAG = re.compile(_SECRET_FLAG, re.VERBOSE)
# What stands in for a value: a mark, or a reference to a template's or a pod's variable.
_STAND_IN = r"(?:\[redacted(?::[0-9a-f]{16})?\]|\$\{[^{}:\n]{1,200}\}|\$\(\w{1,100}\))"
_HOLDS_NOTHING = re.compile(rf"(?:{_STAND_IN}|\s)*+|true|false|null|<nil>")
_VALUE = rf"""(?: (?P<quote>\\{{0,7}}["'])
                  (?P<quoted>(?:(?!(?P=quote))(?:\\\\|\\?.))*+)
                | (?P<bare> [|>][-+]?(?:\n[ \t]+.*)+
                          | (?:(?i:bearer|basic|token)[ ])?
                            (?:{_STAND_IN}|[^\s"'\\{{\[]|[{{\[](?=\w))
                            (?:{_STAND_IN}|[^\s"\\&]|&(?!\w+=)|\\(?![\\"n]))*+ ) )"""
_ASSIGNMENT = re.compile(
    rf"""(?: (?P<flag>{_SECRET_FLAG})(?:=|[ ]+(?!-))
           | (?P<word>{_SECRET_WORD})
             (?P<sign> \\{{0,7}}["']?,?\s{{1,40}}\\{{0,7}}"?[vV]alue\\{{0,7}}"?:[ ]?
                     | \\{{0,7}}",\\{{0,7}}"?[vV]alue\\{{0,7}}"?:[ ]?
                     | (?:\\{{0,7}}["'])?[ ]?(?:=>?|:(?!//))[ \t]{{0,40}} )
         ){_VALUE}""",
    re.VERBOSE,
)
_ASSIGNMENT_HINT = re.compile("pass|pwd|auth|token|secret|credential|key|client|cookie|docker|--")
_YAML_KEY = re.compile(r"(?:\A|\n)[ \t-]*[\w.-]*\Z")
_REST_OF_LINE = re.compile(r".*")
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z][a-z]*(?:[-./][a-z]+)*|EOF|x509|[1-5]\d\d)[:,.;)]?")
_FAILURE = re.compile(r"(?i:unauthorized|forbidden|eof|required|invalid|missing|denied)\b")
_OBJECT_PATH = re.compile(r"[a-z][a-z0-9-]*/[a-z0-9.-]+[:,]?")
# What stands before the last word of a name, when a colon after it starts a sentence about it.
_NAMED = re.compile(
    r"""(?: (?<![\w.-])[a-z0-9-]+/ | \b[Cc]ontexts?[ ]\S*
          | \b(?:Cluster|ClusterGroup|GitRepo|HelmOp|Bundle|BundleDeployment|Deployment|Pod|Job)[ ]
        )[a-z0-9.-]*\Z""",
    re.VERBOSE,
)
# What stands before a word that is in the middle of a user, a context or a server's address.
_WITHIN_NAME = re.compile(r"(?:\b(?:system|arn):[\w:.-]*|\b[Cc]ontext[ =]'?[\w:./@-]*)\Z")
_HOST = re.compile(r"://[\w.-]*\Z")
_PORT = re.compile(r"\d{1,5}(?![\w@])")
_USER = re.compile(r"[a-z][a-z0-9._+-]*@[a-z]")

# `a:b@c` is a user such as oidc:jane@prod, unless something shows it to be an address.
_USER_AND_PASSWORD = re.compile(
    r"""(?<![^\s="'(,])(?!(?:system|oidc|kube):)[\w.%-]++:(?P<password>[^\s/"]{1,256})
        (?=@(?!sha\d+:)\w)""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"@(?:[\w.-]{1,253}:\d|[\w-]{1,63}\.[\w.-]{1,253}[/:]\w|tcp\()")
_SETTING = re.compile(r"(?i:proxy|url|uri|dsn|repo)\W{1,4}\Z")
_NO_USER_NAME = re.compile(r"[^\w.+:@#|-]|\d[A-Z]|[A-Z].*\d[a-z]|\d[a-z].*[A-Z]|\w{32}")

# An object's name has no capital letter, and a random token does.
_TOKENS = r"""(?<![A-Za-z0-9])(?:
      eyJ[\w-]{8,}+(?:\.[\w-]*+){0,4} | H4sI[\w+/=-]{12,}
    | (?:gh[pousr]_|github_pat_|dckr_pat_|AIza|ATBB|xox[abprs]-(?=\d))[\w-]{12,}
    | (?:gl(?:pat|dt|rt|ptt)-|xox[abprs]-|hvs\.|ya29\.)(?=[\w-]{0,80}[A-Z_])[\w-]{12,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}
    | (?:token|kubeconfig)-[a-z0-9-]{3,40}:[a-z0-9]{20,}
    | K10[0-9a-f]{64}::[\w:.-]+
    | (?<!-)c-[0-9a-f]{40,}
    ) | ZXlK[\w+/=-]{12,}"""
_BASE64 = re.compile(r"[A-Za-z0-9+/]{20,}={0,2}")


def _assignments(text: str) -> str:
    if not _ASSIGNMENT_HINT.search(text.lower()):
        return text
    pieces, copied, position = [], 0, 0
    while found := _ASSIGNMENT.search(text, position):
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
    if _HOLDS_NOTHING.fullmatch(value) or _HOLDS_NOTHING.fullmatch(value.rstrip(",;})'")):
        return harmless
    if word == "secret" and (
        _REFERENCE.search(before[-10:] + found["word"]) or _OBJECT_PATH.fullmatch(value)
    ):
        return harmless
    if _is_identity(found, before, value):
        return harmless
    if found["quote"] or found["sign"] != ": ":
        return start, end
    if _YAML_KEY.search(before):
        rest = _REST_OF_LINE.match(text, end)
        return start, rest.end() if rest else end
    # Go joins errors with colons too: `failed to read token: permission denied`.
    if _PLAIN_WORDS.fullmatch(value):
        goes_on = text.startswith(" ", end) or _FAILURE.match(value)
        if goes_on or not word.startswith("pass"):
            return harmless
    return start, end


def _is_identity(found: re.Match[str], before: str, value: str) -> bool:
    """Whether the telling word is only a part of the name of an object, a user or a server."""
    if found["sign"] == ": ":
        return bool(found["word"].islower() and _NAMED.search(before))
    if found["sign"] != ":":
        return False
    is_user = found["word"] == "auth" and _USER.match(value)
    return bool(
        is_user or _WITHIN_NAME.search(before) or (_HOST.search(before) and _PORT.match(value))
    )


def _without_scheme(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 20) : found.start()]
    if _WITHIN_NAME.search(before):
        return found[0]
    is_address = _SETTING.search(before) or _ADDRESS.match(found.string, found.end())
    return MARK if is_address or _NO_USER_NAME.search(found["password"]) else found[0]


def _encoded(found: re.Match[str]) -> str:
    """Base64 is as secret as the text inside it."""
    digits = found[0].rstrip("=")
    try:
        inside = base64.b64decode(digits + "==").decode()
    except ValueError:
        return found[0]
    return found[0] if _redact(inside) == inside else MARK


def _hide(pattern: str) -> Callable[[str], str]:
    """Replace each match, but for what its group `keep` holds."""
    compiled = re.compile(pattern, re.VERBOSE)
    replacement = r"\g<keep>" + MARK if "keep" in compiled.groupindex else MARK
    return lambda text: compiled.sub(replacement, text)


# Each step runs only on text that holds its hint, which keeps ordinary text cheap.
_STEPS: tuple[tuple[str, Callable[[str], str]], ...] = (
    (
        "PRIVATE KEY",
        _hide(r"""-----BEGIN[A-Z0-9 ]{0,30}PRIVATE[ ]KEY
                  (?s:.*?)(?:-----END[A-Z0-9 ]{1,50}-----|\Z)"""),
    ),
    (" Body", _hide(r'(?P<keep>(?:Request|Response)[ ]Body(?:"|:)[ ]?)(?:.*=<(?:\n\t.*)+|.+)')),
    ("  |", _hide(r"\b[0-9a-f]{8}[ ]{2}(?:[0-9a-f]{2}[ ]{1,2}){1,16}[ ]*+\|.*")),
    ("{", mask_quoted),
    ("map[", mask_quoted),
    (
        "@",
        _hide(r"""(?P<keep>://)(?!git@)
                  (?:[^\s/"]+ | [^\s/:@"\[]{1,256}:(?!\d+/)[^\s"@]{1,256})(?=@(?!sha\d+:))"""),
    ),
    ("@", lambda text: _USER_AND_PASSWORD.sub(_without_scheme, text)),
    (
        "=",
        _hide(r"""(?P<keep>(?:[?&]|\\u0026)(?i:setup|key|code|jwt|sig|[\w-]{0,20}signature)=)
                  [^\s&"'\\]+"""),
    ),
    ("cluster id", _hide(r"(?P<keep>cluster[ ]id[ ]')(?!\[redacted)[^'\s]+")),
    ("/v3/import/", _hide(r"(?P<keep>/v3/import/)[\w-]+")),
    (
        " ",
        _hide(r"""(?P<keep>\b(?:[Bb]earer|Basic)[ ])
                  (?![A-Za-z][a-z]{0,14}(?![\w.~+/-]))[\w.~+/-]{6,}=*"""),
    ),
    ("", _hide(_TOKENS)),
    (":", _assignments),
    ("=", _assignments),
    ("--", _assignments),
    # One line of a key, as a log hands it out.
    ("", _hide(r"(?m)^(?=.{0,75}[A-Z])(?=.{0,75}[g-z])[A-Za-z0-9+/]{64,76}$")),
    ("", lambda text: _BASE64.sub(_encoded, text)),
)
# How a secret of several lines starts, and what its further lines look like.
_BLOCKS = (
    (
        re.compile(r"BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY"),
        re.compile(r"\s*+(?:[\w-]+: )?[\w+/=,-]*+\s*"),
    ),
    (re.compile(r'(?:Request|Response) Body" body=<'), re.compile(r"\t.*")),
)


def _redact(text: str) -> str:
    done = set()
    for hint, step in _STEPS:
        if hint in text and step not in done:
            text = step(text)
            done.add(step)
    return text


def clean_text(text: str) -> str:
    """Text without secrets, and without characters that steer a terminal."""
    return _clean_short(text) if len(text) < 200 else _clean(text)


def without_controls(text: str) -> str:
    """Text without characters that steer a terminal. This is all that a name or an id needs."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", _DROPPED.sub("", text))


def _clean(text: str) -> str:
    text = without_controls(text)
    # A mark can complete another pattern; a second call must find nothing left.
    for _ in range(4):
        text, before = _redact(text), text
        if text == before:
            break
    return text


# Field names, object names and states repeat thousands of times.
_clean_short = lru_cache(maxsize=8192)(_clean)


def clean_lines(lines: Iterable[str]) -> Iterator[str]:
    """`clean_text` line for line, where a key or a logged body can span several."""
    return map(clean_text, without_blocks(lines))


def without_blocks(lines: Iterable[str]) -> Iterator[str]:
    """Hides the lines that only an earlier line shows to be secret."""
    inside: re.Pattern[str] | None = None
    for line in lines:
        if inside and inside.fullmatch(line):
            yield MARK
            continue
        inside = next((rest for start, rest in _BLOCKS if start.search(line)), None)
        yield line


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether a field or variable of this name holds a secret."""
    return bool(_SECRET_NAME.search(name[-40:])) and not _REFERENCE.search(name[-40:])


def mask(value: Any, text: Callable[[str], str] = lambda _: MARK) -> Any:
    """The same shape with every string and number hidden. What is empty stays empty."""
    if isinstance(value, dict):
        return {key: mask(item, text) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask(item, text) for item in value]
    if value is None or value == "" or isinstance(value, bool):
        return value
    return text(value) if isinstance(value, str) else MARK


def clean(value: Any) -> Any:
    """A copy of JSON data with `clean_text` applied, and with values hidden for their names."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, dict):
        return {clean(key): clean(_field(value, key)) for key in value}
    if isinstance(value, list | tuple):
        return [
            clean(_hidden(item) if isinstance(flag, str) and _FLAG.fullmatch(flag) else item)
            for flag, item in zip([None, *value], value, strict=False)
        ]
    return value


def _field(holder: dict[Any, Any], key: Any) -> Any:
    value = holder[key]
    name = holder.get("name") if key == "value" else key
    if not isinstance(name, str) or not is_secret_name(name):
        return value
    # Such a mapping refers to a Secret, as a pod's volume does, or is about the object so named.
    if isinstance(value, dict) and (
        name.lower().endswith("secret") or _OBJECT_PATH.fullmatch(name)
    ):
        return value
    return _hidden(value)


def _hidden(value: Any) -> Any:
    return mask(value, lambda text: text if _HOLDS_NOTHING.fullmatch(text) else MARK)
