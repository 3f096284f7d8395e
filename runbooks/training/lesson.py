"""The first lesson, on how Fleet works."""

from pathlib import Path

from kube.text.documents import read_document
from runbooks.core.strict import Strict, load_strict
from runbooks.format.steps import Quiz


class Slide(Strict):
    """It must fit a terminal of 80x24. `quiz` follows it."""

    title: str
    text: str
    diagram: str = ""
    quiz: Quiz | None = None


class Lesson(Strict):
    slides: list[Slide]


def first_lesson() -> list[Slide]:
    return load_strict(read_document(Path(__file__).with_name("lesson.yaml")), Lesson).slides
