"""Who owns which field of an object, as `metadata.managedFields` records it."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from kube.objects import Object
from kube.patches import merge_patch

FIELD_MANAGER = "fleetmedic"
_OWNABLE = ("labels", "annotations", "finalizers", "ownerReferences")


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


def after_update(old: Object, new: Object, time: str, subresource: str = "") -> list[Object]:
    """The entries once our write has changed `old` into `new`: it takes what it has changed."""
    entries = [each for each in new["metadata"].get("managedFields") or () if each]
    before, after = (
        each | {"metadata": {k: v for k, v in each["metadata"].items() if k in _OWNABLE}}
        for each in (old, new)
    )
    taken, removed = _changes(before, after), _changes(after, before)
    own = {"manager": FIELD_MANAGER, "operation": "Update", "apiVersion": new["apiVersion"]}
    own |= {"subresource": subresource} if subresource else {}
    result = []
    for entry in entries:
        fields = _less(_less(entry.get("fieldsV1") or {}, taken), removed)
        if taken and (entry.get("manager"), entry.get("subresource", "")) == (
            FIELD_MANAGER,
            subresource,
        ):
            own["fieldsV1"] = fields
        elif fields or not entry.get("fieldsV1"):
            result.append(entry | {"fieldsV1": fields})
    if taken:
        fields = merge_patch(own.get("fieldsV1", {}), taken)
        result.append(own | {"time": time, "fieldsType": "FieldsV1", "fieldsV1": fields})
    return result


def _changes(old: Any, new: Any) -> Object:
    """The fields of `new` that `old` lacks, or has with another value."""
    before, changes = _members(old), {}
    for key, value in _members(new).items():
        if key not in before or before[key] != value:
            below = _changes(before.get(key), value)
            if below or not (_members(value) or _members(before.get(key))):
                changes[key] = below
    return changes


def _members(value: Any) -> Object:
    """There is no schema, so only a list of named items counts as owned item by item."""
    if isinstance(value, dict):
        return {f"f:{key}": each for key, each in value.items()}
    if isinstance(value, list) and all(isinstance(x, dict) and "name" in x for x in value):
        return {f"k:{json.dumps({'name': x['name']}, separators=(',', ':'))}": x for x in value}
    return {}


def _less(fields: Object, others: Object) -> Object:
    kept = {}
    for key, below in fields.items():
        if key not in others:
            kept[key] = below
        elif others[key] and (left := _less(below, others[key])):
            kept[key] = left
    return kept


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
