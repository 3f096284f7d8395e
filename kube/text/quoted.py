"""Masks the objects, patches and diffs that errors and log lines quote.

Any field of such an object can be a secret, so no pattern decides. Quoted JSON and diffs keep
their field names, and a Go value loses everything between its brackets.
"""

import re

from kube.text.patterns import MARK, is_secret_name, lazy

# JSON log lines are objects too, so only these keys, or these words before it, give one away.
_OPENING = lazy(
    r"""
    (?: (?:\bmodified|\b[pP]atch|\b(?:data|stringData|values|templateValues|auths?|credentials))
        (?:\\{0,7}")?[:=]?[ ]?(?:\\{0,7}")? (?=[{\[]{1,2}\s{0,40}\\{0,7}")(?!\[\s*\\*")
      | (?P<refused>(?:Invalid|Unsupported|Duplicate)[ ]value:[ ])(?:\\{0,7}"(?=[{\[]{1,2}\\))?
        (?!\[\][\w*]|\[redacted)
      | (?=\{\s{0,40}\\{0,7}"(?:apiVersion|kind|metadata|spec|data|stringData)\\{0,7}"\s?:)
        (?!\{\\{0,7}"kind\\{0,7}":\\{0,7}"Status\\{0,7}")
    ) (?P<json>[{\[])
    | (?: &(?:\w{1,60}\.\w{0,60}|[A-Z]\w{0,60})? | \b[a-z]\w{0,30}\.[A-Z]\w{1,60}
        | (?<=value:[ ])\[\]\w{1,20}
        | \bmap\[(?:string|interface[ ]?\{\})\](?:interface[ ]?\{\}|string|any|\[\]uint8)
          (?!\{\\{0,7}"\.[\w.|\ ]{1,200}\\{0,7}":interface[ ]\{\}\(nil\)\})  # an unfilled template
        | (?=\{\{[A-Z]\w{1,60}[ ][\w./]{2,80}\}[ ]\{ | \{\{[ ]\}[ ]\{ | \{TypeMeta:)
      ) (?P<go>\{)
    | \bmap(?P<map>\[)(?!(?:string|interface[ ]?\{\})\])
    """
)
# A line that is a patch for the engineer to copy. Its values were redacted field by field.
_OWN_COMMAND = re.compile(
    r"(?m)^( *kubectl --context .{1,1000} --type=(?:merge|strategic|json) -p '.*')$"
)
_FIRST_QUOTE = re.compile(r'(\\*)"')
_JSON_TOKEN = re.compile(r'\\++"?|["{}\[\]]|[^\s\\"{}\[\],:]+')
_GO_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.){0,4096}+"|\\.|[{}\[\]]')
_COLON = re.compile(r"\s*:")
# More than this of field names alone would push the reason for an error out of sight.
_LONGEST_REFUSED = 200

# A diff may have lost its line breaks, or be quoted in another string.
_HUNK = re.compile(r"@@ -\d{1,9}(?:,\d{1,9})? \+\d{1,9}(?:,\d{1,9})? @@")
_DIFF_TOKEN = lazy(
    rf"""(?:\s|\\++[nt]|[-+,:{{}}\[\]]|true\b|false\b|null\b|{_HUNK.pattern.replace(" ", "[ ]")})*+
         (?: (?P<quote>\\*+") | (?P<number>\d[\d.]*+)
           | [^\n]{{0,1000}}+\n(?=[-+ ][ ]) | (?P<end>) )"""
)
_STRING_END = re.compile(r'\\*+"|\\++|\n|\Z')
_NAME_KEY = re.compile(r'"Name\\*": \Z')

_REFUSED = lazy(
    r"""(?<![\w./\]-])(?P<field>[\w.](?:[\w./-]|\[[^\[\]\n]{1,253}+\]){0,300}+):[ ]
        (?:Invalid|Unsupported|Duplicate)[ ]value:[ ](?:(?P<quote>\\{0,7}")|(?P<number>\d++))"""
)
_FREE_FIELD = re.compile(
    r"(?:\b(?:data|stringData|binaryData)[.\[].*|\]\.value|\b(?:args|command)\[\d+\])\Z"
)
_ECHO = re.compile(r": [^\n:]{1,300} in body must be of type [\w-]{1,20}: ")


