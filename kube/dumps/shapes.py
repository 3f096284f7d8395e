"""JSON from `jq .items` and from Rancher's /v1 API, in the shape that kubectl gives it."""

from typing import Any

from kube.objects import Object

# Rancher puts these on each object, and moves a field of the same name to `_name`.
_RANCHERS_FIELDS = ("id", "type", "links", "actions")
_RANCHERS_METADATA = ("fields", "relationships", "state")


def as_kubectl_prints(data: Any) -> Any:
    if isinstance(data, list) and any(isinstance(x, dict) and "metadata" in x for x in data):
        return _listing(data, is_one_page=False)
    if isinstance(data, dict) and data.get("type") == "collection":
        items = data.get("data")
        if isinstance(items, list):
            return _listing(items, is_one_page=_is_one_page(data, len(items)))
    return _plain(data)


def _listing(items: list[Any], *, is_one_page: bool) -> Object:
    metadata = {"continue": "more"} if is_one_page else {}
    return {
        "apiVersion": "v1",
        "kind": "List",
        "metadata": metadata,
        "items": [*map(_plain, items)],
    }


def _is_one_page(collection: Object, length: int) -> bool:
    count, paging = collection.get("count"), collection.get("pagination")
    return bool(
        collection.get("continue")
        or (isinstance(count, int) and count > length)
        or (isinstance(paging, dict) and (paging.get("partial") or paging.get("next")))
    )


def _plain(obj: Any) -> Any:
    if not (isinstance(obj, dict) and "links" in obj and isinstance(obj.get("metadata"), dict)):
        return obj
    own = {f"_{key}": key for key in _RANCHERS_FIELDS}
    plain = {own.get(key, key): value for key, value in obj.items() if key not in _RANCHERS_FIELDS}
    metadata = {
        key: value for key, value in obj["metadata"].items() if key not in _RANCHERS_METADATA
    }
    return plain | {"metadata": metadata}
