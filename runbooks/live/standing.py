"""Where every delivery stands. It has the stages of `trace`, and is cheap to bring up to date."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from kube.objects import Object, Ref, ref_of
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Stage
from runbooks.core.names import BUNDLE_DEPLOYMENTS, BUNDLES, CLUSTERS
from runbooks.core.paths import dig
from runbooks.fleet.deliveries import (
    FLEETS_SOURCES,
    own_starts,
    possible_sources,
    settled_deployments,
    unsettled_routes,
)
from runbooks.fleet.route import Route, State, Stop
from runbooks.fleet.stages import STAGES, locate
from runbooks.probes.focus import Focus
from runbooks.probes.view import View
from runbooks.triage.report import Finding, Verdicts

WORST_FIRST: tuple[State, ...] = ("failed", "unknown", "held", "progressing", "delivered")

# The other two rest on heartbeats, which would outdate every source all the time.
_OWN_STAGES: tuple[Stage, ...] = tuple(x for x in STAGES if x not in ("controllers", "connected"))
_AGENT_UNKNOWN = Stop("connected", "unknown", "Could not check whether the agent is back.")
_RANKS = {state: rank for rank, state in enumerate(WORST_FIRST)}


class Position(NamedTuple):
    """One delivery. Its objects are not redacted, and `stop` is None once it is delivered."""

    source: Object
    bundle: Object | None
    cluster: Object | None
    deployment: Object | None
    stop: Stop | None
    finding: Finding | None = None

    @property
    def state(self) -> State:
        return self.stop.state if self.stop else "delivered"

    @property
    def rank(self) -> int:
        return _RANKS[self.state]

    def route(self, view: View) -> Route:
        return Route(view.management, view.present, *self[:4])


@dataclass(eq=False)
class Standing:
    """`silent` has the stop of each Cluster whose agent does not check in.

    `unread` says which lists could not be read. `stopped` names what was last seen not to run: an
    agent by its cluster's namespace, and controllers by the source that needs them.
    """

    by_source: dict[Ref, list[Position]]
    clusters: list[Object]
    silent: dict[Ref, Stop]
    unread: list[str]
    stopped: set[str | Ref]

    @cached_property
    def counts(self) -> Counter[State]:
        return Counter(each.state for each in self.everything())

    def everything(self) -> Iterator[Position]:
        return (each for positions in self.by_source.values() for each in positions)

    def of(self, ref: Ref) -> list[Position]:
        """The deliveries of a source, Bundle, BundleDeployment or Cluster."""
        return self.by_source.get(ref) or self._by_part.get(ref, [])

    def awaits_heartbeat(self, ref: Ref) -> bool:
        """Whether a check-in of this Cluster, or a poll of this source, may end a stop."""
        stops = (each.stop for each in self.by_source.get(ref, ())[:1])
        return ref in self.silent or any(each and each.stage == "fetched" for each in stops)

    @cached_property
    def has_stopped_controller(self) -> bool:
        return any(isinstance(each, Ref) for each in self.stopped)

    @cached_property
    def _by_part(self) -> dict[Ref, list[Position]]:
        objects, positions = {}, defaultdict(list)
        for each in self.everything():
            for part in filter(None, each[1:4]):
                objects[id(part)] = part
                positions[id(part)].append(each)
        found = defaultdict[Ref, list[Position]](list)
        for key, part in objects.items():
            found[ref_of(part)] += positions[key]
        return found


class _Alike(NamedTuple):
    """Deliveries of one Bundle that stop at the same place. `route` is the first one's."""

    route: Route
    deployments: list[Object]
    stop: Stop | None


def standing_of(
    view: View, verdicts: Verdicts, focus: Focus, stopped_before: Set[str | Ref]
) -> Standing:
    """`focus` keeps the work on each source and Cluster."""
    clusters: list[Object] = []
    # A Bundle can be mapped to the clusters of another workspace.
    for namespace in dict.fromkeys(["", view.clusters.workspace]):
        with suppress(Unknown):
            clusters = clusters or view.management.find(CLUSTERS, namespace)
    silent = {
        ref: stop
        for ref, cluster in zip(map(ref_of, clusters), clusters, strict=True)
        if (stop := focus.recall(ref, "connected", partial(_connection, view, cluster)))
    }
    placer = _Placer(view, clusters, silent, verdicts, stopped_before)
    by_source = {}
    for source in possible_sources(view.management, view.clusters.workspace):
        ref = ref_of(source)
        if groups := focus.recall(ref, "standing", partial(_groups, view, source)):
            by_source[ref] = list(placer.positions(groups))
    return Standing(by_source, clusters, silent, list(_unread(view)), placer.stopped)


