"""Who owns which field of an object, as `metadata.managedFields` records it."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from kube.objects import Object


def owned_fields(entries: list[Object]) -> dict[str, set[str]]:
    """By manager, paths such as `spec.containers[name=web].image`."""
    owned: dict[str, set[str]] = {}
    for entry in entries:
        paths = (path.removeprefix(".") for path in _leaves(entry.get("fieldsV1") or {}, ""))
        owned.setdefault(str(entry.get("manager")), set()).update(filter(None, paths))
    return owned


def lost_fields(before: list[Object], after: list[Object]) -> dict[str, list[str]]:
    """By manager, what it owns in `before` and not in `after`."""
    kept = owned_fields(after)
    lost = {name: paths - kept.get(name, set()) for name, paths in owned_fields(before).items()}
    return {name: sorted(paths) for name, paths in lost.items() if paths}


def released(entries: list[Object], patch: Object, keeps: Callable[[Object], bool]) -> list[Object]:
    """The entries, without their claims on the fields that a merge patch names."""
    result = []
    for entry in entries:
        fields = entry.get("fieldsV1") or {}
        if left := fields if keeps(entry) else _without(fields, patch):
            result.append(entry | {"fieldsV1": left})
    return result


def _leaves(fields: Object, path: str) -> Iterator[str]:
    if not fields:
        yield path
    for key, below in fields.items():
        kind, _, name = key.partition(":")
        if kind == "f":
            yield from _leaves(below, f"{path}.{name}")
        elif kind == "k":
            item = ",".join(f"{field}={value}" for field, value in json.loads(name).items())
            yield from _leaves(below, f"{path}[{item}]")


def _without(fields: Object, patch: Any) -> Object:
    """Empty if nothing is left, as for a field that is owned whole."""
    if not isinstance(patch, dict | list):
        return {}
    result = {}
    for key, below in fields.items():
        parts = _parts_for(key, patch)
        for part in parts:
            below = _without(below, part)
        if below or not parts:
            result[key] = below
    return result


def _parts_for(key: str, patch: Object | list[Any]) -> list[Any]:
    """What the patch says about this field or list item."""
    kind, _, name = key.partition(":")
    if kind == "f" and isinstance(patch, dict) and name in patch:
        return [patch[name]]
    if kind != "k" or not isinstance(patch, list):
        return []
    # A patch may name an item by only one of its keys, as it does a port.
    keys = json.loads(name)
    items = (item for item in patch if isinstance(item, dict) and item.keys() & keys)
    return [
        {field: value for field, value in item.items() if field not in keys}
        for item in items
        if all(item.get(field, value) == value for field, value in keys.items())
    ]
