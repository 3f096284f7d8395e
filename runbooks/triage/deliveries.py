"""Deliveries as plain data, and those that triage lists beside its findings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct

from kube.objects import Object, ref_of
from kube.text.redaction import without_controls
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Cause, Stage, Target
from runbooks.core.paths import dig, items_of
from runbooks.core.redaction import redact_fields
from runbooks.core.releases import is_newer_than_known
from runbooks.core.status import is_leftover
from runbooks.fleet.deliveries import (
    FLEETS_SOURCES,
    FOR_EVERY_CLUSTER,
    own_starts,
    own_stop,
    possible_sources,
    unsettled_routes,
)
from runbooks.fleet.installation import CONTROLLER, DEPLOYMENTS
from runbooks.fleet.progress import commit_of, running_commit
from runbooks.fleet.rancher import display_name
from runbooks.fleet.route import Route, State, Stop
from runbooks.fleet.stages import locate
from runbooks.language.filters import excerpt, without_environment
from runbooks.probes.detection import Detection, target_of
from runbooks.probes.view import View
from runbooks.triage.memory import Memory

MAX_MESSAGE = 2000

# Triage has checks of its own for the controllers and for agents that do not check in.
_WATCHED: tuple[Stage, ...] = (
    *FOR_EVERY_CLUSTER,
    *("targeted", "released", "applied", "ready", "in-sync"),
)
# A source that is being deleted, and targets that match nothing.
_NOT_ON_ITS_WAY = (("held", "fetched"), ("held", "targeted"))


class Delivery(Struct, frozen=True):
    """One source on its way to one cluster. What is not known, or does not exist, is None."""

    source: Target
    bundle: str | None
    cluster: str | None
    wanted: str | None
    running: str | None
    stage: Stage
    state: State
    since: str | None
    message: str
    runbook: str | None = None
    # What to give that runbook as `--target`.
    target: str | None = None
    # What that runbook has seen, such as the pod that fails.
    evidence: list[str] = []
    cluster_display_name: str | None = None


class Notice(Struct, frozen=True):
    """Something that looks like a fault and is harmless, or that can wait."""

    target: Target
    message: str
    runbook: str | None = None
    cause: Cause | None = None


def delivery_of(route: Route, stop: Stop) -> Delivery:
    """Redacted."""
    wanted = dig(route.source, "status", "commit") or commit_of(route.bundle)
    bundle, running = route.bundle or route.deployment, ""
    with suppress(Unknown), odd_fields_as_unknown():
        running = running_commit(route)
    return Delivery(
        source=redact_fields(target_of(route.source)),
        bundle=without_controls(ref_of(bundle).name) if bundle else None,
        cluster=without_controls(ref_of(route.cluster).path) if route.cluster else None,
        wanted=without_controls(str(wanted)) or None,
        running=without_controls(running) or None,
        stage=stop.stage,
        state=stop.state,
        since=without_controls(str(stop.since)) or None,
        message=excerpt(without_environment(stop.message), MAX_MESSAGE),
        cluster_display_name=without_controls(display_name(route.cluster or route.source)) or None,
    )


def in_progress(view: View, found: Sequence[Detection], memory: Memory) -> list[Delivery]:
    """What is on its way, or has an error for which a runbook still waits. No finding covers it."""
    objects = [each.scope.obj for each in found if each.scope.obj]
    memory.cover(objects, view.moment)
    covered = set(map(id, objects))

    def of_source(source: Object) -> list[Delivery]:
        deliveries: list[Delivery] = []
        for start in own_starts(view.management, view.present, source):
            # The runbooks report what cannot be read.
            with suppress(Unknown), odd_fields_as_unknown():
                deliveries += _in_progress(start, covered)
        return deliveries

    return [
        each
        for source in possible_sources(view.management, view.clusters.workspace)
        for each in memory.of_sources.recall(ref_of(source), "waits", partial(of_source, source))
    ]


def _in_progress(start: Route, covered: set[int]) -> Iterator[Delivery]:
    objects = filter(None, (start.source, start.bundle))
    if not any(own_stop(start.reader, start.present, each) for each in objects):
        return
    for route in unsettled_routes(start, covered):
        stop = locate(route, _WATCHED).stop
        if not stop or stop.state == "unknown" or (stop.state, stop.stage) in _NOT_ON_ITS_WAY:
            continue
        is_early = stop.stage in FOR_EVERY_CLUSTER
        concerned = [*route.objects_at(stop.stage), *([] if is_early else [route.cluster])]
        if covered.isdisjoint(map(id, concerned)):
            yield delivery_of(start if is_early else route, stop)
        if is_early:
            return


def notices(view: View, noticed: Iterable[Detection], memory: Memory) -> Iterator[Notice]:
    """What the runbooks have noticed, and the errors that Fleet has left behind."""
    for found in noticed:
        yield memory.as_before((found, "notice"), partial(_notice, found))
    with suppress(Unknown):
        if is_newer_than_known(version := view.fleet.version):
            message = (
                f"Fleet {version} is newer than the releases that this fleetmedic knows, so its"
                " bugs and new messages may be missed. Upgrade fleetmedic."
            )
            controller = Target(DEPLOYMENTS, "Deployment", view.fleet.namespace, CONTROLLER)
            yield Notice(redact_fields(controller), message)
    for resource in FLEETS_SOURCES:
        with suppress(Unknown):
            for obj in view.management.find(resource, view.clusters.workspace):
                conditions = items_of(dig(obj, "status", "conditions"))
                for each in (x for x in conditions if is_leftover(obj, x)):
                    message = (
                        f"{each['type']} is {each['status']}, but that error is over."
                        " Fleet does not clear it, and nothing needs to be done."
                    )
                    yield redact_fields(Notice(target_of(obj), message))


def _notice(found: Detection) -> Notice:
    runbook = found.scope.runbook
    with found.scope.view.focus.on(found.scope.obj):
        cause = found.cause() if runbook.only_notices else None
        message = " ".join([*found.evidence(), *([cause.text] if cause else [])])
        return redact_fields(Notice(found.target, message, runbook.id, cause))
