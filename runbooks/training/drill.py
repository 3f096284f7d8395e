"""One attempt at a scenario: the page, the cause, the runbook and the score."""

import secrets
import shlex
from functools import partial

from runbooks import __version__
from runbooks.catalog import Catalog
from runbooks.core.clock import Clock, RealClock
from runbooks.core.errors import UserError
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.simulation import Scenario
from runbooks.training.causes import cause_question
from runbooks.training.coach import Course
from runbooks.training.mistakes import Playground, play_out
from runbooks.training.questions import WORTH, QuizQuestion
from runbooks.triage import triage

# Stands for the runbook in a drill's own record, beside that of the run which it leads to.
DRILL = "drill"
RECOVERY_WORTH = 2


class Drill:
    """`row` is what triage finds at the start, and None on a healthy installation."""

    def __init__(
        self, scenario: Scenario, catalog: Catalog, journal: Journal, clock: Clock, seed: int
    ) -> None:
        check_playable(scenario)
        playground = Playground(scenario, clock, seed)
        self.seed, self.simulation = seed, playground.simulation
        self.scenario = scenario = self.simulation.scenario
        self.session = playground.session(catalog, journal)
        report = triage(self.session.clusters, catalog)
        rows = sorted(report.rows, key=lambda row: row.runbook.id != scenario.name)
        self.row = next(iter(rows), None)
        if not self.row and (scenario.expect.findings or report.unchecked):
            raise UserError(
                f"Triage finds no fault in `{scenario.name}`, but cannot show that it is healthy."
                f" So the drill has no answer. Run `fleetmedic test {scenario.path}`."
            )
        hints = scenario.drill.hints if scenario.drill else []
        self.cause = cause_question(report, self.row, catalog, seed, hints)
        self.course = Course(catalog, seed, partial(play_out, playground, catalog), self.record)
        self._here, self._run, self._finished = report.here, "", False

    @property
    def command(self) -> str:
        """It plays this attempt again."""
        return shlex.join(["fleetmedic", "train", self.scenario.name, "--seed", str(self.seed)])

    @property
    def questions(self) -> list[QuizQuestion]:
        return [self.cause, *self.course.questions]

    @property
    def can_recover(self) -> bool:
        """Some scenarios end at a refusal or an upgrade, whatever the trainee does."""
        runs = self.scenario.expect.runs
        own = (each for each in runs if self.row and each.runbook == self.row.runbook.id)
        return any(each.outcome == e.Outcome.RESOLVED for each in own)

    @property
    def recovered(self) -> bool:
        return any(each.outcome() is e.Outcome.RESOLVED for each in self.course.runs.values())

    @property
    def unreached(self) -> list[str]:
        """They count as missed, or giving up early would score better than trying."""
        return self.course.still_ahead if self.can_recover and not self.recovered else []

    @property
    def score(self) -> e.DrillScored:
        recovery = RECOVERY_WORTH if self.can_recover else 0
        points = sum(each.points for each in self.questions) + (recovery if self.recovered else 0)
        out_of = sum(each.worth for each in self.questions) + recovery
        out_of += WORTH * len(self.unreached)
        return e.DrillScored(self.scenario.name, self.seed, points, out_of)

    def record(self, question: QuizQuestion) -> None:
        assert question.given
        answer, hints = question.answer, len(question.hints)
        self._append(e.Quizzed(question.text, question.given.text, answer.text, answer.why, hints))

    def finish(self) -> None:
        if self._finished:
            return
        self._finished = True
        outcome = e.Outcome.RESOLVED if self.recovered else e.Outcome.UNRESOLVED
        self._append(self.score)
        self._append(e.RunEnded(outcome if self.row else e.Outcome.NOT_PRESENT, next=self.command))

    def _append(self, event: e.Event) -> None:
        """The drill's record begins with its first answer, so opening a drill leaves none."""
        journal, now = self.session.journal, RealClock().now()
        if not self._run:
            run, title, name = secrets.token_hex(4), self.scenario.title, self.scenario.name
            started = e.RunStarted(
                DRILL, title, "", "simulated", self._here, __version__, [], scenario=name
            )
            self._run = journal.append(run, now, started).run
        journal.append(self._run, now, event)


def check_playable(scenario: Scenario) -> None:
    """That no runbook matches does not make a scenario healthy. Its `drill` says that it is."""
    if not scenario.page.strip():
        raise UserError(f"A drill starts from a page. Add `page` to {scenario.path}.")
    if not (scenario.expect.findings or scenario.drill):
        raise UserError(
            f"`{scenario.name}` has no cause to find, and is not a drill."
            " `fleetmedic train` lists the drills."
        )
