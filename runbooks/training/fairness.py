"""Chooses wrong answers so that the length of the right one says nothing."""

import random
from collections.abc import Callable, Sequence

from runbooks.training.questions import QuizOption

# The answers of a question, without the one that says that nothing is broken.
CANDIDATES = 4
DRAWS = 20


def fair_options(
    anchors: Sequence[QuizOption], draw: Callable[[], list[QuizOption]], generator: random.Random
) -> list[QuizOption]:
    """`anchors` and one result of `draw`, shuffled.

    The first anchor gets a random place in the order of lengths. Of the draws that put it there,
    that with the most even lengths wins.
    """
    place, length = generator.randrange(CANDIDATES), len(anchors[0].text)

    def unfairness(others: list[QuizOption]) -> tuple[int, float, int]:
        lengths = [len(each.text) for each in (*anchors[1:], *others)]
        shorter = sum(1 if each < length else 0.5 * (each == length) for each in lengths)
        # In steps, or the same few answers would win every time.
        spread = 2 * max((abs(each - length) for each in lengths), default=0) // length
        return -len(others), round(abs(shorter - place) - 0.25), spread

    options = [*anchors, *min((draw() for _ in range(DRAWS)), key=unfairness)]
    generator.shuffle(options)
    return options


def some(pool: Sequence[QuizOption], number: int, generator: random.Random) -> list[QuizOption]:
    """Up to `number` different ones. One that is in `pool` twice is twice as likely."""
    chosen: list[QuizOption] = []
    while pool and len(chosen) < number:
        chosen.append(generator.choice(pool))
        pool = [each for each in pool if each.text != chosen[-1].text]
    return chosen
