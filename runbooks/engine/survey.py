"""What a run notes for the incident note: how far the fault reaches, and which commits run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from kube.access import PartialList
from kube.objects import Object, Ref, ref_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Stage
from runbooks.core.paths import dig
from runbooks.engine.run import Run
from runbooks.fleet.deliveries import FLEETS_SOURCES, SOURCES, routes_of
from runbooks.fleet.lineage import affected, cluster_name, deployments_of, lineage
from runbooks.fleet.progress import is_applied, running_commit
from runbooks.fleet.rancher import display_name
from runbooks.fleet.route import Route
from runbooks.fleet.stages import locate
from runbooks.journal import events as e
from runbooks.probes.detection import Detection
from runbooks.probes.view import View

# Each source costs a read of its Bundles.
MAX_SOURCES = 3
_ON_THE_CLUSTER: tuple[Stage, ...] = ("connected", "applied", "ready", "in-sync")


def reach_of(detections: Iterable[Detection], view: View) -> e.Reach | None:
    found = [x for x in detections if x.scope.obj and (x.found or x.verdict == "requested")]
    reader = view.management
    with suppress(Unknown), odd_fields_as_unknown():
        clusters, bundles = affected((obj for each in found for obj in each.reached()), reader)
        owners = (_owner(x.scope.obj, reader, (*SOURCES, names.BUNDLES)) for x in found)
        sources = sorted({each.name for each in owners if each})
        shown = sorted(_shown_name(each, reader) for each in clusters)
        return e.Reach(sources, shown, len(bundles)) if found else None
    return None


def deployed_at_end(run: Run) -> list[e.Deployed]:
    """Nobody who has asked to stop is kept waiting for it."""

    def targets() -> Iterator[Object | None]:
        for each in run.state.targets.values():
            if each.target.resource and not view.management.faults():
                with suppress(Unknown):
                    yield view.management.get(each.target.ref)

    if run.frontend.interrupted() or not run.runbook.about_fleet:
        return []
    view = run.view(len(run.state.targets))
    return deployed(view, targets())


def deployed(view: View, targets: Iterable[Object | None]) -> list[e.Deployed]:
    """For the first few sources of these targets. One that cannot be read whole is left out."""
    reader, sources = view.management, dict[Ref, None]()
    with suppress(Unknown), odd_fields_as_unknown():
        for obj in targets:
            if owner := _owner(obj, reader, FLEETS_SOURCES):
                sources[owner] = None
    found: list[e.Deployed] = []
    for ref in islice(sources, MAX_SOURCES):
        with suppress(Unknown), odd_fields_as_unknown():
            if not reader.faults() and (source := reader.get(ref)):
                found += _of_source(view, source)
    return found


def _of_source(view: View, source: Object) -> list[e.Deployed]:
    reader, name = view.management, ref_of(source).path
    wanted = str(dig(source, "status", "commit") or "")
    deployments = deployments_of(reader, owner=source)
    if isinstance(deployments, PartialList):
        return []
    groups = defaultdict[tuple[str, Stage | None], set[str]](set)
    for each in deployments:
        route = next(routes_of(reader, view.present, each))
        stop = locate(route, _ON_THE_CLUSTER).stop
        if stop and stop.state == "unknown":
            return []
        groups[_version(route), stop.stage if stop else None].add(cluster_name(each, reader))
    return [
        e.Deployed(name, version, wanted, sorted(clusters), stage)
        for (version, stage), clusters in groups.items()
    ] or [e.Deployed(name, wanted=wanted)]


def _version(route: Route) -> str:
    if route.source["kind"] == "HelmOp" and is_applied(route.deployment):
        return str(dig(route.deployment, "spec", "options", "helm", "version") or "")
    return running_commit(route)


def _owner(obj: Object | None, reader: CachedReader, resources: Iterable[str]) -> Ref | None:
    refs = lineage(obj, reader) if obj else {}
    return next(filter(None, map(refs.get, resources)), None)


def _shown_name(cluster: Ref, reader: CachedReader) -> str:
    with suppress(Unknown):
        for each in reader.having(*cluster[:2], "metadata.name", cluster.name):
            return display_name(each) or cluster.name
    return cluster.name
