"""A frontend around another, which teaches and asks before a step shows what it finds or does."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from runbooks.catalog import Catalog
from runbooks.engine import Session
from runbooks.engine.frontend import Answer, Frontend, Progress, Request
from runbooks.format.fixes import Fix
from runbooks.format.runbook import Runbook
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading
from runbooks.report.narration import Line
from runbooks.training.questions import QuizQuestion, question_of


@dataclass(frozen=True)
class Teaching:
    """The text of a step that has no question."""

    text: str


# Returns when the trainee has read it, or has answered with `QuizQuestion.give`, or has left.
Ask = Callable[[QuizQuestion | Teaching], object]


class Course:
    """What a trainee has been through, in a run, its resumes, and the runs it hands over to.

    The questions in `known` were answered rightly on an earlier day, and are not asked again.
    """

    def __init__(
        self,
        catalog: Catalog,
        seed: int,
        play_out: Callable[[RunState, str, Fix], list[Line]] | None = None,
        answered: Callable[[QuizQuestion], None] = lambda question: None,
        known: Collection[str] = (),
    ) -> None:
        self.questions: list[QuizQuestion] = []
        self.runs: dict[str, RunState] = {}
        self._catalog, self._seed = catalog, seed
        self._play_out, self._answered = play_out, answered
        self._covered = set(known)

    def cover(self, state: RunState, step_id: str, ask: Ask) -> None:
        """A shared fix brings the same question to several steps, so each text comes once."""
        step = self._runbook(state).step(step_id)
        text = (step.quiz.question if step.quiz else step.teach).strip()
        if not text or text in self._covered:
            return
        self._covered.add(text)
        if not step.quiz:
            ask(Teaching(text))
            return
        question = question_of(step.quiz, self._seed, step.teach)
        first = state.events(e.StepStarted)[-1].targets[0]
        question.play_out = self._play_out and partial(self._play_out, state, first)
        self.questions.append(question)
        ask(question)
        if question.given:
            self._answered(question)

    def unasked(self, state: RunState) -> dict[str, str]:
        """The questions still to come in this run's runbook, by step."""
        steps = self._runbook(state).steps
        texts = {each.id: each.quiz.question.strip() for each in steps if each.quiz}
        return {step: text for step, text in texts.items() if text not in self._covered}

    def _runbook(self, state: RunState) -> Runbook:
        return self._catalog.working(state.started.runbook).runbook


class Coach:
    """A step's heading and explanation would give its answer away, so they are held back.

    The engine shows a step's readings once it knows that it applies. That is the moment to ask.
    """

    def __init__(self, course: Course, frontend: Frontend, ask: Ask) -> None:
        self._course, self._frontend, self._ask = course, frontend, ask
        self._held: list[tuple[e.Record, RunState]] = []

    def show(self, record: e.Record, state: RunState) -> None:
        self._course.runs[state.id] = state
        opening = bool(self._held) and isinstance(record.event, e.Said | e.Probed)
        self._held.append((record, state))
        if not (opening or isinstance(record.event, e.StepStarted)):
            self._release()

    def show_readings(self, step: str, readings: list[Reading]) -> None:
        if self._held:
            self._course.cover(self._held[0][1], step, self._ask)
            self._release()
        self._frontend.show_readings(step, readings)

    def keep_waiting(self, progress: Progress) -> bool:
        return self._frontend.keep_waiting(progress)

    def interrupted(self) -> bool:
        return self._frontend.interrupted()

    def decide(self, request: Request) -> Answer:
        return self._frontend.decide(request)

    def _release(self) -> None:
        held, self._held = self._held, []
        for record, state in held:
            self._frontend.show(record, state)


def without_writers(session: Session) -> Session:
    """The only kind of session on which a real cluster is taught."""
    return session.without_writers()
