"""A trainee's past: written to the audit file of simulated runs, and read from it again."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from runbooks import __version__
from runbooks.core.clock import RealClock
from runbooks.core.model import ClusterInfo
from runbooks.journal import events as e
from runbooks.journal import lines
from runbooks.journal.drills import PASS_PERCENT, Attempt, Exam
from runbooks.journal.file import Journal, login
from runbooks.journal.history import contents

# Stands for the runbook and the scenario in a drill's own record.
DRILL = "drill"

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
    def attempt(self) -> Attempt:
        return Attempt(self.records)

    @property
    def seconds(self) -> int:
        return int((RealClock().now() - self.records[0].time).total_seconds())

    def append(self, *events: e.Event) -> None:
        self.records += [self._journal.append(self.id, RealClock().now(), x) for x in events]


class TrainingRecord:
    """One trainee's attempts, oldest first."""

    def __init__(self, attempts: Iterable[Attempt] = ()) -> None:
        self.attempts = list(attempts)

    @cached_property
    def drills(self) -> list[Attempt]:
        """Those that have a score, in exams too."""
        return [x for x in self.attempts if x.score and x.is_incident]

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
                if record.event.is_drill:
                    runs[record.run] = [record]
            elif record.run in runs:
                runs[record.run].append(record)
    by_login = defaultdict(list)
    for records in runs.values():
        by_login[records[0].login].append(Attempt(records))
    return {login: TrainingRecord(attempts) for login, attempts in by_login.items()}


def own_record(path: Path) -> TrainingRecord:
    return read_records(path).get(login(), TrainingRecord())
