"""The deliveries that belong to an object: each is one source on its way to one cluster."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from kube.objects import Object, Ref, ref_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Stage
from runbooks.core.paths import dig
from runbooks.fleet.lineage import bundles_of, deployments_of, lineage
from runbooks.fleet.progress import is_settled, release_test
from runbooks.fleet.route import Route, Stop
from runbooks.fleet.stages import locate
from runbooks.fleet.targeting import sources_of, targeted_clusters

FLEETS_SOURCES = (names.GITREPOS, names.HELMOPS)
SOURCES = (*FLEETS_SOURCES, names.MANAGED_CHARTS)

FOR_EVERY_CLUSTER: tuple[Stage, ...] = ("fetched", "built")
_ON_A_CLUSTER: tuple[Stage, ...] = ("applied", "ready", "in-sync")
_KINDS = ("GitRepo", "HelmOp", "ManagedChart", "Bundle", "BundleDeployment", "Cluster")


class Stopped(NamedTuple):
    route: Route
    stop: Stop


def routes_of(reader: CachedReader, present: Present, obj: Object) -> Iterator[Route]:
    """Of a source, Bundle, BundleDeployment or Cluster.

    Whatever keeps some from being listed is a route too, on which a stage cannot be checked.
    """
    if ref_of(obj).resource == names.RANCHER_CLUSTERS:
        if cluster := _read(reader, lineage(obj, reader).get(names.CLUSTERS)):
            yield from _on_cluster(reader, present, cluster)
    elif obj["kind"] == "Cluster":
        yield from _on_cluster(reader, present, obj)
    elif obj["kind"] == "BundleDeployment":
        yield _of_deployment(reader, present, obj)
    elif obj["kind"] in _KINDS:
        for start in _starts(reader, present, obj):
            yield from _to_clusters(start) if start.bundle else [start]


def unsettled_routes(
    start: Route, passed_over: Container[int] = (), *, until_released: bool = False
) -> Iterator[Route]:
    """Without the BundleDeployments that plainly have the Bundle, or whose `id` is `passed_over`.

    With `until_released`, it is enough that they have been given it. One of those that are left
    out stands for all, since the stages before them are the same for each.
    """
    if not (bundle := start.bundle):
        yield start
        return
    if not (sorted_out := _sorted_out(start.reader, bundle)):
        yield from (each for each in _to_clusters(start) if id(each.deployment) not in passed_over)
        return
    unreleased, unready, settled = sorted_out
    rest = chain(unready, settled) if until_released else settled
    sample = islice((each for each in rest if id(each) not in passed_over), 1)
    for deployment in chain(unreleased, () if until_released else unready, sample):
        if id(deployment) not in passed_over:
            yield _with_deployment(start, deployment)


def settled_deployments(start: Route) -> list[Object]:
    """Those that `unsettled_routes` leaves out, beginning with the one that stands for them."""
    sorted_out = _sorted_out(start.reader, start.bundle) if start.bundle else []
    return sorted_out[-1] if sorted_out else []


def _sorted_out(reader: CachedReader, bundle: Object) -> list[list[Object]]:
    return reader.once(("sorted out", id(bundle)), lambda: _sort_out(reader, bundle))


def _sort_out(reader: CachedReader, bundle: Object) -> list[list[Object]]:
    """Its BundleDeployments: not released, not ready, and settled. Empty if some may be missing."""
    try:
        deployments = deployments_of(reader, owner=bundle)
    except Unknown:
        return []
    if not 0 < (dig(bundle, "status", "summary", "desiredReady") or 0) <= len(deployments):
        return []
    unreleased, unready, settled = [], [], []
    is_released = release_test(bundle)
    for each in deployments:
        if not is_released(each):
            unreleased.append(each)
        elif is_settled(each):
            settled.append(each)
        else:
            unready.append(each)
    return [unreleased, unready, settled]


def possible_sources(reader: CachedReader, workspace: str) -> Iterator[Object]:
    for resource in (*SOURCES, names.BUNDLES):
        with suppress(Unknown):
            yield from reader.find(resource, workspace)


def own_starts(reader: CachedReader, present: Present, obj: Object) -> list[Route]:
    """A route without a cluster for each Bundle of a source. A source's Bundle is no source."""
    with suppress(Unknown), odd_fields_as_unknown():
        if _source_of(reader, obj) is obj and not dig(obj, "metadata", "deletionTimestamp"):
            return list(_starts(reader, present, obj))
    return []


def own_stop(reader: CachedReader, present: Present, obj: Object) -> Stopped | None:
    """The earliest stop that this object reports on, whatever happens before or after it."""

    def find() -> Stopped | None:
        with odd_fields_as_unknown():
            return _own_stop(reader, present, obj)

    # Rancher has Clusters too.
    is_ranchers = obj["kind"] == "Cluster" and ref_of(obj).resource != names.CLUSTERS
    is_known = obj["kind"] in _KINDS and not is_ranchers
    return reader.once(("own stop", id(obj)), find) if is_known else None


