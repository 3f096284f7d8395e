"""What the events say about one drill, and about the drills of one exam."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from runbooks.journal import events as e

T = TypeVar("T")

PASS_PERCENT = 80


@dataclass(frozen=True)
class Attempt:
    """The records of one drill, lesson or review."""

    records: Sequence[e.Record]

    @property
    def id(self) -> str:
        return self.records[0].run

    @property
    def time(self) -> datetime:
        return self.records[0].time

    @cached_property
    def began(self) -> e.DrillBegan:
        """Releases that did not record this showed the name of nearly every drill."""
        return next(iter(self.events(e.DrillBegan)), e.DrillBegan("by-name", 0))

    @cached_property
    def score(self) -> e.DrillScored | None:
        """None if it was left before its end."""
        return next(iter(self.events(e.DrillScored)), None)

    @property
    def is_incident(self) -> bool:
        return self.began.way not in ("lesson", "review")

    @property
    def scenario(self) -> str:
        return self.score.scenario if self.score else ""

    @property
    def percent(self) -> int:
        return 100 * self.score.points // max(self.score.out_of, 1) if self.score else 0

    def events(self, kind: type[T]) -> list[T]:
        return [each.event for each in self.records if isinstance(each.event, kind)]


@dataclass(frozen=True)
class Exam:
    """A repeat has the seed of an earlier one, and so the same incidents. It is not graded."""

    attempts: Sequence[Attempt]
    is_repeat: bool = False

    @property
    def began(self) -> e.DrillBegan:
        return self.attempts[0].began

    @property
    def scores(self) -> list[e.DrillScored]:
        return [each.score for each in self.attempts if each.score]

    @property
    def percent(self) -> int:
        """Each incident counts the same. One that was left, or never reached, counts as 0."""
        return sum(each.percent for each in self.attempts) // max(self.began.of, 1)

    @property
    def result(self) -> str:
        if self.is_repeat:
            return "repeat, not graded"
        if len(self.scores) < self.began.of:
            return "abandoned"
        return "passed" if self.percent >= PASS_PERCENT else "failed"
