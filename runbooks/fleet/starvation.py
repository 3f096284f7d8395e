"""Who waits behind a cluster without a namespace. Fleet serves a Bundle's clusters by name."""

from collections import defaultdict
from typing import TypedDict

from kube.objects import Object, Ref, ref_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig
from runbooks.fleet.targeting import sources_of, targeted_clusters


class Blocked(TypedDict):
    bundles: list[Object]
    clusters: list[Object]


def blocked_by_namespace(
    reader: CachedReader, *, cluster: Object, only_with_values: bool = False
) -> Blocked:
    """What waits behind a Cluster whose namespace is gone or being deleted.

    The `bundles` that target it, and the `clusters` with a namespace that come after it in a
    Bundle where it is the first to fail. Whether Fleet stops there depends on its version:
    newer ones only do in Bundles with Helm values, which `only_with_values` keeps.
    """
    ref = ref_of(cluster)
    queues = reader.once(
        ("queues", ref.namespace, only_with_values),
        lambda: _Queues(ref.namespace, reader, only_with_values),
    )
    waiting = queues.waiting.get(ref, {})
    return Blocked(
        bundles=queues.failing.get(ref, []), clusters=[waiting[each] for each in sorted(waiting)]
    )


class _Queues:
    """Worked out once for a workspace, however many of its clusters fail."""

    def __init__(self, workspace: str, reader: CachedReader, only_with_values: bool) -> None:
        self.failing: defaultdict[Ref, list[Object]] = defaultdict(list)
        self.waiting: defaultdict[Ref, dict[Ref, Object]] = defaultdict(dict)
        self._reader = reader
        self._lost: dict[Ref, bool] = {}
        for source in sources_of(workspace, reader):
            for bundle in reader.find_all(names.BUNDLES, source):
                if not only_with_values or _has_values(bundle):
                    self._add(bundle)

    def _add(self, bundle: Object) -> None:
        clusters = targeted_clusters(self._reader, owner=bundle)
        first = None
        for cluster in sorted(clusters, key=lambda each: each["metadata"]["name"]):
            ref = ref_of(cluster)
            if ref not in self._lost:
                self._lost[ref] = self._has_lost_namespace(cluster)
            if self._lost[ref]:
                self.failing[ref].append(bundle)
                first = first or ref
            elif first:
                self.waiting[first][ref] = cluster

    def _has_lost_namespace(self, cluster: Object) -> bool:
        if not (name := dig(cluster, "status", "namespace")):
            return False
        everything = self._reader.find_all("namespaces")
        phases = self._reader.once("namespace phases", lambda: _phases(everything))
        return phases.get(name, "Terminating") == "Terminating"


def _has_values(bundle: Object) -> bool:
    """A git job moves the values of all targets to one Secret, and leaves only their hash."""
    places = [bundle.get("spec"), *(dig(bundle, "spec", "targets") or [])]
    return bool(dig(bundle, "spec", "valuesHash")) or any(
        dig(place, "helm", key) for place in places for key in ("values", "templateValues")
    )


def _phases(namespaces: list[Object]) -> dict[str, object]:
    return {each["metadata"]["name"]: dig(each, "status", "phase") for each in namespaces}
