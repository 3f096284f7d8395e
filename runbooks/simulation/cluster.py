"""One simulated cluster: what a scenario has put there, over any place that stores objects."""

import base64
from collections.abc import Iterable
from typing import Protocol

from kube.access import LogLine
from kube.objects import Object, Ref, ref_of
from runbooks.simulation.model import WrittenLog
from runbooks.simulation.patterns import Pattern

LogKey = tuple[str, str, str, bool]


class Backend(Protocol):
    """A Sandbox is one. The tests have another, over a real API server."""

    unreachable: bool

    def peek(self, ref: Ref) -> Object | None: ...

    def put(self, obj: Object) -> None: ...

    def remove(self, ref: Ref) -> None: ...

    def set_log(
        self, namespace: str, pod: str, container: str, lines: list[LogLine], previous: bool = False
    ) -> None: ...

    def forbid(self, resource: str, verbs: Iterable[str] | None = None) -> None: ...


class SimulatedCluster:
    """Starts as a draft, so that a backend sees only the finished state and no generation moves.

    Runbooks cannot create objects, so this class knows every name without listing.
    """

    def __init__(self, name: str, objects: list[Object], logs: list[WrittenLog]) -> None:
        self.name = name
        self.healthy = {ref_of(obj): obj for obj in objects}
        self.healthy_logs = logs
        self.touched: set[Ref] = set()
        self.forbidden: list[str] = []
        self.unreachable = False
        self.logs: dict[LogKey, list[LogLine]] = {}
        self._written: dict[Ref, Object] = {}
        self._backend: Backend | None = None

    def draft(self) -> "SimulatedCluster":
        """A copy of a draft. They share their objects, which are replaced and never changed."""
        other = SimulatedCluster(self.name, [], self.healthy_logs)
        other.healthy, other.logs, other._written = self.healthy, {**self.logs}, {**self._written}
        return other

    def move_to(self, backend: Backend) -> None:
        self._backend = backend
        # A real server creates nothing in a namespace that is being deleted.
        for obj in sorted(self._written.values(), key=_is_closing_namespace):
            backend.put(obj)
        for (namespace, pod, container, previous), lines in self.logs.items():
            backend.set_log(namespace, pod, container, lines, previous)
        self.restrict([], None)

    def refs(self, pattern: Pattern) -> list[Ref]:
        """The names that match, including objects that a runbook has since deleted."""
        return [ref for ref in self._written if pattern.matches(ref)]

    def find(self, pattern: Pattern) -> dict[Ref, Object]:
        return {ref: obj for ref in self.refs(pattern) if (obj := self.peek(ref))}

    def peek(self, ref: Ref) -> Object | None:
        return self._backend.peek(ref) if self._backend else self._written.get(ref)

    def put(self, obj: Object) -> None:
        ref, obj = ref_of(obj), _as_stored(obj)
        self._written[ref] = obj
        self.touched.add(ref)
        if self._backend:
            self._backend.put(obj)

    def remove(self, ref: Ref) -> None:
        """A namespace takes its contents with it, and a pod its logs."""
        if ref.resource == "namespaces":
            for inside in [each for each in self._written if each.namespace == ref.name]:
                self.remove(inside)
        self.clear_logs(ref)
        self._written.pop(ref, None)
        self.touched.add(ref)
        if self._backend:
            self._backend.remove(ref)

    def clear_logs(self, ref: Ref) -> None:
        for key in [key for key in self.logs if Ref("pods", key[0], key[1]) == ref]:
            self.set_log(key, [])
            del self.logs[key]

    def set_log(self, key: LogKey, lines: list[LogLine]) -> None:
        namespace, pod, container, previous = key
        self.logs[key] = lines
        if self._backend:
            self._backend.set_log(namespace, pod, container, lines, previous)

    def restrict(self, forbid: list[str], unreachable: bool | None) -> None:
        self.forbidden += forbid
        if unreachable is not None:
            self.unreachable = unreachable
        if self._backend:
            self._backend.unreachable = self.unreachable
            for rule in self.forbidden:
                verbs, _, resource = rule.rpartition(" ")
                self._backend.forbid(resource, verbs.split(",") if verbs else None)


def _is_closing_namespace(obj: Object) -> bool:
    return obj["kind"] == "Namespace" and "deletionTimestamp" in obj["metadata"]


def _as_stored(obj: Object) -> Object:
    if obj["kind"] != "Secret" or "stringData" not in obj:
        return obj
    stored = dict(obj)
    texts = stored.pop("stringData").items()
    encoded = {key: base64.b64encode(str(text).encode()).decode() for key, text in texts}
    return stored | {"data": obj.get("data", {}) | encoded}
