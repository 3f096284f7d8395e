"""Questions outside a drill: those of the lesson, and those that were missed and come back."""

from runbooks.catalog import Catalog
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.training.lesson import first_lesson
from runbooks.training.questions import QuizQuestion, question_of
from runbooks.training.record import Recorder, TrainingRecord


def missed_questions(record: TrainingRecord, catalog: Catalog, seed: int) -> list[QuizQuestion]:
    """Those whose last answer was wrong, and that the library or the lesson still has."""
    steps = (step for entry in catalog for step in entry.runbook.steps)
    quizzes = [*((x.quiz, "") for x in first_lesson()), *((x.quiz, x.teach) for x in steps)]
    by_text = {quiz.question.strip(): (quiz, teach) for quiz, teach in quizzes if quiz}
    missed = (text for text, is_right in record.known.items() if not is_right and text in by_text)
    return [question_of(quiz, seed, teach) for quiz, teach in map(by_text.__getitem__, missed)]


class Study:
    """A lesson or a review. It leaves a record from its first answer on."""

    def __init__(self, journal: Journal, began: e.DrillBegan, title: str) -> None:
        self._journal, self._began, self._title = journal, began, title
        self._recorder: Recorder | None = None

    def note(self, question: QuizQuestion) -> None:
        self._recorder = self._recorder or Recorder(self._journal, self._began)
        self._recorder.append(question.event)

    def finish(self) -> None:
        if recorder := self._recorder:
            way, seed = self._began.way, self._began.seed
            answers = recorder.attempt.events(e.Quizzed)
            right = sum(each.given == each.answer for each in answers)
            score = e.DrillScored(way, seed, right, len(answers), self._title, recorder.seconds)
            recorder.append(score, e.RunEnded(e.Outcome.NOT_PRESENT))
