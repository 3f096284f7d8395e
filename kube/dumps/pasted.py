"""The documents in what was saved or copied from a terminal, a chat or a ticket.

In YAML and JSON as tools print them, only a few kinds of line start at the left margin. Any other
line there is somebody else's: a prompt, a fence, a warning, a remark. Such lines are dropped
between documents. Inside one they may be a wrapped line or a cut, so the parser gets them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from kube.text.documents import DocumentError, parse_stream

_ERROR = (
    r"(?:[Ee]rror: |Error from server|Unable to connect to the server|Unable to list "
    r"|The connection to the server|-?(?:ba|z)?sh: |curl: |jq: )"
)
_WARNING = r"(?:(?i:warning): |[IWEF]\d{4} \d\d:\d\d:\d\d|No resources found)"
_FENCE = r"(?:```|~~~|\{(?:code|noformat)\b)"
_PROMPT = r"(?:(?:[^\s].{0,120}?)?[$#%>\u276f\u279c](?: .*(?:kubectl|\bk |curl).*| *)$|\u279c )"
_JSON_OPENER = r'(?:\{ *(?:["}]|$)|\[ *(?:[{\]]|$))'
_KEY = r"[a-z][\w.-]*(?=:(?: |$))"

# The first that fits says what a line at the margin is.
_LINE = re.compile(
    rf"(?P<message>{_ERROR}|{_WARNING})|(?P<json>{_JSON_OPENER})|(?P<key>{_KEY})"
    rf'|(?P<separator>---(?: |$))|(?P<comment>#)|(?P<rest>- |-$|"|[\]}}]+ *(?:,|$)|[\]}}]+[\[{{])'
    rf"|(?P<frame>{_FENCE}|{_PROMPT})"
)
_AT_MARGIN = re.compile(r"\n(?=\S)")
_FRAME = re.compile(rf"^(?:{_FENCE}|(?!{_ERROR}){_PROMPT})", re.M)
_ERROR_LINE = re.compile(rf"^{_ERROR}.*", re.M)
_INSIDE_DATA = re.compile(r'^(?: +(?:- )?|- )(?:[a-z][\w./-]*|"[^"\n]+"):(?: |$)', re.M)
_INDENTED_START = re.compile(rf"^( +)(?:{_FENCE}|{_JSON_OPENER}|(?:apiVersion|kind): )", re.M)
_DESCRIBED = re.compile(r"^Name: +\S+\n(?:Namespace|Labels|Roles|CreationTimestamp): +\S", re.M)
_FIRST_KEYS = ("apiVersion", "kind")
_SAVE_AGAIN = "Save it again with `kubectl get ... -o yaml > FILE`."
_MAX_LINE = 1000


@dataclass
class PastedPart:
    """A stretch of the text that is all YAML or all JSON. `errors` were printed along with it."""

    start: int
    is_json: bool = False
    end: int = 0
    errors: list[str] = field(default_factory=list)
    # The top-level keys of its last YAML document.
    keys: list[str] = field(default_factory=list)
    # Where its first line is that is not data.
    stray: int | None = None
    follows_directly: bool = False
    lacks_start: bool = False


class Pasted:
    """`errors` are all the error lines that stand between the documents."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._parts: list[PastedPart] = []
        self.errors: list[str] = []
        self._split(text)
        if not self._parts and (margin := _margin_of_block(text)):
            self._split(re.sub(rf"(?m)^{margin}", "", text))
        if not self._parts and not self.errors:
            lacks_start = bool(_INSIDE_DATA.search(self._text))
            self._parts = [PastedPart(0, end=len(self._text), lacks_start=lacks_start)]

    def documents(self) -> Iterator[tuple[Any, PastedPart]]:
        """Raises DocumentError."""
        lines_before = position = 0
        for part in self._parts:
            lines_before += self._text.count("\n", position, part.start)
            position = part.start
            if part.follows_directly and {"kind", "items"}.isdisjoint(part.keys):
                problem = f"a new object starts here, and it is not whole. {_SAVE_AGAIN}"
                raise DocumentError(self._name, lines_before + 1, problem)
            text = self._text[part.start : part.end]
            try:
                yield from ((data, part) for _, data in parse_stream(text, self._name))
            except DocumentError as error:
                line, problem = _cause(error, text, part)
                raise DocumentError(self._name, lines_before + line, problem) from None

    def _split(self, text: str) -> None:
        self._text = text
        self._parts, self.errors = [], []
        # Where the lines began that are not data, if the last line at the margin was one.
        gap: int | None = 0
        for position, kind, word in _margin_lines(text):
            part = self._parts[-1] if self._parts else None
            if kind == "comment" and not (part and part.is_json):
                continue
            if kind in ("message", "frame", "comment", "other"):
                gap = position if gap is None else gap
                continue
            if self._starts_part(kind, word, gap):
                part = self._open(position, kind == "json", gap)
            elif not part:
                continue
            elif gap is not None and part.stray is None:
                part.stray = gap
            gap = None
            if kind == "key":
                part.keys.append(word)
            elif kind == "separator":
                part.keys, part.follows_directly = [], False
        self._close(len(text), gap)

    def _starts_part(self, kind: str, word: str, gap: int | None) -> bool:
        if not self._parts:
            return kind != "rest"
        part = self._parts[-1]
        if kind == "json":
            return not part.is_json or gap is not None
        if kind == "separator":
            return gap is not None
        if kind != "key" or word not in _FIRST_KEYS:
            return False
        if gap is not None:
            return part.is_json or word in part.keys or self._is_known(gap)
        # `>>` puts nothing between two outputs, so only the first key, coming again, parts them.
        return part.is_json or (part.keys[:1] == [word] and len(part.keys) > 1)

    def _open(self, position: int, is_json: bool, gap: int | None) -> PastedPart:
        errors = self._close(position, gap)
        if errors is None:
            self._parts = self._parts or [PastedPart(0, lacks_start=True)]
        else:
            directly = gap is None and not is_json
            self._parts.append(
                PastedPart(position, is_json, errors=errors, follows_directly=directly)
            )
        return self._parts[-1]

    def _close(self, end: int, gap: int | None) -> list[str] | None:
        """End the last part. Return the errors of the next, or None if the gap must stay in."""
        part = self._parts[-1] if self._parts else None
        gap = end if gap is None else gap
        between = self._text[gap:end]
        if described := _DESCRIBED.search(between):
            line = self._text.count("\n", 0, gap + described.start()) + 1
            problem = "this is `kubectl describe`; use `-o yaml` with `kubectl get`."
            raise DocumentError(self._name, line, problem)
        may_be_data = part and between and not (self._is_known(gap) or self._is_closed(part, gap))
        if may_be_data or _INSIDE_DATA.search(between):
            if part:
                part.end, part.stray = end, part.stray or gap
            return None
        by_command = [_ERROR_LINE.findall(each) for each in _FRAME.split(between)]
        self.errors += [error for errors in by_command for error in errors]
        if part:
            part.end = gap
            part.errors += by_command.pop(0)
        return by_command[-1] if by_command else []

    def _is_known(self, position: int) -> bool:
        return _classified(self._text, position)[0] != "other"

    def _is_closed(self, part: PastedPart, end: int) -> bool:
        """Whether its own syntax shows that nothing of it is still to come."""
        if part.is_json:
            return self._text[max(end - _MAX_LINE, 0) : end].rstrip().endswith(("}", "]"))
        return "items" in part.keys[:-1] and "kind" in part.keys


