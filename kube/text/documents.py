"""The one reader of YAML and JSON files, as people really save them.

PyYAML's own loaders follow YAML 1.1 (`on` is True, `1.10` is 1.1), let a repeated key win silently
and recurse in C without a limit. Building from parser events avoids all three, and is faster.
"""

import copy
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from kube.text.encoding import file_text

MAX_BYTES = 4 * 1024 * 1024

_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[)')
_SPACE = re.compile(r"\s*")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")

MAX_DEPTH = 100
MAX_ALIASED = 1_000_000
"""How many characters of the source all the aliases of a file may stand for."""

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels. Flatten it."

_PARSER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {
    "true": True,
    "false": False,
    "null": None,
    "Null": None,
    "NULL": None,
    "~": None,
    "": None,
}
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_TEXT_TAGS = ("tag:yaml.org,2002:str", "tag:yaml.org,2002:binary")
_INVISIBLE = r"[\xa0\u2007\u202f\u200b-\u200d\u2060\ufeff]"
# Valid YAML, and never what was meant: a name with these matches nothing, and nobody sees why.
_PASTED = re.compile(rf"\A{_INVISIBLE}|{_INVISIBLE}\Z|\A[\u2018-\u201f](?=.*[\u2018-\u201f]\Z)")


class DocumentError(Exception):
    """Reads `file:line: cause. Next step.`"""

    def __init__(self, name: str, line: int, problem: str) -> None:
        super().__init__(name, line, problem)
        self.name, self.line, self.problem = name, line, problem

    def __str__(self) -> str:
        return f"{self.name}:{self.line}: {self.problem}"


@dataclass(frozen=True)
class Document:
    """`warnings` are whole sentences, and name the file."""

    name: str
    text: str
    data: Any
    warnings: tuple[str, ...] = ()

    def line_of(self, path: Sequence[str | int]) -> int:
        """The line of the deepest key or list item that exists on that path."""
        prefixes = (tuple(path[:length]) for length in range(len(path), 0, -1))
        return next((self._lines[prefix] for prefix in prefixes if prefix in self._lines), 1)

    @cached_property
    def _lines(self) -> dict[tuple[str | int, ...], int]:
        return _key_lines(self.text)


def read_document(path: str | os.PathLike[str], *, aliases: bool = False) -> Document:
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        problem = f"cannot be read ({error.strerror}). Check the path and its permissions."
        raise DocumentError(name, 1, problem) from None
    _check_size(len(raw), name)
    warnings: list[str] = []
    document = parse_document(decode(raw, name, warnings), name, aliases=aliases)
    return replace(document, warnings=tuple(warnings))


def parse_document(text: str, name: str, *, aliases: bool = False) -> Document:
    """The single document in `text`. Its data is None if there is none."""
    _check_size(len(text), name)
    found = [each for each in parse_stream(text, name, aliases=aliases) if each[1] is not None]
    if len(found) > 1:
        problem = "a second document starts here. Keep one document in each file."
        raise DocumentError(name, found[1][0], problem)
    return Document(name, text, found[0][1] if found else None)


def parse_stream(text: str, name: str, *, aliases: bool = False) -> Iterator[tuple[int, Any]]:
    """The first line and data of each YAML document or JSON value. The caller limits the size."""
    values = _json_values(text, name)
    # Flow-style YAML starts like JSON, so only a whole first value decides.
    if first := next(values, None):
        yield first
        yield from values
    else:
        yield from _yaml_documents(text, name, aliases)


def decode(raw: bytes, name: str, warnings: list[str] | None = None) -> str:
    """Text with `\\n` line ends. If its encoding is a guess, `warnings` gets a sentence."""
    decoded = file_text(raw)
    if decoded is None:
        raise DocumentError(name, 1, "this is not text in a known encoding. Save it as UTF-8.")
    if decoded.assumed and warnings is not None:
        warnings.append(
            f"{name} is not UTF-8, and was read as {decoded.assumed}."
            " Letters outside ASCII may be wrong. Check them, and save it as UTF-8."
        )
    return decoded.text


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise DocumentError(name, 1, f"larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")


