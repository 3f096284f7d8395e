"""Who else writes an object: the tool that deploys it, and whoever has paused it."""

from collections.abc import Iterator
from typing import TypedDict

from kube.managed_fields import owned_fields
from kube.objects import Object, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig, items_of
from runbooks.fleet.lineage import deployments_of, lineage

_FLUX = {
    "kustomize.toolkit.fluxcd.io/name": "Kustomization",
    "helm.toolkit.fluxcd.io/name": "HelmRelease",
}
# Fleet's agent and Rancher's controllers both mark what they apply with these.
_OBJECT_SET = "objectset.rio.cattle.io/"


class Manager(TypedDict):
    """`objects` are the names of those that it manages, and `undoes` says when it may do that."""

    name: str
    undoes: str
    objects: list[str]


class Pause(TypedDict):
    manager: str
    time: str | None


def managers_of(_: CachedReader, *, objects: list[Object] | Object) -> list[Manager]:
    """By the marks that each tool leaves. A tool that leaves none is not found."""
    found: dict[str, Manager] = {}
    for obj in items_of(objects):
        if first := next(_managers(obj), None):
            name, undoes = first
            found.setdefault(name, Manager(name=name, undoes=undoes, objects=[]))
            found[name]["objects"].append(ref_of(obj).name)
    return list(found.values())


def paused_by(reader: CachedReader, *, owner: Object) -> Pause | None:
    """The field manager of the spec.paused that holds it, and that manager's last write."""
    paused = next((x for x in _able_to_hold(reader, owner) if dig(x, "spec", "paused")), None)
    for entry in reader.managed_fields(ref_of(paused)) if paused else ():
        for manager, paths in owned_fields([entry]).items():
            if "spec.paused" in paths:
                return Pause(manager=manager, time=entry.get("time"))
    return None


def last_edit(reader: CachedReader, *, owner: Object | None) -> str | None:
    """When anything but its status was last written."""
    entries = reader.managed_fields(ref_of(owner)) if owner else ()
    edits = (each.get("time") for each in entries if each.get("subresource") != "status")
    return max(map(str, filter(None, edits)), default=None)


def _able_to_hold(reader: CachedReader, owner: Object) -> Iterator[Object | None]:
    """A Bundle only copies the pause of its source, and is also held by that of a Cluster."""
    if owner["kind"] != "Bundle":
        yield owner
        return
    sources = (ref for ref in lineage(owner, reader).values() if ref != ref_of(owner))
    yield from (*map(reader.get, sources), owner)
    for deployment in deployments_of(reader, owner=owner):
        ref = lineage(deployment, reader).get(names.CLUSTERS)
        if ref and dig(deployment, "spec", "paused"):
            yield reader.get(ref)


def _managers(obj: Object) -> Iterator[tuple[str, str]]:
    """The most telling first: Flux and Fleet deploy with Helm, which leaves its own marks too."""
    marks = {**labels_of(obj), **(dig(obj, "metadata", "annotations") or {})}
    for key, kind in _FLUX.items():
        if name := marks.get(key):
            yield f"Flux's {kind} {name}", "within minutes, unless it is suspended"
    syncs = "at its next sync, or at once with self-heal"
    tracked = str(marks.get("argocd.argoproj.io/tracking-id") or "").partition(":")[0]
    if name := tracked or marks.get("argocd.argoproj.io/instance"):
        yield f"Argo CD's Application {name}", syncs
    has_set = any(key.startswith(_OBJECT_SET) for key in marks)
    if release := marks.get("meta.helm.sh/release-name"):
        if has_set:
            when = "at its next deployment, or at once with correctDrift"
            yield f"the Fleet Bundle with the release {release}", when
        yield f"the Helm release {release}", "at its next upgrade"
    for owner in items_of(dig(obj, "metadata", "ownerReferences")):
        yield f"its owner, the {owner.get('kind')} {owner.get('name')}", "at any time"
    # Rancher and Fleet create most Clusters, copy labels to them, and leave spec.paused alone.
    if obj["kind"] == "Cluster":
        return
    if "cattle.io/" in (kind := str(marks.get(f"{_OBJECT_SET}owner-gvk"))):
        name = marks.get(f"{_OBJECT_SET}owner-name")
        yield f"Rancher, for its {kind.rpartition('=')[2]} {name}", "at any time"
    if has_set:
        yield "a controller of Fleet or Rancher", "at any time"
    if name := marks.get("app.kubernetes.io/instance"):
        yield f"{name}, which is probably an Application of Argo CD", syncs
    if name := marks.get("app.kubernetes.io/managed-by"):
        yield str(name), "when it next applies the object"
