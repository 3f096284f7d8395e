"""Masks the objects and patches that errors and log lines quote.

Any field of such an object can be a secret, so no pattern decides. Quoted JSON keeps its field
names, and a Go value loses everything between its brackets.
"""

import re

MARK = "[redacted]"

# JSON log lines are objects too, so only these keys, or these words before it, give one away.
_OPENING = re.compile(
    r"""
    (?: (?:\bmodified|\b[pP]atch|\b(?:data|stringData|values|templateValues|auths?|credentials))
        (?:\\{0,7}")?[:=]?[ ]?(?:\\{0,7}")? (?=[{\[]{1,2}\s{0,40}\\{0,7}")(?!\[\s*\\*")
      | (?=\{\s{0,40}\\{0,7}"(?:apiVersion|kind|metadata|spec|data|stringData)\\{0,7}"\s?:)
        (?!\{\\{0,7}"kind\\{0,7}":\\{0,7}"Status\\{0,7}")
    ) (?P<json>[{\[])
    | (?: &(?:\w{1,60}\.)?(?:[A-Z]\w{0,60})? | \b[a-z]\w{0,30}\.[A-Z]\w{1,60}
        | \bmap\[string\](?:interface[ ]?\{\}|string|any|\[\]uint8)
        | (?=\{\{[A-Z]\w{1,60}[ ][\w./]{2,80}\}[ ]\{ | \{\{[ ]\}[ ]\{ | \{TypeMeta:)
      ) (?P<go>\{)
    | \bmap(?P<map>\[)(?!string\])
    """,
    re.VERBOSE,
)
# A line that is a patch for the engineer to copy. Its values were redacted field by field.
_OWN_COMMAND = re.compile(
    r"(?m)^( *kubectl --context .{1,1000} --type=(?:merge|strategic|json) -p '.*')$"
)
_FIRST_QUOTE = re.compile(r'(\\*)"')
_JSON_TOKEN = re.compile(r'\\++"?|["{}\[\]]|[^\s\\"{}\[\],:]+')
_GO_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.){0,4096}+"|\\.|[{}\[\]]')
_COLON = re.compile(r"\s*:")


def mask_quoted(text: str) -> str:
    parts = _OWN_COMMAND.split(text) if "kubectl" in text else [text]
    return "".join(part if index % 2 else _mask_all(part) for index, part in enumerate(parts))


def _mask_all(text: str) -> str:
    pieces, position = [], 0
    while opening := _OPENING.search(text, position):
        start = opening.end() - 1
        pieces.append(text[position:start])
        masked, position = (_mask_json if opening["json"] else _mask_go)(text, start)
        pieces.append(masked)
    return "".join(pieces) + text[position:]


def _mask_json(text: str, start: int) -> tuple[str, int]:
    """The masked value and its end. It may be cut short, or be quoted in another string."""
    first = _FIRST_QUOTE.search(text, start)
    quote = first[0] if first else '"'
    hidden = quote + MARK + quote
    pieces, copied, depth = [], start, 0
    opened: int | None = None
    for token in _JSON_TOKEN.finditer(text, start):
        word = token[0]
        # Each level of quoting doubles the backslashes that belong to the text.
        is_quote = word[-1] == '"' and len(word) % (2 * len(quote)) == len(quote)
        if opened is not None:
            if is_quote:
                if not _COLON.match(text, token.end()) and token.end() - opened > 2 * len(quote):
                    pieces += [text[copied:opened], hidden]
                    copied = token.end()
                opened = None
        elif is_quote:
            opened = token.start()
        elif word in "{[":
            depth += 1
        elif word in "}]":
            depth -= 1
            if not depth:
                return "".join(pieces) + text[copied : token.end()], token.end()
        elif word not in ("true", "false", "null", "redacted") and word[0] != "\\":
            pieces += [text[copied : token.start()], hidden]
            copied = token.end()
    rest = text[copied:] if opened is None else text[copied:opened] + hidden
    return "".join(pieces) + rest, len(text)


def _mask_go(text: str, start: int) -> tuple[str, int]:
    masked = MARK if text[start] == "[" else "{" + MARK + "}"
    depth = 0
    for token in _GO_TOKEN.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if not depth:
            is_empty = token.start() == start + 1
            return text[start : token.end()] if is_empty else masked, token.end()
    return masked, len(text)
