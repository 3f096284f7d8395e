"""The difference between two objects, field by field."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import UNSET

from kube.managed_fields import lost_fields
from kube.objects import Object
from runbooks.core.model import FieldChange
from runbooks.fleet.secrets import redact_field

Path = tuple[str | int, ...]

_MANAGERS = ("metadata", "managedFields")
_SERVER_OWNED = {("metadata", name) for name in ("resourceVersion", "generation", "managedFields")}
# Only for these is absent the same as empty. An empty selector, say, matches everything.
_EMPTY: dict[str, Any] = {"labels": {}, "annotations": {}, "metadata": {}, "env": []}


def differences(before: Object, after: Object, *, by_name: bool = True) -> list[FieldChange]:
    """With `by_name`, the items of a list are told apart by their names where they have them."""
    return [*_differences(before, after, (), by_name), *_released(before, after)]


def is_release(field: FieldChange) -> bool:
    """Whether it lists the fields that a manager has stopped owning."""
    return field.path[:2] == _MANAGERS


def overlap(one: FieldChange, other: FieldChange) -> bool:
    """Whether they are the same field, or one lies within the other."""
    return all(a == b for a, b in zip(one.path, other.path, strict=False))


def value_at(obj: Any, path: Path) -> Any:
    """UNSET if there is none."""
    for segment in path:
        if isinstance(obj, list):
            obj = next((obj[index] for index in positions(obj, segment)), UNSET)
        else:
            obj = obj.get(segment, UNSET) if isinstance(obj, dict) else UNSET
    return obj


def positions(items: list[Any], segment: str | int) -> list[int]:
    if isinstance(segment, int):
        return [segment] if segment < len(items) else []
    return [index for index, item in enumerate(items) if _item_name(item) == segment]


def redact_value(resource: str, path: Path, value: Any) -> Any:
    """The value as it may be displayed and recorded."""
    if value is UNSET or path[:2] == _MANAGERS:
        return value
    return redact_field(resource, tuple(p if isinstance(p, str) else f"[{p}]" for p in path), value)


def redact_changes(resource: str, fields: Iterable[FieldChange]) -> list[FieldChange]:
    return [
        FieldChange(
            f.path,
            redact_value(resource, f.path, f.before),
            redact_value(resource, f.path, f.after),
        )
        for f in fields
    ]


def path_text(path: Path) -> str:
    parts = (
        f".{part}" if re.fullmatch(r"[A-Za-z_][\w-]*", str(part)) else _bracketed(part)
        for part in path
    )
    return "".join(parts).removeprefix(".")


def value_text(value: Any) -> str:
    return "(absent)" if value is UNSET else json.dumps(value, ensure_ascii=False)


def _bracketed(part: str | int) -> str:
    return part if isinstance(part, str) and part.startswith("[") else f"[{json.dumps(part)}]"


def _differences(old: Any, new: Any, path: Path, by_name: bool) -> Iterator[FieldChange]:
    if (old == new and type(old) is type(new)) or path in _SERVER_OWNED:
        return
    empty = _EMPTY.get(str(path[-1]), UNSET) if path else UNSET
    left, right = (empty if each is UNSET else each for each in (old, new))
    if isinstance(left, list) and isinstance(right, list):
        if by_name and _is_named(left) and _is_named(right):
            left, right = ({_item_name(item): item for item in each} for each in (left, right))
        elif len(left) == len(right):
            left, right = dict(enumerate(left)), dict(enumerate(right))
    if isinstance(left, dict) and isinstance(right, dict):
        for key in left | right:
            pair = left.get(key, UNSET), right.get(key, UNSET)
            yield from _differences(*pair, (*path, key), by_name)
    else:
        yield FieldChange(path, old, new)


def _released(before: Object, after: Object) -> Iterator[FieldChange]:
    """Objects only carry their managedFields for a fix that changes them."""
    old, new = value_at(before, _MANAGERS), value_at(after, _MANAGERS)
    if UNSET not in (old, new):
        for manager, paths in lost_fields(old, new).items():
            yield FieldChange((*_MANAGERS, manager), paths)


def _item_name(item: Any) -> str | None:
    name = item.get("name") if isinstance(item, dict) else None
    return f"[{name}]" if isinstance(name, str) else None


def _is_named(items: list[Any]) -> bool:
    return len(set(map(_item_name, items)) - {None}) == len(items)
