"""What has changed lately, from what the cluster records, what was seen, and our own writes."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kube.access import Place, Watchable
from kube.errors import KubeError
from kube.managed_fields import owned_fields
from kube.objects import Object, Ref, place_of, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.clock import format_time, parse_time
from runbooks.core.errors import Unknown, UserError, odd_fields_as_unknown
from runbooks.core.model import Target
from runbooks.core.paths import dig, items_of
from runbooks.core.status import current_condition, time_of_event
from runbooks.core.wording import listing
from runbooks.fleet.controllers import controllers_in
from runbooks.fleet.deliveries import FLEETS_SOURCES
from runbooks.journal.history import load_incident
from runbooks.live.mirrors import unmirrored
from runbooks.live.picture import Picture
from runbooks.live.witness import CREATED, EDITED, Happening, Kind, commit_text
from runbooks.probes.detection import target_of
from runbooks.probes.view import View

WINDOW = timedelta(hours=1)
# A change that was both seen and recorded has two times, which differ by no more than this.
SAME_CHANGE = timedelta(seconds=10)

# They write all the time, and say nothing about what a person or another tool did.
_FLEETS_OWN = ("fleet", "fleetagent", "fleetcontroller", "kube-controller-manager")


class Recent(NamedTuple):
    """The newest first. `unread` says what is missing."""

    happenings: list[Happening]
    unread: list[str]


class Timeline:
    """It keeps the managedFields of each kind until one of its objects is edited."""

    def __init__(self, audit_file: Path, runs: Container[str] | None = None) -> None:
        """With `runs`, the writes of other runs are left out."""
        self._audit_file, self._runs = audit_file, runs
        self._managed: dict[str, tuple[object, dict[Place, list[Object]]]] = {}

    def recent(self, view: View, picture: Picture) -> Recent:
        look, found, unread = _Look(view), list[Happening](), []
        parts: dict[str, Callable[[], Iterator[Happening]]] = {
            "commits and warnings": look.events,
            "new objects": look.creations,
            "agents": partial(look.agents, picture),
            "restarts": look.restarts,
            "our own writes": partial(self._own_writes, picture, look.start),
            "edits": partial(self._edits, look),
        }
        for what, read in parts.items():
            try:
                with odd_fields_as_unknown():
                    found += read()
            except (Unknown, KubeError, UserError) as error:
                unread.append(f"Could not read all {what}: {error}")
        found = [*_joined(found, picture), *_of_findings(picture)]
        recent = (each for each in found if each.time >= look.start)
        return Recent(sorted(recent, key=lambda each: each.time, reverse=True), unread)

    def _own_writes(self, picture: Picture, start: datetime) -> Iterator[Happening]:
        for run in load_incident(self._audit_file, since=start):
            is_here = run.started.cluster.uid == picture.report.here.uid
            is_here &= self._runs is None or run.id in self._runs
            for write in run.writes.values() if is_here else ():
                if write.outcome in ("applied", "unknown"):
                    did = "undid a change of" if write.intent.undoes else "ran"
                    doubt = " Its result is not known." * (write.outcome == "unknown")
                    text = f"fleetmedic {did} {run.started.runbook} (run {run.id}).{doubt}"
                    yield Happening(write.time, "our write", write.intent.change.object, text)

    def _edits(self, look: "_Look") -> Iterator[Happening]:
        reader = look.view.management
        lists = [(each, look.workspace, reader.find(each, look.workspace)) for each in EDITED]
        lists.append(("deployments.apps", look.view.fleet.namespace, controllers_in(reader)))
        for resource, namespace, objects in lists:
            managed = self._managed_fields(look.view, resource, namespace, objects)
            for obj in objects:
                created = dig(obj, "metadata", "creationTimestamp")
                for entry in managed.get(place_of(obj), ()):
                    is_own = entry.get("manager") in _FLEETS_OWN or entry.get("time") == created
                    if not is_own and entry.get("subresource") != "status":
                        yield from look.at(
                            entry.get("time"), "edit", obj, partial(edit_text, entry)
                        )

    def _managed_fields(
        self, view: View, resource: str, namespace: str, objects: list[Object]
    ) -> dict[Place, list[Object]]:
        state = [(place_of(x), x.get("spec"), labels_of(x)) for x in objects]
        if objects and self._managed.get(resource, (None,))[0] != state:
            reader = unmirrored(view.management.uncached)
            if isinstance(reader, Watchable):
                managed = reader.all_managed_fields(resource, namespace)
            else:
                managed = {place_of(each): reader.managed_fields(ref_of(each)) for each in objects}
            self._managed[resource] = state, managed
        return self._managed[resource][1] if objects else {}


def edit_text(entry: Object) -> str:
    """The server keeps one time for all the fields of a manager, so any of them may be the one."""
    ((manager, paths),) = owned_fields([entry]).items()
    fields = sorted(paths, key=lambda each: (each.startswith("metadata."), each))
    return f"Written by {manager}, which owns {listing(fields, 3)}."


class _Look:
    def __init__(self, view: View) -> None:
        self.view, self.workspace = view, view.clusters.workspace
        self.start = view.moment - WINDOW
        self._day_before = format_time(self.start - timedelta(days=1))

    def at(
        self, time: object, kind: Kind, obj: Object, text: str | Callable[[], str]
    ) -> Iterator[Happening]:
        with suppress(TypeError, ValueError):
            # Most are far too old to be worth parsing.
            if (
                str(time or "") >= self._day_before
                and (moment := parse_time(str(time))) >= self.start
            ):
                subject = target_of(obj, self.view.management)
                yield Happening(moment, kind, subject, text if isinstance(text, str) else text())

    def events(self) -> Iterator[Happening]:
        reader = self.view.management
        found = (x for each in FLEETS_SOURCES for x in reader.find(each, self.workspace))
        sources = {(each["kind"], *place_of(each)): each for each in found}
        for namespace in sorted({namespace for _, namespace, _ in sources}):
            for event in reader.find("events", namespace):
                about = event.get("involvedObject") or {}
                obj = sources.get((about.get("kind"), namespace, str(about.get("name"))))
                if obj and event.get("reason") == "GotNewCommit":
                    time = event.get("firstTimestamp") or time_of_event(event)
                    yield from self.at(time, "commit", obj, commit_text(event.get("message")))
                elif obj and event.get("type") == "Warning":
                    text = f"{event.get('reason')}: {event.get('message')}"
                    yield from self.at(time_of_event(event), "warning", obj, text)

    def creations(self) -> Iterator[Happening]:
        for resource in CREATED:
            is_elsewhere = resource == names.BUNDLE_DEPLOYMENTS
            for obj in self.view.management.find(resource, "" if is_elsewhere else self.workspace):
                if not is_elsewhere or self._is_in_workspace(obj):
                    created = obj["metadata"].get("creationTimestamp")
                    yield from self.at(created, "created", obj, "Created.")

    def agents(self, picture: Picture) -> Iterator[Happening]:
        for cluster in self.view.management.find(names.CLUSTERS, self.workspace):
            seen = dig(cluster, "status", "agent", "lastSeen")
            if ref_of(cluster) in picture.standing.silent:
                yield from self.at(seen, "agent", cluster, "The agent has not checked in since.")
        for cluster in self.view.management.find(names.RANCHER_CLUSTERS):
            condition = current_condition(cluster, "Connected") or {}
            state = "is up" if condition.get("status") == "True" else "is down"
            time = condition.get("lastUpdateTime")
            yield from self.at(time, "agent", cluster, f"Rancher's tunnel {state}.")

    def restarts(self) -> Iterator[Happening]:
        namespaces = (self.view.fleet.namespace, names.LOCAL_AGENT_NAMESPACE)
        for pod in (x for each in namespaces for x in self.view.management.find("pods", each)):
            if "job-name" not in labels_of(pod):
                created = dig(pod, "metadata", "creationTimestamp")
                yield from self.at(created, "restart", pod, "Started.")
            for status in items_of(dig(pod, "status", "containerStatuses")):
                ended = dig(status, "lastState", "terminated") or {}
                text = f"The container {status.get('name')} ended: {ended.get('reason')}."
                yield from self.at(ended.get("finishedAt"), "restart", pod, text)

    def _is_in_workspace(self, deployment: Object) -> bool:
        return self.workspace in ("", labels_of(deployment).get(names.BUNDLE_NAMESPACE_LABEL))


def _joined(recorded: list[Happening], picture: Picture) -> Iterator[Happening]:
    """An edit that was seen tells which field changed, and its record tells by whom."""
    by_subject: dict[tuple[Kind, Ref], list[Happening]] = {}
    for each in recorded:
        by_subject.setdefault((each.kind, each.subject.ref), []).append(each)
    for seen in picture.witnessed:
        others = by_subject.get((seen.kind, seen.subject.ref), [])
        same = [each for each in others if abs(each.time - seen.time) <= SAME_CHANGE]
        if same and seen.kind == "edit":
            others.remove(same[0])
            yield seen._replace(text=f"{seen.text} {same[0].text.partition(',')[0]}.")
        elif not any(each.text == seen.text for each in same):
            yield seen
    yield from (each for group in by_subject.values() for each in group)


def _of_findings(picture: Picture) -> Iterator[Happening]:
    def happening(time: datetime, target: Target, text: str) -> Happening:
        return Happening(time, "finding", target, text)

    for finding in (*picture.report.findings, *(each.finding for each in picture.former)):
        with suppress(ValueError):
            start = parse_time(picture.start_of(finding))
            yield happening(start, finding.target, f"{finding.runbook.id} began.")
    for each in picture.former:
        if each.is_gone:
            yield happening(each.time, each.finding.target, f"{each.finding.runbook.id} is gone.")
