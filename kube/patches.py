"""What a write does to an object, worked out locally. Results share nothing with the inputs."""

from typing import Any, TypeVar, cast

from kube.access import Write
from kube.objects import Object

T = TypeVar("T")

# Built-in lists that a strategic patch merges item by item, and the field that names an item.
MERGE_KEYS = {
    "conditions": "type",
    "containers": "name",
    "env": "name",
    "ephemeralContainers": "name",
    "hostAliases": "ip",
    "imagePullSecrets": "name",
    "initContainers": "name",
    "ownerReferences": "uid",
    "volumeMounts": "mountPath",
    "volumes": "name",
}
# Kinds with a `status` that is written with the rest of the object.
WITHOUT_STATUS_SUBRESOURCE = frozenset(
    {"clusters.management.cattle.io", "clusterregistrationtokens.management.cattle.io"}
)


def clone(value: T) -> T:
    """A deep copy of JSON data, several times faster than `copy.deepcopy`."""
    copy: Any = value
    if isinstance(value, dict):
        copy = {**value}
        for key, item in value.items():
            if type(item) is not str:
                copy[key] = clone(item)
    elif isinstance(value, list):
        copy = list(map(clone, value))
    return cast(T, copy)


def merge_patch(obj: Object, patch: Object) -> Object:
    """RFC 7386: null removes a key, and a list is replaced whole."""
    return cast(Object, _merge(clone(obj), patch, strategic=False))


def strategic_patch(obj: Object, patch: Object) -> Object:
    """Raises ValueError if an item of a merged list lacks its name."""
    return cast(Object, _merge(clone(obj), patch, strategic=True))


def apply_write(obj: Object, write: Write) -> Object | None:
    """The object after the write, or None after a delete. Preconditions are not checked.

    A patch cannot change `status`, and a status write changes nothing else.
    """
    if write.method == "delete":
        return None
    if write.method == "replace-status":
        return _with_status_of(write.body, clone(obj))
    patched = (strategic_patch if write.method == "strategic" else merge_patch)(obj, write.body)
    if write.ref.resource in WITHOUT_STATUS_SUBRESOURCE:
        return patched
    return _with_status_of(obj, patched)


def _with_status_of(source: Object, obj: Object) -> Object:
    if "status" in source:
        obj["status"] = clone(source["status"])
    else:
        obj.pop("status", None)
    return obj


def _merge(target: Any, patch: Any, strategic: bool) -> Any:
    if not isinstance(patch, dict):
        return clone(patch)
    directive = patch.get("$patch") if strategic else None
    if directive == "delete":
        return {}
    if directive == "replace" or not isinstance(target, dict):
        target = {}
    for key, value in patch.items():
        if value is None:
            target.pop(key, None)
        elif strategic and key in MERGE_KEYS and isinstance(value, list):
            target[key] = _merge_list(target.get(key), value, MERGE_KEYS[key])
            if not target[key]:
                del target[key]
        elif strategic and key == "finalizers" and isinstance(value, list):
            target[key] = value + [each for each in target.get(key) or () if each not in value]
        elif not (strategic and key == "$patch"):
            target[key] = _merge(target.get(key), value, strategic)
    return target


def _merge_list(current: Any, patch: list[Any], key: str) -> list[Any]:
    replace = {"$patch": "replace"}
    if replace in patch:
        return [clone(item) for item in patch if item != replace]
    if not all(isinstance(item, dict) and key in item for item in patch):
        raise ValueError(f"an item of a patched list has no {key}")
    deleted = [item[key] for item in patch if item.get("$patch") == "delete"]
    present = [item for item in current or () if isinstance(item, dict)]
    present = [item for item in present if item.get(key) not in deleted]
    names = [item.get(key) for item in present]
    untouched = dict(enumerate(present))
    result = []
    for item in patch:
        if item.get("$patch") == "delete":
            continue
        # The server keeps both orders; a new item goes before those that the patch leaves alone.
        position = names.index(item[key]) if item[key] in names else -1
        patched = [each[key] for each in patch]
        for earlier in [p for p in untouched if p < position and names[p] not in patched]:
            result.append(untouched.pop(earlier))
        result.append(_merge(untouched.pop(position, None), item, strategic=True))
    return [*result, *untouched.values()]
