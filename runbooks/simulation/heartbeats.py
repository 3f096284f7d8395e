"""The times that a healthy Fleet keeps moving, so that waiting does not make it look broken."""

from datetime import datetime, timedelta
from functools import reduce
from typing import Any

from kube.objects import Ref
from runbooks.core.clock import format_time, parse_time
from runbooks.simulation.cluster import SimulatedCluster
from runbooks.simulation.overlay import fill, overlay
from runbooks.simulation.patterns import Pattern, field_at, parse_field

_INTERVALS = (
    (Pattern("Cluster", "*", "*"), "status.agent.lastSeen", 900),
    (Pattern("GitRepo", "*", "*"), "status.lastPollingTriggered", 15),
)


class Heartbeats:
    """A time beats on while it is as the installation left it, or was last set to `now`."""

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