def mask_quoted(text: str) -> str:
    parts = _OWN_COMMAND.split(text) if "kubectl" in text else [text]
    return "".join(part if index % 2 else _mask_all(part) for index, part in enumerate(parts))


def mask_diffs(text: str) -> str:
    """An API server refuses a change to an immutable field with a diff of the object as JSON."""
    pieces, copied, position = [], 0, 0
    while hunk := _HUNK.search(text, position):
        position, quote = hunk.end(), ""
        while token := _DIFF_TOKEN().match(text, position):
            position = token.end()
            if token["end"] is not None:
                break
            if token["number"]:
                start = token.start("number")
            elif token["quote"] and token["quote"] == (quote := quote or token["quote"]):
                start, position = token.start("quote"), _string_end(text, position, quote)
                is_name = _NAME_KEY.search(text, max(0, start - 20), start)
                if is_name or text.startswith(":", position) or text[start:position] == 2 * quote:
                    continue
            else:
                continue
            pieces += [text[copied:start], (quote or '"') + MARK + (quote or '"')]
            copied = position
    return "".join(pieces) + text[copied:]


def mask_refused(text: str) -> str:
    """`field: Invalid value: "x"` keeps its value, unless the field may hold a secret."""
    pieces, copied = [], 0
    while found := _REFUSED().search(text, copied):
        field, quote = found["field"], found["quote"] or ""
        start = found.start("quote" if quote else "number")
        end = _string_end(text, found.end(), quote) if quote else found.end()
        value = text[start:end]
        # A key that is not allowed is quoted as if it were the value.
        is_key = field.endswith(f"[{value.strip(quote)}]")
        is_secret = is_secret_name(field.rstrip("]")) or _FREE_FIELD.search(field)
        if not is_secret or is_key or value == 2 * quote:
            pieces.append(text[copied:end])
        else:
            pieces += [text[copied:start], quote + MARK + quote]
            if (echo := _ECHO.match(text, end)) and text.startswith(quote or '"', echo.end()):
                pieces += [echo[0], (quote := quote or '"') + MARK + quote]
                end = _string_end(text, echo.end() + len(quote), quote)
        copied = end
    return "".join(pieces) + text[copied:]


def _string_end(text: str, inside: int, quote: str) -> int:
    """A string that was cut short ends with its line."""
    ends = _STRING_END.finditer(text, inside)
    end = next(each for each in ends if each[0] in ("\n", "") or _is_quote(each[0], quote))
    return end.start() if end[0] == "\n" else end.end()


def _is_quote(word: str, quote: str) -> bool:
    """Each level of quoting doubles the backslashes that belong to the text."""
    return word[-1] == '"' and len(word) % (2 * len(quote)) == len(quote)


def _mask_all(text: str) -> str:
    pieces, position = [], 0
    while opening := _OPENING().search(text, position):
        start = opening.end() - 1
        pieces.append(text[position:start])
        masked, position = (_mask_json if opening["json"] else _mask_go)(text, start)
        is_long = opening["refused"] and len(masked) > _LONGEST_REFUSED
        pieces.append("{" + MARK + "}" if is_long else masked)
    return "".join(pieces) + text[position:]


def _mask_json(text: str, start: int) -> tuple[str, int]:
    """The masked value and its end. It may be cut short, or be quoted in another string."""
    first = _FIRST_QUOTE.search(text, start, start + 200)
    quote = first[0] if first else '"'
    hidden = quote + MARK + quote
    pieces, copied, depth = [], start, 0
    opened: int | None = None
    for token in _JSON_TOKEN.finditer(text, start):
        word = token[0]
        is_quote = _is_quote(word, quote)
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
        if not depth and text[start] == "[" and text[token.end() : token.end() + 1].isalnum():
            # Go prints the strings of a map without quotes, so this bracket may be part of one.
            depth = int(":" in text[start : min(token.end(), start + 300)])
        if not depth:
            is_empty = token.start() == start + 1
            return text[start : token.end()] if is_empty else masked, token.end()
    return masked, len(text)
