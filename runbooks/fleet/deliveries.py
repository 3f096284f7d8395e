"""The deliveries that belong to an object: each is one source on its way to one cluster."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from kube.objects import Object, Ref, ref_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig
from runbooks.fleet.lineage import bundles_of, deployments_of, lineage
from runbooks.fleet.stages import Route, Stage, Stop, locate
from runbooks.fleet.targeting import sources_of, targeted_clusters

SOURCES = (names.GITREPOS, names.HELMOPS)

# The stages on which the status of each kind reports.
_OWN_STAGES: dict[str, tuple[Stage, ...]] = {
    "GitRepo": ("fetched", "built", "targeted", "released"),
    "HelmOp": ("fetched", "built", "targeted", "released"),
    "Bundle": ("targeted", "released", "applied", "ready", "in-sync"),
    "BundleDeployment": ("applied", "ready", "in-sync"),
}


def routes_of(reader: CachedReader, present: Present, obj: Object) -> Iterator[Route]:
    """Of a GitRepo, HelmOp, Bundle, BundleDeployment or Cluster.

    Whatever keeps some from being listed is a route too, on which a stage cannot be checked.
    """
    if obj["kind"] == "Cluster":
        yield from _on_cluster(reader, present, obj)
        return
    start = Route(reader, present, _source_of(reader, obj))
    if obj["kind"] == "BundleDeployment":
        yield _with_deployment(replace(start, bundle=_relative(reader, obj, names.BUNDLES)), obj)
    elif obj["kind"] == "Bundle":
        yield from _of_bundle(replace(start, bundle=obj))
    else:
        yield from _of_source(start)


def own_stop(reader: CachedReader, present: Present, obj: Object) -> Stop | None:
    """The first stop that this object reports on, whatever happens before or after it."""
    if obj["kind"] == "Cluster":
        stop = locate(Route(reader, present, obj, cluster=obj), ["connected"]).stop
        return stop if stop and stop.state != "unknown" else None
    stages = _OWN_STAGES.get(obj["kind"])
    stops = (locate(each, stages).stop for each in routes_of(reader, present, obj) if stages)
    return (
        next((each for each in stops if each and each.state != "unknown"), None) if stages else None
    )


def _of_source(start: Route) -> Iterator[Route]:
    bundles, is_whole = [], False
    with suppress(Unknown):
        bundles = bundles_of(start.reader, start.source)
        is_whole = bundles == bundles_of(start.reader, start.source, whole=True)
    for bundle in bundles:
        yield from _of_bundle(replace(start, bundle=bundle))
    if not (bundles and is_whole):
        yield start


def _of_bundle(start: Route) -> Iterator[Route]:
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
        (route,) = routes_of(reader, present, deployment)
        served.update(ref_of(each) for each in (route.source, route.bundle) if each)
        yield replace(route, cluster=cluster)
    for workspace in sources_of(ref_of(cluster).namespace, reader):
        sources = [each for kind in SOURCES for each in reader.find_all(kind, workspace)]
        unbuilt = [each for each in sources if not bundles_of(reader, each, whole=True)]
        for owner in (*reader.find_all(names.BUNDLES, workspace), *unbuilt):
            if ref_of(owner) not in served and cluster in targeted_clusters(reader, owner=owner):
                bundle = owner if owner["kind"] == "Bundle" else None
                yield Route(reader, present, _source_of(reader, owner), bundle, cluster)


def _with_deployment(start: Route, deployment: Object) -> Route:
    cluster = _relative(start.reader, deployment, names.CLUSTERS)
    return replace(start, cluster=cluster, deployment=deployment)


def _source_of(reader: CachedReader, obj: Object) -> Object:
    """If that cannot be read, the nearest object to it stands in."""
    relatives = (_relative(reader, obj, each) for each in (*SOURCES, names.BUNDLES))
    return next(filter(None, relatives), obj)


def _relative(reader: CachedReader, obj: Object, resource: str) -> Object | None:
    with suppress(Unknown):
        if (ref := lineage(obj, reader).get(resource)) and ref != ref_of(obj):
            return next(
                iter(reader.having(resource, ref.namespace, "metadata.name", ref.name)), None
            )
    return obj if ref_of(obj).resource == resource else None
