"""Who has changed the fields that Fleet reports as modified, and whether Helm can take them back.

From Fleet 0.15, Helm applies on the server and never forces a conflict. A field that another
manager owns therefore fails every deployment that would change it.
"""

import json
import re
from typing import TypedDict

from kube.managed_fields import lost_fields, released
from kube.objects import Object, Ref, ref_of, resource_for, uid_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig, items_of

_AGENT = re.compile(r"fleet-?agent|helm")


class Edit(TypedDict):
    manager: str
    time: str | None
    fields: list[str]


class ObjectNames(TypedDict):
    namespace: str
    name: str
    uid: str


class EditedObject(TypedDict):
    """An object with only its names. With `conflict`, Helm refuses to take the fields back."""

    apiVersion: str
    kind: str
    metadata: ObjectNames
    edits: list[Edit]
    conflict: bool


def edited_objects(reader: CachedReader, *, deployment: Object) -> list[EditedObject]:
    """The modified objects in which another manager owns a modified field."""
    found = []
    for change in items_of(dig(deployment, "status", "modifiedStatus")):
        if not (change.get("patch") and (obj := reader.get(_ref(change)))):
            continue
        entries = reader.managed_fields(ref := ref_of(obj))
        lost = lost_fields(entries, released_entries(obj, entries, [change]))
        times = {each.get("manager"): each.get("time") for each in entries}
        edited = EditedObject(
            apiVersion=obj["apiVersion"],
            kind=obj["kind"],
            metadata=ObjectNames(namespace=ref.namespace, name=ref.name, uid=uid_of(obj)),
            edits=[Edit(manager=name, time=times[name], fields=lost[name]) for name in lost],
            conflict=any(map(_is_helms, entries)),
        )
        found += [edited] if lost else []
    return found


def released_entries(obj: Object, entries: list[Object], changes: list[Object]) -> list[Object]:
    """The object's managedFields once only Helm owns what `modifiedStatus` lists for it."""
    for change in changes:
        if change.get("patch") and _ref(change) == ref_of(obj):
            entries = released(entries, json.loads(change["patch"]), _is_helms)
    return entries


def _is_helms(entry: Object) -> bool:
    """A release that was installed before 0.15, or with helm.force, has no such entry."""
    return entry.get("operation") == "Apply" and bool(_AGENT.fullmatch(str(entry.get("manager"))))


def _ref(change: Object) -> Ref:
    resource = resource_for(change["apiVersion"], change["kind"])
    return Ref(resource, change.get("namespace") or "", change["name"])
