"""Follows one source, Bundle or Cluster: where each of its deliveries stands, and why."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from msgspec import Struct

from kube.objects import Object, ref_of
from runbooks.catalog import Catalog
from runbooks.core.errors import Unknown, UserError, odd_fields_as_unknown
from runbooks.core.model import ClusterInfo, Stage, Target
from runbooks.core.paths import dig
from runbooks.core.redaction import redact_fields
from runbooks.core.wording import first_few, listing
from runbooks.fleet import stages
from runbooks.fleet.deliveries import routes_of
from runbooks.fleet.lookup import find_cluster, find_named
from runbooks.fleet.progress import commit_of
from runbooks.fleet.route import Route, Stop
from runbooks.fleet.stages import STAGES
from runbooks.probes import detection
from runbooks.probes.clusters import ClusterSet, locate
from runbooks.probes.rancher_proxy import reach
from runbooks.probes.view import View
from runbooks.triage.advice import Advisor
from runbooks.triage.deliveries import Delivery, delivery_of

MIN_PAUSE, MAX_PAUSE = 2.0, 10.0
# Fleet clears the error of a failed job a moment after it has started the next one.
FINAL_SECONDS = 15
_ON_THE_CLUSTER = ("connected", "applied", "ready", "in-sync")


class UncheckedStage(Struct, frozen=True):
    stage: Stage
    reason: str


@dataclass(frozen=True)
class TraceRequest:
    name: str
    cluster: str = ""
    commit: str = ""
    wait: float = 0


@dataclass(frozen=True)
class Trace:
    """`notes` name the settings that keep new commits from arriving, and reads through Rancher."""

    here: ClusterInfo
    time: datetime
    subject: Target
    deliveries: list[Delivery]
    unchecked: list[UncheckedStage]
    notes: list[str]
    is_whole: bool

    @property
    def exit_code(self) -> int:
        states = {each.state for each in self.deliveries}
        if states - {"delivered", "unknown"}:
            return 1
        return 0 if states == {"delivered"} and self.is_whole else 3


def trace(
    clusters: ClusterSet,
    catalog: Catalog,
    request: TraceRequest,
    progress: Callable[[list[Delivery]], None] = lambda _: None,
) -> Trace:
    """Raises UserError. With `wait`, it looks again for as long as waiting can help."""
    clock, here = clusters.clock, locate(clusters)
    if request.wait and clusters.management.endpoint.is_dump:
        raise UserError("A dump does not change, so there is nothing to wait for. Remove --wait.")
    began = last_hope = clock.now()
    look, lost = _Look(clusters, request), None
    while (waited := (clock.now() - began).total_seconds()) < request.wait and look.stops:
        if not any(stop.is_final for stop in look.stops):
            last_hope = clock.now()
        elif (clock.now() - last_hope).total_seconds() >= FINAL_SECONDS:
            break
        progress(look.deliveries())
        clock.sleep(min(MIN_PAUSE + waited / 20, MAX_PAUSE, request.wait - waited))
        try:
            look, lost = _Look(clusters, request, look), None
        except Unreadable as error:
            # The connection may drop for a moment.
            lost = error
    if lost:
        raise lost
    reach(
        look.view, (x.cluster for x, stop in look.found if stop and stop.stage in _ON_THE_CLUSTER)
    )
    notes = list(
        dict.fromkeys(note for route, _ in look.found if (note := source_note(route.source)))
    )
    unchecked = [UncheckedStage(*each) for each in look.unchecked]
    subject, deliveries = detection.target_of(look.subject), look.deliveries(catalog)
    notes += _ways_through_rancher(look)
    unchecked, notes = redact_fields((unchecked, notes))
    return Trace(here, look.view.moment, subject, deliveries, unchecked, notes, look.is_whole)


class Unreadable(UserError):
    """What was named could not be looked up."""


class _Look:
    """The deliveries at one moment."""

    subject: Object
    _has_arrived: bool

    def __init__(
        self, clusters: ClusterSet, request: TraceRequest, earlier: "_Look | None" = None
    ) -> None:
        self.view, self._commit = View(clusters, clusters.read(cached=True)), request.commit.lower()
        self.unchecked: dict[tuple[Stage, str], None] = {}
        self.is_whole, reader = True, self.view.management
        try:
            name = detection.target_of(earlier.subject).key if earlier else request.name
            self.subject = find_named(reader, name, clusters.workspace)
            with odd_fields_as_unknown():
                routes = list(self._routes(request.cluster))
        except Unknown as error:
            raise Unreadable(f"Could not check {request.name}: {error}.") from None
        self._has_arrived = bool(earlier and earlier._has_arrived)
        if self._commit:
            routes = self._with_commits(routes)
        self.found = [(route, self._locate(route)) for route in routes]
        self.stops = [stop for _, stop in self.found if stop]

    def deliveries(self, catalog: Catalog | None = None) -> list[Delivery]:
        """With the `catalog`, each that has stopped names its runbook."""
        advisor = catalog and Advisor(self.view, catalog, len(self.stops))
        deliveries = []
        for route, stop in self.found:
            delivery = delivery_of(
                route, stop or Stop("in-sync", "delivered", source_note(route.source))
            )
            if advisor and stop and stop.state != "unknown":
                delivery = advisor.advised(delivery, route, stop)
            deliveries.append(delivery)
        return deliveries

    def _routes(self, cluster_name: str) -> Iterator[Route]:
        reader, present, subject = self.view.management, self.view.present, self.subject
        if subject["kind"] == "Cluster":
            if cluster_name:
                raise UserError(f"{ref_of(subject).path} is a Cluster already. Remove --cluster.")
            try:
                yield from routes_of(reader, present, subject)
            except Unknown as error:
                self.unchecked["targeted", str(error)], self.is_whole = None, False
            return
        routes = list(routes_of(reader, present, subject))
        if not cluster_name:
            yield from routes
            return
        cluster = find_cluster(reader, cluster_name, ref_of(subject).namespace)
        there = [
            each for each in routes if each.cluster and ref_of(each.cluster) == ref_of(cluster)
        ]
        # If nothing goes there, each Bundle says why.
        others = {
            id(each.bundle): replace(each, cluster=cluster, deployment=None) for each in routes
        }
        yield from there or others.values()

    def _with_commits(self, routes: list[Route]) -> list[Route]:
        """A Cluster has many sources, of which the commit is in one at most."""
        routes = [each for each in routes if each.source["kind"] == "GitRepo"]
        if not routes:
            raise UserError(
                f"No GitRepo was found for {ref_of(self.subject).path}, so there is no commit to"
                " follow. Name a GitRepo, or remove --commit."
            )
        if self.subject["kind"] == "Cluster":
            routes = [x for x in routes if self._is_wanted(x) or self._is_built(x)] or routes
        self._has_arrived |= any(map(self._is_wanted, routes))
        return routes

    def _is_wanted(self, route: Route) -> bool:
        return str(dig(route.source, "status", "commit")).startswith(self._commit)

    def _is_built(self, route: Route) -> bool:
        return commit_of(route.bundle).startswith(self._commit)

    def _locate(self, route: Route) -> Stop | None:
        checked: list[Stage] = list(STAGES)
        is_other = bool(self._commit) and not self._is_wanted(route)
        if is_other and self._is_built(route):
            # A newer commit does not build, and this one is still what the Bundle has.
            checked = [each for each in checked if each not in ("fetched", "built")]
        elif is_other:
            checked = ["controllers", "fetched"]
        stop, unchecked = stages.locate(route, checked)
        self.unchecked |= dict.fromkeys(unchecked.items())
        if checked[-1] == "fetched" and (not stop or stop.state == "unknown"):
            return self._not_seen(route.source)
        return stop

    def _not_seen(self, gitrepo: Object) -> Stop:
        newest = str(dig(gitrepo, "status", "commit"))[:8]
        if self._has_arrived:
            message = f"Commit {newest} has replaced {self._commit[:8]}. Trace that one."
            return Stop("fetched", "held", message, is_final=True)
        message = f"Fleet has not seen commit {self._commit[:8]}. It is at {newest}."
        if note := source_note(gitrepo):
            # The commit may still come through another GitRepo of a Cluster.
            is_pinned = bool(dig(gitrepo, "spec", "revision")) and self.subject["kind"] != "Cluster"
            return Stop("fetched", "held", f"{message} {note}", is_final=is_pinned)
        branch = dig(gitrepo, "spec", "branch") or "master"
        hint = f"The commit may be older than that, or not on the branch {branch}."
        return Stop("fetched", "progressing", f"{message} {hint}")


def _ways_through_rancher(look: _Look) -> Iterator[str]:
    clusters = dict.fromkeys(ref_of(route.cluster) for route, _ in look.found if route.cluster)
    tried = {x: way for x in clusters if (way := look.view.clusters.reached.get(x))}
    if read := [ref.path for ref, way in tried.items() if not isinstance(way, Unknown)]:
        yield f"Read through Rancher: {listing(read)}."
    failures = (f"There is {way}." for way in tried.values() if isinstance(way, Unknown))
    yield from first_few(failures, 3, "such cluster")


def source_note(source: Object) -> str:
    """The setting that keeps new commits from arriving, if there is one."""
    if source["kind"] != "GitRepo":
        return ""
    if revision := dig(source, "spec", "revision"):
        note = f"spec.revision pins {revision}, so new commits on the branch are not fetched."
        mixed = " As spec.branch is set too, what runs is that branch as the last job found it."
        return note + mixed * bool(dig(source, "spec", "branch"))
    if dig(source, "spec", "disablePolling"):
        return "spec.disablePolling is set, so only a webhook or a forced sync fetches a commit."
    return ""