def _plain_scalar(text: str) -> Any:
    """A number only if it prints as it was written, so `0.10` and `007` stay text."""
    if text in _WORDS:
        return _WORDS[text]
    if match := _NUMBER.fullmatch(text):
        number = float(text) if match[1] else int(text)
        if str(number) == text:
            return number
    return text


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a key appears twice")
    return mapping


_JSON = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_float=_plain_scalar, parse_constant=str
)


def _json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Nothing, unless the text starts with a JSON value that no YAML syntax follows."""
    if not _JSON_START.match(text):
        return
    first = start = _after_space(text, 0)
    line = text.count("\n", 0, start) + 1
    while start < len(text):
        try:
            data, end = _JSON.raw_decode(text, start)
        except RecursionError:
            raise DocumentError(name, line, _TOO_DEEP) from None
        except ValueError as error:
            if start == first:
                return
            problem = f"not valid JSON ({getattr(error, 'msg', error)}). Check that it is whole."
            raise DocumentError(name, getattr(error, "lineno", line), problem) from None
        if _nested_too_deep(data):
            raise DocumentError(name, line, _TOO_DEEP)
        end = _after_space(text, end)
        if start == first and text.startswith(("#", "---", "...", ":"), end):
            return
        yield line, data
        line += text.count("\n", start, end)
        start = end


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _nested_too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _yaml_documents(text: str, name: str, aliases: bool) -> Iterator[tuple[int, Any]]:
    if control := _CONTROL.search(text):
        problem = f"holds the control character U+{ord(control[0]):04X}. Remove it."
        raise DocumentError(name, text.count("\n", 0, control.start()) + 1, problem)
    try:
        yield from _build(text, aliases)
    except _YamlError as refusal:
        line, problem = refusal.args
        raise DocumentError(name, line, _usual_slip(text, line) or problem) from None
    except yaml.MarkedYAMLError as error:
        lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark] or [1]
        # Newer releases of libyaml have a limit of their own, which they can reach first.
        if "nesting depth" in str(error.problem):
            raise DocumentError(name, lines[0], _TOO_DEEP) from None
        # A line that has lost its `: ` or `- ` is only noticed on the next one.
        for line in (*lines, max(1, lines[0] - 1)):
            if slip := _usual_slip(text, line):
                raise DocumentError(name, line, slip) from None
        problem = f"not valid YAML or JSON ({error.problem}). Check the indentation and the quotes."
        raise DocumentError(name, lines[0], problem) from None


def _usual_slip(text: str, line: int) -> str:
    """Name the mistakes that a parser describes badly, or that cannot be seen."""
    source = "".join(text.split("\n", line)[line - 1 : line])
    if re.match(r" *\t", source):
        return "this line is indented with a tab. Use spaces."
    if slip := pasting_slip(source):
        return slip
    if re.search(r"(?:^|[:,\[-]) {0,200}\{[{%]", re.sub(r"\"[^\"]*\"|'[^']*'", "", source)):
        return 'a value that starts with {{ needs quotes. Write "{{ ... }}".'
    return ""


def pasting_slip(text: str) -> str:
    """Names a character that a word processor or a web page has put in place of a plain one."""
    if found := re.search(_INVISIBLE, text):
        kind = "a non-breaking space" if found[0].isspace() else "an invisible character"
        return f"this line holds {kind} (U+{ord(found[0]):04X}). Retype it with plain spaces."
    if re.search(r"(?:^|[\s\[{(,=])[\u2018-\u201f]", text):
        return "this line holds a curly quote. Replace it with a straight one."
    if re.match(r" *[\u2010-\u2015\u2022] ", text):
        return "this line starts with a dash or bullet that is not YAML's. Replace it with -."
    return ""


class _YamlError(Exception):
    """Valid YAML that is not accepted. The arguments are the line and the problem."""


def _build(text: str, aliases: bool) -> Iterator[tuple[int, Any]]:
    """The first line and the data of each document."""
    builder = _Builder(text, aliases)
    while not isinstance(event := builder.next_event(), yaml.StreamEndEvent):
        if isinstance(event, yaml.DocumentStartEvent):
            yield event.start_mark.line + 1, builder.value(builder.next_event(), 1)  # type: ignore[union-attr]


class _Builder:
    def __init__(self, text: str, aliases: bool) -> None:
        self.next_event = _PARSER(text).get_event
        self._aliases = aliases
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._aliased = 0

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag and event.tag not in _TEXT_TAGS:
            raise _refusal(event, "a value that starts with ! is a YAML tag. Put it in quotes.")
        aliased_before, last = self._aliased, event
        result: Any
        if kind is yaml.ScalarEvent:
            self._check_typing(event)
            result = event.value if event.style or event.tag else _plain_scalar(event.value)
        elif depth > MAX_DEPTH:
            raise _refusal(event, _TOO_DEEP)
        elif kind is yaml.MappingStartEvent:
            result, last = self._mapping(depth)
        else:
            result = []
            while type(last := self.next_event()) is not yaml.SequenceEndEvent:
                result.append(self.value(last, depth + 1))
        if event.anchor:
            size = last.end_mark.index - event.start_mark.index + self._aliased - aliased_before
            self._anchors[event.anchor] = result, size
        return result

    def _mapping(self, depth: int) -> tuple[dict[str, Any], Any]:
        result: dict[str, Any] = {}
        next_event = self.next_event
        while type(event := next_event()) is yaml.ScalarEvent:
            key = event.value
            if key in result:
                raise _refusal(event, f"the key {key[:60]!r} appears twice. Remove one of them.")
            if "\xa0" in key and not event.style:
                raise _refusal(event, "a key holds a non-breaking space. Use a plain space.")
            self._check_typing(event)
            result[key] = self.value(next_event(), depth + 1)
        if type(event) is not yaml.MappingEndEvent:
            raise _refusal(event, "a key is not text. Put it in quotes.")
        if self._aliases and "<<" in result:
            merged = result.pop("<<")
            for base in merged if isinstance(merged, list) else [merged]:
                if not isinstance(base, dict):
                    raise _refusal(event, "<< merges only mappings. Point it at one.")
                result = base | result
        return result, event

    def _check_typing(self, event: Any) -> None:
        """Only files that people write take aliases. What kubectl printed is as it should be."""
        text = event.value
        if self._aliases and not (event.style or text.isascii()) and _PASTED.search(text):
            raise _refusal(event, pasting_slip(text))

    def _alias(self, event: Any, depth: int) -> Any:
        if not self._aliases:
            problem = "YAML aliases are not accepted. Write the value out, or quote a leading *."
            raise _refusal(event, problem)
        if event.anchor not in self._anchors:
            raise _refusal(event, f"*{event.anchor[:60]} has no anchor. Define it further up.")
        value, size = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > MAX_ALIASED:
            problem = f"aliases stand for more than {MAX_ALIASED:,} characters. Use fewer."
            raise _refusal(event, problem)
        if depth + _height(value) > MAX_DEPTH + 1:
            raise _refusal(event, _TOO_DEEP)
        return copy.deepcopy(value)


def _height(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_height, value.values() if isinstance(value, dict) else value), default=0)


def _refusal(event: Any, problem: str) -> _YamlError:
    return _YamlError(event.start_mark.line + 1, problem)


def _key_lines(text: str) -> dict[tuple[str | int, ...], int]:
    """The line of every key and list item of text that was already accepted."""
    lines: dict[tuple[str | int, ...], int] = {}
    next_event = _PARSER(text).get_event

    def walk(event: Any, path: tuple[str | int, ...]) -> None:
        if isinstance(event, yaml.CollectionStartEvent):
            position = 0
            while not isinstance(child := next_event(), yaml.CollectionEndEvent):
                keyed = isinstance(event, yaml.MappingStartEvent)
                step = child.value if keyed else position
                lines[(*path, step)] = child.start_mark.line + 1
                walk(next_event() if keyed else child, (*path, step))
                position += 1

    try:
        while not isinstance(event := next_event(), yaml.StreamEndEvent):
            walk(event, ())
    except yaml.YAMLError:
        pass  # A few JSON escapes are not YAML; the lines up to there still help.
    return lines
