"""A trainee's past: written to the audit file of simulated runs, and read from it again."""

import getpass
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from runbooks import __version__
from runbooks.core.clock import RealClock
from runbooks.core.model import ClusterInfo
from runbooks.journal import events as e
from runbooks.journal import lines
from runbooks.journal.file import Journal
from runbooks.journal.history import contents

T = TypeVar("T")

# Stands for the runbook and the scenario in a drill's own record.
DRILL = "drill"
PASS_PERCENT = 80

_NOWHERE = ClusterInfo("none", "none")


class Recorder:
    """One drill, lesson or review. Its record begins at once, so that leaving it shows."""

    def __init__(self, journal: Journal, began: e.DrillBegan) -> None:
        self._journal, self.id = journal, secrets.token_hex(4)
        self.records: list[e.Record] = []
        title = began.way.capitalize() if began.way in ("lesson", "review", "exam") else "Drill"
        started = e.RunStarted(
            DRILL, title, "", "simulated", _NOWHERE, __version__, [], scenario=DRILL
        )
        self.append(started, began)

    @property
    def attempt(self) -> "Attempt":
        return Attempt(self.records)

    @property
    def seconds(self) -> int:
        return int((RealClock().now() - self.records[0].time).total_seconds())

    def append(self, *events: e.Event) -> None:
        self.records += [self._journal.append(self.id, RealClock().now(), x) for x in events]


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


class TrainingRecord:
    """One trainee's attempts, oldest first."""

    def __init__(self, attempts: Iterable[Attempt] = ()) -> None:
        self.attempts = list(attempts)

    @cached_property
    def drills(self) -> list[Attempt]:
        """Those that have a score, in exams too."""
        return [x for x in self.attempts if x.score and x.began.way not in ("lesson", "review")]

    @property
    def lesson(self) -> Attempt | None:
        return next((x for x in self.attempts if x.score and x.began.way == "lesson"), None)

    @property
    def exams(self) -> list[Exam]:
        by_id, seeds, exams = defaultdict(list), set(), []
        for each in self.attempts:
            if each.began.exam:
                by_id[each.began.exam].append(each)
        for attempts in by_id.values():
            exams.append(Exam(attempts, attempts[0].began.seed in seeds))
            seeds.add(attempts[0].began.seed)
        return exams

    @cached_property
    def known(self) -> dict[str, bool]:
        """Whether the last answer to each question of a runbook or the lesson was right."""
        answers = (each for attempt in self.attempts for each in attempt.events(e.Quizzed))
        return {x.question: x.given == x.answer for x in answers if x.topic == "runbook"}

    def has_passed(self, scenario: str) -> bool:
        """The last attempt decides. One by name does not count, as the name is the answer."""
        own = [x for x in self.drills if x.scenario == scenario and x.began.way != "by-name"]
        return bool(own) and own[-1].percent >= PASS_PERCENT


def read_records(path: Path) -> dict[str, TrainingRecord]:
    """By login. The runs of demos, and of the runbooks in drills, are left out."""
    runs: dict[str, list[e.Record]] = {}
    wanted = (b'"type":"run-started"', b'"type":"drill-', b'"type":"quizzed"')
    for line in contents(path).splitlines():
        if any(each in line for each in wanted) and (record := lines.decode(line)):
            if isinstance(record.event, e.RunStarted):
                if is_drill(record.event):
                    runs[record.run] = [record]
            elif record.run in runs:
                runs[record.run].append(record)
    by_login = defaultdict(list)
    for records in runs.values():
        by_login[records[0].login].append(Attempt(records))
    return {login: TrainingRecord(attempts) for login, attempts in by_login.items()}


def own_record(path: Path) -> TrainingRecord:
    return read_records(path).get(getpass.getuser(), TrainingRecord())


def is_drill(started: e.RunStarted) -> bool:
    return started.runbook == DRILL and not started.steps
