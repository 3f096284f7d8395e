"""Objects as kubectl prints them, and what a printed list proves about the rest."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self, TypeGuard

from kube.dumps.capture import Capture, Coverage
from kube.objects import Object, ref_of, resource_for
from kube.selectors import parse_selector
from kube.store import labels_of
from kube.stripping import strip_secrets

_RESOURCE_IN_ERROR = re.compile(
    r'resource(?: type)? "([\w.-]+)"|Resource=([\w.-]+)|\((?:get|list) ([\w.-]+)[ )]'
    r'|: ([\w.-]+) (?:"[^"]+" )?(?:is forbidden|not found)'
)

# Only fields that tell of the past: an expiry says nothing about the time of capture.
_PAST = re.compile(
    r"creationTimestamp|time|(?:event|renew|start|completion)Time|(?:start|finish)edAt|last[A-Z]\w*"
)
_FREE_FORM = frozenset({"annotations", "data", "fieldsV1", "labels", "resources", "values"})

# Rancher puts these on each object, and moves a field of the same name to `_name`.
_RANCHERS_FIELDS = ("id", "type", "links", "actions")
_RANCHERS_METADATA = ("fields", "relationships", "state")


@dataclass(frozen=True)
class Failed:
    """Holds a resource if kubectl's errors show that a list of it may lack objects."""

    names: frozenset[str] = frozenset()
    everything: bool = False

    @classmethod
    def of(cls, errors: Iterable[str]) -> Self:
        """An error that names a kind counts for that kind in the whole file."""
        return cls(frozenset(name for error in errors for name in _names_in(error)))

    def along(self, errors: Iterable[str]) -> Self:
        """One that names none counts for all of the list that was printed along with it."""
        return replace(self, everything=not all(map(_names_in, errors)))

    def __contains__(self, resource: str) -> bool:
        plural, _, group = resource.partition(".")
        return self.everything or any(
            plural in (word, resource_for("v1", word)) and named_group in ("", group)
            for word, _, named_group in (name.partition(".") for name in self.names)
        )


def _names_in(error: str) -> list[str]:
    """The first only: the API group comes after it."""
    found = _RESOURCE_IN_ERROR.search(error[:2000])
    return [name.lower() for name in found.groups() if name] if found else []


def is_object(data: Any) -> TypeGuard[Object]:
    if not isinstance(data, dict) or not isinstance(metadata := data.get("metadata"), dict):
        return False
    names = data.get("apiVersion"), data.get("kind"), metadata.get("name")
    named = all(name and isinstance(name, str) for name in names)
    return named and isinstance(metadata.get("namespace") or "", str)


def add_object(capture: Capture, obj: Object) -> None:
    capture.saw(_newest_time(obj))
    capture.put(ref_of(obj).resource, strip_secrets(obj))


def add_printed(capture: Capture, data: Any, namespace: str | None, failed: Failed) -> list[str]:
    """Take in one document, and return what is wrong with it.

    `namespace` is given if the document is known to be the whole list of that namespace.
    """
    if isinstance(data, list) and any(map(is_object, data)):
        return ["a bare YAML list does not show if it is whole. Save all that kubectl prints"]
    if not isinstance(data, dict):
        return []
    if is_object(watched := data.get("object")) and "type" in data:
        add_object(capture, watched)
        if data["type"] == "DELETED":
            capture.store.remove(ref_of(watched))
    elif is_object(data):
        add_object(capture, data)
    elif "items" in data and isinstance(items := data["items"] or [], list):
        return _add_list(capture, data, items, namespace, failed)
    return []


def _add_list(
    capture: Capture, data: Object, items: list[Any], namespace: str | None, failed: Failed
) -> list[str]:
    problems = []
    kind, api_version = data.get("kind"), data.get("apiVersion")
    if not isinstance(api_version, str):
        is_cut = any(map(is_object, items))
        return (
            ["the start of a list is missing, so it is not used. Save it again"] if is_cut else []
        )
    if not isinstance(kind, str) or not kind.endswith("List"):
        # In YAML the kind follows the items, so this is how a cut shows.
        problems.append("the list is cut short, and only its first objects are used")
        items, kind = items[:-1], "List"
    inherited = {} if kind == "List" else {"apiVersion": api_version, "kind": kind[:-4]}
    typed = [inherited | item for item in items if isinstance(item, dict)]
    objects = [obj for obj in typed if is_object(obj)]
    if len(objects) < len(items):
        problems.append(f"{len(items) - len(objects)} of its items have no kind or name")
    if isinstance(data.get("metadata"), dict) and data["metadata"].get("continue"):
        problems.append("it is only one page of a list")
    for obj in objects:
        add_object(capture, obj)
    if problems:
        return problems
    if not inherited or namespace is None:
        _infer_scopes(capture, objects, failed)
    elif (resource := resource_for(api_version, kind[:-4])) not in failed:
        capture.scopes[resource].add(Coverage(namespace))
    return []


def _infer_scopes(capture: Capture, objects: list[Object], failed: Failed) -> None:
    """A list does not say what was asked for, so assume the narrowest request that prints it."""
    refs = [ref_of(obj) for obj in objects]
    labels = _shared_labels(objects)
    # Only `--all-namespaces` prints objects of several.
    everywhere = len({ref.namespace for ref in refs} - {""}) > 1
    for resource, namespace in {ref[:2] for ref in refs}:
        if resource == "namespaces" and (resource, "", "kube-system") not in refs:
            continue
        if resource in failed:
            capture.filtered.add((resource, namespace))
            continue
        scope = Coverage("" if everywhere else namespace, labels)
        capture.scopes[resource].add(scope)
        if labels:
            capture.filtered.add((resource, scope.namespace))


def _shared_labels(objects: list[Object]) -> str:
    shared = labels_of(objects[0]) if objects else {}
    for labels in map(labels_of, objects):
        shared = {key: value for key, value in shared.items() if labels.get(key) == value}
    return ",".join(filter(_is_selector, (f"{key}={value}" for key, value in shared.items())))


def _is_selector(text: str) -> bool:
    try:
        parse_selector(text)
    except ValueError:
        return False
    return True


def _newest_time(obj: Object) -> datetime | None:
    return max(filter(None, map(parse_time, set(_past_times(obj)))), default=None)


def _past_times(holder: Any) -> Iterator[str]:
    for key, value in holder.items() if isinstance(holder, dict) else (("", v) for v in holder):
        if type(value) is str:
            if value[10:11] == "T" and _PAST.fullmatch(key):
                yield value
        elif isinstance(value, dict | list) and key not in _FREE_FORM:
            yield from _past_times(value)


def parse_time(text: str) -> datetime | None:
    """None for anything but a plausible time with a zone. Go writes an unset one as year 1."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo and 2000 <= moment.year < 3000 else None


def as_kubectl_prints(data: Any) -> Any:
    """JSON from `jq .items` and from Rancher's /v1 API, in the shape that kubectl gives it."""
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
