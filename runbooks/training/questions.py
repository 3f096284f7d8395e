"""Multiple-choice questions, and what is said about each answer."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from runbooks.core.model import Stage
from runbooks.format.fixes import Fix
from runbooks.format.steps import Quiz
from runbooks.journal import events as e
from runbooks.report.narration import Line

PlayOut = Callable[[Fix], list[Line]]


@dataclass(frozen=True)
class QuizOption:
    text: str
    why: str
    right: bool = False
    fix: Fix | None = field(default=None, compare=False)


@dataclass(eq=False)
class QuizQuestion:
    """Only the first answer counts. `play_out` is for wrong fixes, and only a drill has it.

    A question of a diagnosis can have several right answers, and is about a fault at `stage`.
    """

    text: str
    options: list[QuizOption]
    worth: int = 0
    topic: e.QuizTopic = "runbook"
    stage: Stage | None = None
    teach: str = ""
    penalty: int = 0
    play_out: PlayOut | None = None
    given: QuizOption | None = None
    trials: dict[QuizOption, list[Line]] = field(default_factory=dict)

    @property
    def is_right(self) -> bool:
        return bool(self.given and self.given.right)

    @property
    def answer(self) -> QuizOption:
        """Of several right ones, that which was given."""
        return next(each for each in (self.given, *self.options) if each and each.right)

    @property
    def points(self) -> int:
        return self.worth if self.is_right else -self.penalty

    @property
    def event(self) -> e.Quizzed:
        given, answer = self.given, self.answer
        assert given
        trial = [each.text for each in self.trials.get(given, ())]
        return e.Quizzed(
            self.text,
            given.text,
            answer.text,
            answer.why.strip(),
            topic=self.topic,
            why_not=[] if given.right else [given.why.strip(), *trial],
            points=self.points,
            worth=self.worth,
            stage=self.stage,
        )

    def give(self, option: QuizOption) -> None:
        self.given = self.given or option

    def can_try(self, option: QuizOption) -> bool:
        return bool(option.fix and self.play_out)

    def try_out(self, option: QuizOption) -> None:
        """Slow, as it builds the clusters again."""
        if option.fix and self.play_out and option not in self.trials:
            self.trials[option] = self.play_out(option.fix)

    def verdict(self, option: QuizOption) -> Iterator[Line]:
        word = "Right" if option.right else "Wrong"
        yield Line("good" if option.right else "bad", f"{word}: {option.text}")
        yield Line("text", option.why.strip())

    def correction(self) -> Iterator[Line]:
        yield Line("good", f"The answer: {self.answer.text}")
        yield Line("text", self.answer.why.strip())


def question_of(quiz: Quiz, seed: int, teach: str = "") -> QuizQuestion:
    options = [QuizOption(quiz.answer, quiz.why, right=True)]
    options += [QuizOption(each.answer, each.why, fix=each.fix) for each in quiz.wrong]
    random.Random(f"{seed} {quiz.question}").shuffle(options)
    return QuizQuestion(quiz.question.strip(), options, teach=teach.strip())


def new_seed() -> int:
    """Short enough to read out to a colleague."""
    return random.SystemRandom().randrange(1000, 10000)