def _margin_of_block(text: str) -> str:
    """The spaces before output that is indented as a whole, and is not the inside of more."""
    start = _INDENTED_START.search(text)
    if not start or _INSIDE_DATA.search(text, 0, start.start()) or re.search(r"(?m)^[\]}]", text):
        return ""
    return start[1]


def _margin_lines(text: str) -> Iterator[tuple[int, str, str]]:
    if text[:1].strip():
        yield 0, *_classified(text, 0)
    for found in _AT_MARGIN.finditer(text):
        yield found.end(), *_classified(text, found.end())


def _classified(text: str, position: int) -> tuple[str, str]:
    """The name of the group in `_LINE`, and what it matched."""
    found = _LINE.match(text[position : position + _MAX_LINE].partition("\n")[0])
    return (found.lastgroup or "", found[0]) if found else ("other", "")


def _cause(error: DocumentError, text: str, part: PastedPart) -> tuple[int, str]:
    """A parser's advice is for somebody who typed the file."""
    line, problem = error.line, error.problem
    if not problem.startswith(("not valid", "the key")):
        return line, problem
    stray = part.stray and text.count("\n", 0, part.stray - part.start) + 1
    if part.lacks_start:
        line, problem = 1, "the start of the output is missing."
    elif stray and stray <= line:
        line = stray
        problem = "this line is not part of the object around it. Text was cut or wrapped here."
    elif problem.startswith("the key"):
        problem = f"{problem.partition('. Remove')[0]}, so two outputs may have run together."
    elif line > text.rstrip().count("\n"):
        problem = "the output is cut short: it stops in the middle of an object."
    else:
        problem = f"{problem.partition('. Check')[0]}. Text may have been cut or changed here."
    return line, f"{problem} {_SAVE_AGAIN}"