def _own_stop(reader: CachedReader, present: Present, obj: Object) -> Stopped | None:
    if obj["kind"] == "Cluster":
        return _earliest([Route(reader, present, obj, cluster=obj)], ("connected",))
    if obj["kind"] == "BundleDeployment":
        return _earliest([_of_deployment(reader, present, obj)], ("released", *_ON_A_CLUSTER))
    starts = list(_starts(reader, present, obj))
    if obj["kind"] == "Bundle":
        return _until_released(starts[0]) or _earliest(_unready_routes(starts[0]), _ON_A_CLUSTER)
    if stopped := _earliest(starts, FOR_EVERY_CLUSTER):
        return stopped
    stops = (_until_released(each) for each in starts if each.bundle)
    return min(filter(None, stops), key=_rank, default=None)


def _until_released(start: Route) -> Stopped | None:
    def find() -> Stopped | None:
        return _earliest(unsettled_routes(start, until_released=True), ("targeted", "released"))

    return start.reader.once(("until released", id(start.bundle)), find)


def _unready_routes(start: Route) -> Iterator[Route]:
    routes = unsettled_routes(start)
    return (each for each in routes if not (each.deployment and is_settled(each.deployment)))


def _earliest(routes: Iterable[Route], stages: tuple[Stage, ...]) -> Stopped | None:
    found = []
    for route in routes:
        if (stop := locate(route, stages).stop) and stop.state != "unknown":
            found.append(Stopped(route, stop))
            if (stop.stage, stop.state) == (stages[0], "failed"):
                break
    return min(found, key=_rank, default=None)


def _rank(each: Stopped) -> tuple[int, bool]:
    return each.stop.position, each.stop.state != "failed"


def _starts(reader: CachedReader, present: Present, obj: Object) -> Iterator[Route]:
    """A route without a cluster for each Bundle, and one without a Bundle if any may be missing."""
    start = Route(reader, present, _source_of(reader, obj))
    bundles, is_whole = [obj], True
    if obj["kind"] != "Bundle":
        bundles, is_whole = [], False
        with suppress(Unknown):
            bundles = bundles_of(reader, obj)
            is_whole = bool(bundles_of(reader, obj, whole=True))
    yield from (replace(start, bundle=each) for each in bundles)
    if not is_whole:
        yield start


def _to_clusters(start: Route) -> Iterator[Route]:
    reader, bundle, routes = start.reader, start.bundle, []
    assert bundle
    with suppress(Unknown):
        routes = [_with_deployment(start, each) for each in deployments_of(reader, owner=bundle)]
    yield from routes
    try:
        served = {ref_of(each.deployment).namespace for each in routes if each.deployment}
        clusters = targeted_clusters(reader, owner=bundle)
        unserved = [each for each in clusters if dig(each, "status", "namespace") not in served]
        yield from (replace(start, cluster=each) for each in unserved)
        is_whole = bool(routes or unserved)
    except Unknown:
        # Where the targets cannot be worked out, Fleet's own count must do.
        is_whole = 0 < (dig(bundle, "status", "summary", "desiredReady") or 0) <= len(routes)
    if not is_whole:
        yield start


def _on_cluster(reader: CachedReader, present: Present, cluster: Object) -> Iterator[Route]:
    """Its BundleDeployments, and what targets it and has not come that far."""
    served = set[Ref]()
    for deployment in deployments_of(reader, owner=cluster):
        route = _of_deployment(reader, present, deployment)
        served.update(ref_of(each) for each in (route.source, route.bundle) if each)
        yield replace(route, cluster=cluster)
    for workspace in sources_of(ref_of(cluster).namespace, reader):
        sources = [each for kind in FLEETS_SOURCES for each in reader.find_all(kind, workspace)]
        bundles = reader.find_all(names.BUNDLES, workspace)
        built = {ref for each in bundles for ref in lineage(each, reader).values()}
        for owner in (*bundles, *(each for each in sources if ref_of(each) not in built)):
            if ref_of(owner) not in served and cluster in targeted_clusters(reader, owner=owner):
                bundle = owner if owner["kind"] == "Bundle" else None
                yield Route(reader, present, _source_of(reader, owner), bundle, cluster)


def _of_deployment(reader: CachedReader, present: Present, deployment: Object) -> Route:
    refs = lineage(deployment, reader)
    *sources, bundle, cluster = (
        _read(reader, refs.get(each)) for each in (*FLEETS_SOURCES, names.BUNDLES, names.CLUSTERS)
    )
    source = next(filter(None, sources), None) or _source_of(reader, bundle or deployment)
    return Route(reader, present, source, bundle, cluster, deployment)


def _with_deployment(start: Route, deployment: Object) -> Route:
    reader = start.reader
    cluster = _read(reader, lineage(deployment, reader).get(names.CLUSTERS))
    return Route(reader, start.present, start.source, start.bundle, cluster, deployment)


def _source_of(reader: CachedReader, obj: Object) -> Object:
    """A Bundle is its own source if it has none, or if that cannot be read."""
    refs = lineage(obj, reader) if obj["kind"] == "Bundle" else {}
    return next(filter(None, (_read(reader, refs.get(each)) for each in SOURCES)), obj)


def _read(reader: CachedReader, ref: Ref | None) -> Object | None:
    """A thousand clusters come from one list. Bundles are too large to list for a few."""
    with suppress(Unknown):
        if ref and ref.resource == names.CLUSTERS:
            return next(iter(reader.having(*ref[:2], "metadata.name", ref.name)), None)
        return ref and reader.get(ref)
    return None
