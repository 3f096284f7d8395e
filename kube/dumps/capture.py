"""What is known about one cluster, and how far that knowledge reaches."""

from collections import defaultdict
from datetime import datetime
from typing import Literal, NamedTuple

from kube.access import LogLine
from kube.errors import KubeError, NotInstalled
from kube.objects import Object, Ref, ref_in
from kube.selectors import Requirement
from kube.store import Store, selector_of

# How a time of capture is known: from a clock or a person, from a heartbeat inside, or not at all.
TimeBasis = Literal["exact", "estimated", "guess"]


class Coverage(NamedTuple):
    """A list that was captured whole. Empty fields stand for all namespaces and all labels."""

    namespace: str = ""
    labels: str = ""


class LogKey(NamedTuple):
    """Without a container, the lines of all containers. Without a namespace, `pod` has both."""

    namespace: str
    pod: str
    container: str
    previous: bool = False


class ReadKey(NamedTuple):
    """`detail` is a name for `get`, a selector for `list`, and `pod/container` for logs."""

    verb: str
    resource: str = ""
    namespace: str = ""
    detail: str = ""

    @classmethod
    def for_log(cls, key: LogKey) -> "ReadKey":
        verb = "previous-log" if key.previous else "log"
        return cls(verb, "pods", key.namespace, f"{key.pod}/{key.container}")


class Capture:
    def __init__(self, context: str = "", server: str = "") -> None:
        self.context, self.server = context, server
        self.store = Store()
        self.resources: set[str] = set()
        self.scopes: defaultdict[str, set[Coverage]] = defaultdict(set)
        # Resources and namespaces that were listed with a filter that was not recorded.
        self.filtered: set[tuple[str, str]] = set()
        self.selected_secrets: dict[Coverage, list[str]] = {}
        self.logs: dict[LogKey, list[LogLine]] = {}
        self.failures: dict[ReadKey, KubeError] = {}
        # The answers to `username` and `version`.
        self.facts: dict[str, str] = {}
        self.newest: datetime | None = None
        # Only of a snapshot, where `newest` is the time of capture.
        self.time_basis: TimeBasis = "exact"

    def __bool__(self) -> bool:
        return bool(self.resources or self.scopes or self.logs or self.failures or self.facts)

    def put(self, resource: str, obj: Object) -> None:
        """A Secret without `keys` is known to exist, and no more."""
        self.resources.add(resource)
        self.store.put(ref_in(resource, obj), obj)

    def saw(self, moment: datetime | None) -> None:
        if moment and (self.newest is None or moment > self.newest):
            self.newest = moment

    def covers(self, resource: str, namespace: str = "", labels: str = "") -> bool:
        """Whether every object that this list would give is here."""
        asked = selector_of(labels).requirements
        return any(
            scope.namespace in ("", namespace)
            and all(_follows(each, asked) for each in selector_of(scope.labels).requirements)
            for scope in self.scopes.get(resource, ())
        )

    def merge(self, other: "Capture") -> None:
        """Of two copies of an object the later revision stays. An answer beats a failure."""
        self.failures = _unanswered(self, other) | _unanswered(other, self)
        for resource in other.resources:
            for obj in other.store.select(resource):
                held = self.store.get(ref_in(resource, obj))
                if held is None or _rank(obj) >= _rank(held):
                    self.put(resource, obj)
        for resource, scopes in other.scopes.items():
            self.scopes[resource] |= scopes
        self.filtered |= other.filtered
        self.selected_secrets |= other.selected_secrets
        self.logs |= other.logs
        self.facts |= other.facts
        self.context, self.server = self.context or other.context, self.server or other.server
        self.saw(other.newest)


def _follows(needed: Requirement, asked: frozenset[Requirement]) -> bool:
    return needed in asked or any(
        each.key == needed.key
        and not (each.negated or needed.negated)
        and (needed.values is None or (each.values is not None and each.values <= needed.values))
        for each in asked
    )


def _rank(obj: Object) -> tuple[bool, int, str]:
    """Revisions are numbers in practice, and of two numbers the longer is the larger."""
    revision = str(obj["metadata"].get("resourceVersion") or "")
    return "keys" in obj, len(revision), revision


def _unanswered(failed: Capture, other: Capture) -> dict[ReadKey, KubeError]:
    logged = {ReadKey.for_log(key) for key in other.logs}

    def answered(request: ReadKey, error: KubeError) -> bool:
        verb, resource, namespace, detail = request
        if isinstance(error, NotInstalled):
            return resource in other.resources
        if verb == "get":
            return other.store.get(Ref(resource, namespace, detail)) is not None
        if verb == "list":
            held = other.store.select(resource, namespace, detail)
            return bool(held) or other.covers(resource, namespace, detail)
        return request in logged or verb in other.facts

    return {each: error for each, error in failed.failures.items() if not answered(each, error)}
