"""Plain JSON data from YAML parser events.

PyYAML's own loaders follow YAML 1.1 (`on` is True, `1.10` is 1.1), let a repeated key win silently
and recurse in C without a limit. Building from events avoids all three, and is faster.
"""

import copy
import re
from collections.abc import Iterator
from typing import Any

import yaml

MAX_DEPTH = 100
MAX_ALIASED = 1_000_000
"""How many characters of the source all the aliases of a file may stand for."""

TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels. Flatten it."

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


class YamlError(Exception):
    """Valid YAML that is not accepted. The arguments are the line and the problem."""


def plain_scalar(text: str) -> Any:
    """A number only if it prints as it was written, so `0.10` and `007` stay text."""
    if text in _WORDS:
        return _WORDS[text]
    if match := _NUMBER.fullmatch(text):
        number = float(text) if match[1] else int(text)
        if str(number) == text:
            return number
    return text


def build(text: str, aliases: bool) -> Iterator[tuple[int, Any]]:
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
            result = event.value if event.style or event.tag else plain_scalar(event.value)
        elif depth > MAX_DEPTH:
            raise _refusal(event, TOO_DEEP)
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
            raise _refusal(event, TOO_DEEP)
        return copy.deepcopy(value)


def _height(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_height, value.values() if isinstance(value, dict) else value), default=0)


def _refusal(event: Any, problem: str) -> YamlError:
    return YamlError(event.start_mark.line + 1, problem)


def key_lines(text: str) -> dict[tuple[str | int, ...], int]:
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
