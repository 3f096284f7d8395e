"""Work that has been done on objects, and which of it a change or the time has outdated."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, TypeVar, cast

from kube.objects import Object, Ref
from runbooks.core.paths import values_at
from runbooks.core.trail import MEMBERS, NEVER, Following, Read, Trail, paths_read

T = TypeVar("T")


def touched_by(resource: str, objects: Iterable[Object | None]) -> set[Read]:
    """The reads whose answer holds one of these objects."""
    reads: set[Read] = {(resource, "", None)}
    present = list(filter(None, objects))
    for path in paths_read.get(resource, frozenset()) - {"", MEMBERS}:
        values = (value for each in map(values_at(path), present) for value in each)
        reads.update((resource, path, value) for value in values if isinstance(value, Hashable))
    return reads


class Ledger:
    """For each object, one trail of all the work on it, and the results that are kept."""

    def __init__(self) -> None:
        self._trails: dict[Ref, Trail] = {}
        self._results: dict[Ref, dict[Hashable, Any]] = {}

    def following(self, ref: Ref) -> Following:
        return Following(self._trails.get(ref) or self._trails.setdefault(ref, Trail()))

    def recall(self, ref: Ref, name: Hashable, work: Callable[[], T]) -> T:
        results = self._results.get(ref) or self._results.setdefault(ref, {})
        if name not in results:
            with self.following(ref):
                results[name] = work()
        return cast(T, results[name])

    @property
    def due(self) -> datetime:
        return min((each.due for each in self._trails.values()), default=NEVER)

    def outdate(self, changed: set[Ref], touched: set[Read], now: datetime) -> set[Ref]:
        """Forgets the work on the changed objects, and on those whose trail is touched or due."""
        outdated = changed | {
            ref
            for ref, trail in self._trails.items()
            if trail.due < now or not touched.isdisjoint(trail.reads)
        }
        for ref in outdated:
            self._trails.pop(ref, None)
            self._results.pop(ref, None)
        return outdated
