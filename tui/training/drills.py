"""The curriculum, with how far the trainee has come. No row names an incident."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from runbooks.core.wording import count
from runbooks.journal import events as e
from runbooks.journal.drills import PASS_PERCENT, Attempt
from runbooks.journal.file import Journal
from runbooks.report.narration import Line
from runbooks.training.curriculum import EXAM, Curriculum, Unit
from runbooks.training.questions import QuizQuestion, new_seed
from runbooks.training.record import TrainingRecord, own_record
from runbooks.training.review import Study, missed_questions
from runbooks.training.roster import Incident
from tui.dialogs import Confirm
from tui.keys import key
from tui.screens.listing import Listing
from tui.training.lesson import LessonScreen
from tui.training.play import Play
from tui.training.question import QuestionScreen
from tui.training.recording import recorded
from tui.training.sessions import DrillSessions
from tui.widgets.table import Item

Exercise = Incident | Unit | Literal["lesson", "review", "mystery", "exam"]

SHOWN_ATTEMPTS = 3

_EXAM = (
    f"You get {len(EXAM)} incidents, with no hints and no answers before the end. You pass with"
    f" {PASS_PERCENT}%. If you leave, the rest counts as 0. Plan for half an hour."
)
_EXPLAINED = {
    "lesson": "Learn how a commit becomes a workload, how an agent registers, and what is safe.",
    "review": "A question that you have missed comes back here until you get it right.",
    "mystery": "You get any incident. In one of five, nothing is broken.",
    "exam": _EXAM,
}


class DrillsScreen(Listing):
    """`first` is started at once. Without a `seed`, each attempt gets a new one."""

    ABOUT = (
        "A drill gives you an alert and the console, on simulated clusters. You find the fault,"
        " and then run its runbook. No kubeconfig is read, and no real cluster is used. The arrow"
        " shows what to do next."
    )
    COLUMNS = ("TRAINING", "DONE", "ABOUT")
    BINDINGS = [key("enter", "open", "start", "Start this, or its next drill")]

    def __init__(
        self, sessions: DrillSessions, seed: int | None, first: Exercise | None = None
    ) -> None:
        super().__init__("Training")
        self._sessions, self._seed, self._first = sessions, seed, first
        self._curriculum: Curriculum | None = None
        self._record = TrainingRecord()
        self._missed: list[QuizQuestion] = []
        self.play: Play | None = None

    def on_mount(self) -> None:
        self.caption("Loading…")

    def on_screen_resume(self) -> None:
        self.in_background("load", self._load, self._show)

    def describe(self, item: Item | None) -> None:
        if not item:
            self.show_detail("", [Line("quiet", "No row matches.")] if self.all_items else [])
        elif isinstance(unit := item.value, Unit):
            text = f"You get a drill that you have not passed, unnamed. It takes {PASS_PERCENT}%."
            names = {each.name for each in unit.incidents}
            past = [each for each in self._record.drills if each.scenario in names]
            lines = map(_attempt_line, past[::-1][:SHOWN_ATTEMPTS])
            self.show_detail(unit.name, [Line("text", text), *lines])
        else:
            self.show_detail(item.value, [Line("text", _EXPLAINED[item.value])])

    def action_open(self) -> None:
        if self.table.current and self.is_active:
            self._start(self.table.current.value)

    def _load(self) -> tuple[Curriculum, TrainingRecord, list[QuizQuestion]]:
        catalog, record = self._sessions.settings.catalog, own_record(self._sessions.journal_path)
        missed = missed_questions(record, catalog, self._new_seed())
        return self._curriculum or Curriculum(catalog), record, missed

    def _show(self, loaded: tuple[Curriculum, TrainingRecord, list[QuizQuestion]]) -> None:
        if self.play and not self.play.is_over:
            # Between the incidents of an exam, the list would show how the last one went.
            return
        is_first = not self._curriculum
        self._curriculum, self._record, self._missed = loaded
        rows = list(self._rows(loaded[0]))
        upcoming = next((n for n, (*_, is_open) in enumerate(rows) if is_open), len(rows) - 1)
        self.all_items = [
            Item(name, (f"{'→' if n == upcoming else ' '} {name}", done, about), value)
            for n, (value, name, done, about, _) in enumerate(rows)
        ]
        units = loaded[0].units
        passed = sum(each.passed(self._record) for each in units)
        self.caption(f"{count(sum(len(x.incidents) for x in units), 'drill')}, {passed} passed")
        self.fill()
        if is_first:
            self.table.action_move(upcoming)
        if first := self._first:
            self._first = None
            self._start(first)

    def _rows(self, curriculum: Curriculum) -> Iterator[tuple[Exercise, str, str, str, bool]]:
        """Each with its name, its state, what it is about, and whether it is still to be done."""
        record = self._record
        done = "✓" if record.lesson else "-"
        yield "lesson", "lesson", done, "How Fleet works, in five minutes", not record.lesson
        if self._missed:
            yield (
                "review",
                "review",
                "-",
                f"{count(self._missed, 'question')} that you missed",
                True,
            )
        for unit in curriculum.units:
            passed, total = unit.passed(record), len(unit.incidents)
            done = f"{passed} of {total}" + " ✓" * (passed == total)
            yield unit, unit.name, done, unit.about, passed < total
        yield "mystery", "mystery", "", "Any incident, or none", False
        graded = [each for each in record.exams if not each.is_repeat]
        done = f"{graded[-1].percent}%" if graded else "-"
        yield "exam", "exam", done, f"{len(EXAM)} unnamed incidents, graded", True

    def _new_seed(self) -> int:
        return new_seed() if self._seed is None else self._seed

    def _start(self, exercise: Exercise) -> None:
        if not (curriculum := self._curriculum) or (self.play and not self.play.is_over):
            return
        seed = self._new_seed()
        if isinstance(exercise, Incident):
            self._play([exercise], "by-name", seed)
        elif isinstance(exercise, Unit):
            way: e.DrillWay = "by-stage" if exercise.stage else "unnamed"
            self._play([exercise.next(self._record, seed)], way, seed)
        elif exercise == "mystery":
            self._play([curriculum.mystery(seed)], "unnamed", seed)
        elif exercise == "exam":
            begin = partial(self._play, curriculum.exam(seed), "exam", seed)
            confirm = Confirm("Start the exam?", [Line("text", _EXAM)], yes="Yes, start it")
            self.app.push_screen(confirm, lambda typed: None if typed is None else begin())
        else:
            title = "How Fleet works" if exercise == "lesson" else "Missed questions"
            study = Study(Journal(self._sessions.journal_path), e.DrillBegan(exercise, seed), title)
            if exercise == "lesson":
                self.app.push_screen(LessonScreen(seed, study))
            else:
                self._review(study, self._missed, 1)

    def _play(self, incidents: Sequence[Incident], way: e.DrillWay, seed: int) -> None:
        self.play = Play(self, self._sessions, incidents, way, seed)
        self.play.begin()

    def _review(self, study: Study, questions: list[QuizQuestion], number: int) -> None:
        def closed(is_answered: object) -> None:
            if is_answered:
                recorded(self.app, partial(study.note, questions[number - 1]))
            if is_answered and number < len(questions):
                self.call_later(self._review, study, questions, number + 1)
            else:
                recorded(self.app, study.finish)
                self.on_screen_resume()

        title = f"Review: question {number} of {len(questions)}"
        self.app.push_screen(QuestionScreen(title, questions[number - 1], self.app.header), closed)


def _attempt_line(attempt: Attempt) -> Line:
    return Line("quiet", f"{attempt.time:%F %H:%M} UTC  {attempt.percent:>3}%  {attempt.scenario}")
