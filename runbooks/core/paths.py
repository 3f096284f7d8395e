"""Field paths: `status.ready`, `metadata.labels["a.b/c"]`, `spec.containers[name=web].env[]`."""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from runbooks.core.clock import Present
from runbooks.core.errors import LanguageError, suggest

_SEGMENT = re.compile(
    r"""(?: (?:^|\.) (?P<key>[A-Za-z_][\w-]*)
          | \[ (?: "(?P<double>[^"]*)" | '(?P<single>[^']*)' | (?P<index>-?\d{1,9})
                 | (?P<by>\w+)=(?P<value>[^\]]+) | ) \] )""",
    re.VERBOSE,
)


class Facts:
    """Named values that are worked out on first use, and may raise `Unknown`."""

    NAMES: ClassVar[frozenset[str]] = frozenset()

    def __getitem__(self, name: str) -> Any:
        if name not in self.NAMES:
            raise LanguageError(f"`{name}` is not defined. {suggest(name, self.NAMES)}")
        return getattr(self, name)

    @property
    def redacted(self) -> "Facts":
        """The same values, as a person may see them."""
        return self

    @property
    def present(self) -> Present:
        """What ages count from. Only a scope has one."""
        raise NotImplementedError


class Every(Enum):
    ITEM = "[]"


class Having(NamedTuple):
    key: str
    value: str


Segment = str | int | Every | Having


@lru_cache(maxsize=4096)
def parse_path(text: str) -> tuple[Segment, ...]:
    """`.` alone is the value itself."""
    if text == ".":
        return ()
    segments: list[Segment] = []
    position = 0
    while position < len(text) or not segments:
        found = _SEGMENT.match(text, position)
        if not found:
            raise LanguageError(
                f"`{text[:80]}` is not a field path. Write one like spec.containers[].image"
                ' or metadata.labels["example.com/name"].'
            )
        position = found.end()
        if found["by"]:
            segments.append(Having(found["by"], found["value"]))
        elif found["index"]:
            segments.append(int(found["index"]))
        else:
            segments.append(found["key"] or found["double"] or found["single"] or Every.ITEM)
    return tuple(segments)


def child(value: Any, key: Any) -> Any:
    """None if there is no such key or item. Attributes of Python objects are out of reach."""
    if type(value) is dict:
        return value.get(key)
    if isinstance(value, Facts):
        return value[key]
    if isinstance(value, list | tuple) and type(key) is int and -len(value) <= key < len(value):
        return value[key]
    return None


def dig(value: Any, *keys: str | int) -> Any:
    for key in keys:
        value = value.get(key) if type(value) is dict else child(value, key)
    return value


def items_of(value: Any) -> list[Any]:
    """A list as it is, nothing as an empty list, and anything else as a list of one."""
    if isinstance(value, list):
        return value
    return [] if value is None or value is False or value == "" else [value]


def values_at(path: str) -> Callable[[Any], list[Any]]:
    """A function giving each value at the path. A missing field is None; `[]` may give no value."""
    segments = parse_path(path)
    keys = [segment for segment in segments if isinstance(segment, str | int)]
    if len(keys) == len(segments):
        return lambda value: [dig(value, *keys)]

    def spread(value: Any) -> list[Any]:
        values = [value]
        for segment in segments:
            values = [found for each in values for found in _step(each, segment)]
        return values

    return spread


def _step(value: Any, segment: Segment) -> list[Any]:
    if isinstance(segment, str | int):
        return [child(value, segment)]
    items = value if isinstance(value, list) else []
    if isinstance(segment, Having):
        return [item for item in items if child(item, segment.key) == segment.value] or [None]
    return items