def worst(positions: Sequence[Position]) -> Position | None:
    if len(positions) == 1:
        return positions[0]
    return min(positions, key=lambda each: (each.rank, not each.finding), default=None)


def _unread(view: View) -> Iterator[str]:
    for resource in (*FLEETS_SOURCES, BUNDLES, CLUSTERS, BUNDLE_DEPLOYMENTS):
        workspace = "" if resource == BUNDLE_DEPLOYMENTS else view.clusters.workspace
        try:
            view.management.find_all(resource, workspace)
        except Unknown as error:
            yield str(error)


def _connection(view: View, cluster: Object) -> Stop | None:
    """As in `locate`, an agent that cannot be checked hides no later stage."""
    stop = locate(
        Route(view.management, view.present, cluster, cluster=cluster), ["connected"]
    ).stop
    return stop if stop and stop.state != "unknown" else None


def _groups(view: View, source: Object) -> list[_Alike]:
    groups = []
    for start in own_starts(view.management, view.present, source):
        try:
            with odd_fields_as_unknown():
                settled, routes = settled_deployments(start), list(unsettled_routes(start))
        except Unknown as error:
            unknown = Stop("targeted", "unknown", f"Could not check: {error}")
            groups.append(_Alike(start, [], unknown))
            continue
        for route in routes:
            others = settled[1:] if settled and route.deployment is settled[0] else []
            groups.append(_Alike(route, others, locate(route, _OWN_STAGES).stop))
    return groups


class _Placer:
    """Adds what a source's own objects do not show: controllers, agents and findings.

    One that was seen stopped does not recover by becoming unreadable.
    """

    def __init__(
        self,
        view: View,
        clusters: list[Object],
        silent: dict[Ref, Stop],
        verdicts: Verdicts,
        stopped_before: Set[str | Ref],
    ) -> None:
        self._view, self._verdicts, self._stopped_before = view, verdicts, stopped_before
        self._clusters = {_namespace(each): each for each in clusters}
        self._agents = {_namespace(x): stop for x in clusters if (stop := silent.get(ref_of(x)))}
        if not clusters:
            self._agents = {x: _AGENT_UNKNOWN for x in stopped_before if isinstance(x, str)}
        self.stopped: set[str | Ref] = set(self._agents)
        self._in_controllers = next(
            (each for each in verdicts.own.values() if each.stage == "controllers"), None
        )

    def positions(self, groups: list[_Alike]) -> Iterator[Position]:
        source = groups[0].route.source
        controllers = self._controllers(source)
        for route, others, own in groups:
            is_outranked = own and controllers and controllers.state == "unknown"
            stop = own if is_outranked else controllers or own
            yield self._placed(route, route.cluster, route.deployment, stop)
            for each in others:
                cluster = self._clusters.get(namespace := each["metadata"]["namespace"])
                if stop or namespace in self._agents:
                    yield self._placed(route, cluster, each, stop)
                else:
                    yield Position(source, route.bundle, cluster, each, None)

    def _controllers(self, source: Object) -> Stop | None:
        route = Route(self._view.management, self._view.present, source)
        stop, ref = locate(route, ["controllers"]).stop, ref_of(source)
        if stop and (stop.state != "unknown" or ref in self._stopped_before):
            self.stopped.add(ref)
            return stop
        return None

    def _placed(
        self, route: Route, cluster: Object | None, deployment: Object | None, stop: Stop | None
    ) -> Position:
        home = _namespace(cluster) if cluster else dig(deployment, "metadata", "namespace")
        if agent := self._agents.get(home):
            is_earlier = stop and agent.state != "unknown" and agent.position < stop.position
            stop = agent if not stop or stop.state == "unknown" or is_earlier else stop
        position = Position(route.source, route.bundle, cluster, deployment, stop)
        if not stop or stop.state == "unknown" or not (finding := self._finding(position, stop)):
            return position
        # A wait in which a runbook sees a fault, such as a failing pod, has failed too.
        state: State = "held" if stop.state == "held" else "failed"
        return position._replace(stop=stop._replace(state=state), finding=finding)

    def _finding(self, position: Position, stop: Stop) -> Finding | None:
        if stop.stage == "controllers" and self._in_controllers:
            return self._in_controllers
        refs = [ref_of(each) for each in position.route(self._view).objects_at(stop.stage)][::-1]
        if stop.state == "progressing":
            refs = [each for each in refs[:1] if each in self._verdicts.recognised]
        return next(filter(None, map(self._verdicts.own.get, refs)), None)


def _namespace(cluster: Object) -> str:
    """A new Cluster has none yet, and goes by its name."""
    return str(dig(cluster, "status", "namespace") or ref_of(cluster).path)
