"""What a piece of work has read, so that it is only done again when that changes.

Readers and clocks add to the trail that is being followed. Without one, they record nothing.
"""

from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

NEVER = datetime.max.replace(tzinfo=UTC)
NAME, NAMESPACE = "metadata.name", "metadata.namespace"
# In place of a path: only which objects there are, and nothing in them.
MEMBERS = "(members)"

# The objects of a resource that have a value at a field path. Without a path, all of them.
Read = tuple[str, str, Any]

current: ContextVar["Trail | None"] = ContextVar("trail", default=None)
# By resource, the paths of all reads so far. A change is only looked up under these.
paths_read: dict[str, frozenset[str]] = {}


class Trail:
    """At `due`, an age that the work has asked about passes its limit."""

    __slots__ = ("due", "reads")

    def __init__(self) -> None:
        self.reads: set[Read] = set()
        self.due = NEVER

    def add(self, other: "Trail") -> None:
        self.reads |= other.reads
        self.due = min(self.due, other.due)


class Following:
    """Inside `with`, this trail is the current one. A generator would cost three times as much."""

    __slots__ = ("_token", "_trail")

    def __init__(self, trail: Trail | None) -> None:
        self._trail = trail

    def __enter__(self) -> None:
        self._token = current.set(self._trail)

    def __exit__(self, *_: object) -> None:
        current.reset(self._token)


def note_due(moment: datetime) -> None:
    if trail := current.get():
        trail.due = min(trail.due, moment)


def note_read(resource: str, path: str = "", value: Any = None) -> None:
    if trail := current.get():
        if path not in (known := paths_read.get(resource, frozenset())):
            paths_read[resource] = known | {path}
        trail.reads.add((resource, path, value))
