"""Multiple-choice questions, and what is said about each answer."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from runbooks.format.fixes import Fix
from runbooks.format.steps import Quiz
from runbooks.report.narration import Line

WORTH = 2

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

    `clues` are the hints that can be had. Without any, a hint rules out a wrong answer.
    """

    text: str
    options: list[QuizOption]
    worth: int = WORTH
    teach: str = ""
    clues: list[str] = field(default_factory=list)
    play_out: PlayOut | None = None
    hints: list[str] = field(default_factory=list)
    given: QuizOption | None = None
    trials: dict[QuizOption, list[Line]] = field(default_factory=dict)

    @property
    def answer(self) -> QuizOption:
        return next(each for each in self.options if each.right)

    @property
    def points(self) -> int:
        return max(self.worth - len(self.hints), 0) if self.given and self.given.right else 0

    @property
    def next_hint(self) -> str:
        """Empty when there is none left to give."""
        wrong = [number for number, each in enumerate(self.options, 1) if not each.right]
        # Which one goes must not depend on where the right one stands.
        wrong.sort(key=lambda number: self.options[number - 1].text)
        hints = self.clues or [f"It is not answer {number}." for number in wrong[:-1][:1]]
        return "" if self.given else next(iter(hints[len(self.hints) :]), "")

    def take_hint(self) -> None:
        if self.next_hint:
            self.hints.append(self.next_hint)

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
