"""A scenario running on any backends: it sets them up, then fires reactions as time passes."""

import heapq
import itertools
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import reduce
from typing import Any

from kube.objects import Object, Ref
from kube.sandbox import Sandbox
from runbooks.core.clock import Clock, format_time, parse_time
from runbooks.core.errors import Problem
from runbooks.simulation.changes import Editor, build_clusters
from runbooks.simulation.cluster import Backend, SimulatedCluster
from runbooks.simulation.loader import Scenario
from runbooks.simulation.model import MANAGEMENT, Trigger
from runbooks.simulation.overlay import fill, overlay
from runbooks.simulation.patterns import Pattern, field_at, parse_field
from runbooks.simulation.reactions import Watcher, rules_of
from runbooks.simulation.renaming import renamed

_MAX_FIRINGS = 1000

_INTERVALS = (
    (Pattern("Cluster", "*", "*"), "status.agent.lastSeen", 900),
    (Pattern("GitRepo", "*", "*"), "status.lastPollingTriggered", 15),
)


class Playback:
    """`backends` is by cluster name, with `management`. Other clusters stay in memory, unseen.

    `misses` collects the entries of fired reactions that matched nothing, for a test to report.
    """

    def __init__(self, scenario: Scenario, clock: Clock, backends: Mapping[str, Backend]) -> None:
        self.misses: list[Problem] = []
        self._clock = clock
        self._lock = threading.RLock()
        self._manual_steps: set[str] = set()
        self._due: list[tuple[datetime, int, Watcher, Any]] = []
        self._order = itertools.count()
        start = clock.now()
        self._clusters = build_clusters(scenario, start)
        self._rules = rules_of(scenario, self._clusters)
        self._heartbeats = _Heartbeats(self._clusters[MANAGEMENT], start)
        for name, backend in backends.items():
            self._clusters[name].move_to(backend)
        for rule in self._rules:
            rule.notice()
            if rule.when == "start":
                self._schedule(rule, start, None, None)

    def tick(self) -> None:
        """Notice what has changed, and fire the reactions that are due."""
        with self._lock:
            now = self._clock.now()
            # What changed since the last tick comes first, as it happened before any firing.
            self._notice(now)
            for firings in itertools.count():
                if not self._due or self._due[0][0] > now:
                    break
                time, _, rule, value = heapq.heappop(self._due)
                if firings == _MAX_FIRINGS:
                    raise rule.origin.error(
                        "this reaction repeats without end. Give it a longer `after`."
                    )
                self._fire(rule, time, value)
                self._notice(time)
            self._heartbeats.beat(now)

    def did_manual(self, step_id: str) -> None:
        with self._lock:
            # An earlier write must be judged without this step, or a wrong order would work.
            self.tick()
            self._manual_steps.add(step_id)
            for rule in self._rules:
                if isinstance(rule.when, Trigger) and rule.when.manual == step_id:
                    self._schedule(rule, self._clock.now(), None, None)
            self.tick()

    def _notice(self, now: datetime) -> None:
        for rule in self._rules:
            for value, obj in rule.notice():
                self._schedule(rule, now, value, obj)

    def _schedule(self, rule: Watcher, now: datetime, value: Any, watched: Object | None) -> None:
        if rule.allows(watched, self._manual_steps):
            time = now + timedelta(seconds=rule.after)
            heapq.heappush(self._due, (time, next(self._order), rule, value))

    def _fire(self, rule: Watcher, now: datetime, value: Any) -> None:
        self._heartbeats.note_firing(now)
        editor = Editor(self._clusters, now, value)
        # A named reaction covers more than every scenario has, so it may miss.
        editor.apply(rule.named)
        for path, problem in editor.apply(rule.own):
            self.misses += rule.origin.at(*path).error(problem).problems


class Simulation(Playback):
    """Call `tick` after each write and while waiting. With a seed, `scenario` is renamed."""

    def __init__(self, scenario: Scenario, clock: Clock, *, seed: int | str | None = None) -> None:
        self.scenario = scenario = scenario if seed is None else renamed(scenario, seed)
        self.clock = clock
        self.sandboxes = {
            name: Sandbox(name, now=clock.now) for name in (MANAGEMENT, *scenario.clusters)
        }
        self.management = self.sandboxes[MANAGEMENT]
        self.downstream = {name: self.sandboxes[name] for name in scenario.contexts}
        self.start = self.sandboxes[scenario.start_on]
        super().__init__(scenario, clock, self.sandboxes)

    def tick(self) -> None:
        # A reaction reads an object and puts it back, which must not undo another thread's write.
        with self._lock, ExitStack() as stack:
            for sandbox in self.sandboxes.values():
                stack.enter_context(sandbox.exclusive())
            super().tick()


class _Heartbeats:
    """The times that a healthy Fleet keeps moving, so that waiting does not make it look broken.

    A time beats on while it is as the installation left it, or was last set to `now`.
    """

    def __init__(self, cluster: SimulatedCluster, start: datetime) -> None:
        self._cluster = cluster
        self._alive: dict[Ref, Any] = {
            ref: fill(field_at(cluster.healthy.get(ref), path), start, str)
            for pattern, path, _ in _INTERVALS
            for ref in cluster.refs(pattern)
        }
        self._firings = {format_time(start)}
        self._due = start

    def note_firing(self, now: datetime) -> None:
        self._firings.add(format_time(now))
        self._due = now

    def beat(self, now: datetime) -> None:
        # Reading every object at each tick would be most of a waiting simulation's work.
        if now < self._due:
            return
        self._due = now + timedelta(seconds=min(interval for *_, interval in _INTERVALS))
        for pattern, path, interval in _INTERVALS:
            for ref, obj in self._cluster.find(pattern).items():
                last = field_at(obj, path)
                alive = isinstance(last, str) and (
                    last == self._alive.get(ref) or last in self._firings
                )
                if alive and (due := parse_time(last) + timedelta(seconds=interval)) > now:
                    self._due = min(self._due, due)
                elif alive:
                    time: Any = format_time(now)
                    self._alive[ref] = time
                    patch = reduce(lambda inner, key: {key: inner}, parse_field(path)[::-1], time)
                    self._cluster.put(overlay(obj, patch))
