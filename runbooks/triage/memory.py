"""What one triage leaves for the next, so that only what a change touches is judged again."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, TypeVar, cast

from kube.objects import Object, Ref, ref_of
from runbooks.core.errors import Unknown
from runbooks.core.ledger import Ledger, touched_by
from runbooks.core.trail import Read
from runbooks.probes.detection import Detection, is_missing
from runbooks.probes.focus import Focus

T = TypeVar("T")


class Memory:
    """A new one knows nothing, and has everything judged.

    `targets` holds the work on each target, and `sources` that on each source's deliveries.
    It `is_spoiled` once something has changed that every verdict may rest on. A triage that has
    no next one notes nothing.
    """

    def __init__(self, user: str, *, is_kept: bool = True) -> None:
        self.user, self.is_kept, self.is_spoiled = user, is_kept, False
        self.targets, self.sources = Ledger(), Ledger()
        self.focus = Focus(self.targets if is_kept else None)
        self.of_sources = Focus(self.sources if is_kept else None)
        # A runbook that has crashed has left some targets out, and is not trusted again.
        self.crashes: dict[str, Unknown] = {}
        self._premises: dict[Hashable, object] = {}
        self._detections: dict[Hashable, dict[Ref, Detection]] = {}
        self._covered: dict[Ref, Object] = {}
        self._earlier: dict[Hashable, Any] = {}
        self._latest: dict[Hashable, Any] = {}

    @property
    def due(self) -> datetime:
        """When the next rule that depends on time may change its verdict."""
        return min(self.targets.due, self.sources.due)

    def move_on(self, changed: set[Ref], touched: set[Read], now: datetime) -> None:
        self.focus = Focus(self.targets, self.targets.outdate(changed, touched, now))
        self.sources.outdate(changed, touched, now)
        self._earlier, self._latest = self._latest, {}

    def assume(self, name: Hashable, value: object) -> None:
        self.is_spoiled |= self._premises.setdefault(name, value) != value

    def completed(self, name: Hashable, new: dict[Ref, Detection]) -> dict[Ref, Detection]:
        """The new detections, and the earlier ones that still hold."""
        outdated = self.focus.outdated or set()
        self._detections[name] = new | {
            ref: each
            for ref, each in self._detections.get(name, {}).items()
            # What is missing is looked for each time.
            if not (ref in outdated or ref in new or is_missing(each.scope.obj or {}))
        }
        return dict(self._detections[name])

    def cover(self, objects: Iterable[Object], now: datetime) -> None:
        """A delivery is not listed as in progress while one of its objects has a finding."""
        covered = {ref_of(each): each for each in objects}
        both, flipped = self._covered | covered, self._covered.keys() ^ covered.keys()
        touched = (touched_by(ref.resource, [both[ref]]) for ref in flipped)
        if flipped and self.focus.outdated is not None:
            self.sources.outdate(flipped, set[Read]().union(*touched), now)
        self._covered = covered

    def as_before(self, key: Hashable, work: Callable[[], T]) -> T:
        """For what follows from its key alone. It is kept for as long as each triage asks."""
        if key not in self._latest:
            self._latest[key] = self._earlier[key] if key in self._earlier else work()
        return cast(T, self._latest[key])
