"""The first lesson, one slide at a time."""

from collections.abc import Iterable
from functools import partial

from textual.widget import Widget

from runbooks.report.narration import Line
from runbooks.training.lesson import first_lesson
from runbooks.training.questions import question_of
from runbooks.training.review import Study
from tui.keys import key
from tui.screens.page import Page
from tui.training.question import QuestionScreen
from tui.training.recording import recorded
from tui.widgets.prose import Prose


class LessonScreen(Page):
    ABOUT = "Learn how Fleet works, in five minutes. A question that you miss comes back later."
    AUTO_FOCUS = "Prose"
    BINDINGS = [
        key("enter,right", "next", "next", "Go to this slide's question, or to the next slide"),
        key("left", "turn(-1)", "previous", "Go to the previous slide"),
    ]

    def __init__(self, seed: int, study: Study) -> None:
        super().__init__("")
        self._study = study
        self._slides, self._index, self.prose = first_lesson(), 0, Prose(id="document")
        self._questions = [each.quiz and question_of(each.quiz, seed) for each in self._slides]

    def body(self) -> Iterable[Widget]:
        return [self.prose]

    def on_mount(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or self._index > 0

    async def action_next(self) -> None:
        question = self._questions[self._index]
        if not question or question.given:
            await self.action_turn(1)
        elif self.is_active:
            screen = QuestionScreen(self.title_bar.title, question, self.header_bar.header)
            await self.app.push_screen(screen, self._answered)

    async def action_turn(self, by: int) -> None:
        if self._index + by == len(self._slides):
            recorded(self.app, self._study.finish)
            await self.action_back()
        else:
            self._index += by
            self._draw()

    def _answered(self, given: object) -> None:
        if given and (question := self._questions[self._index]):
            recorded(self.app, partial(self._study.note, question))
            self.call_later(self.action_turn, 1)

    def _draw(self) -> None:
        slide = self._slides[self._index]
        self.title_bar.title = f"How Fleet works: {slide.title.lower()}"
        self.title_bar.note = f"{self._index + 1} of {len(self._slides)}"
        diagram = [Line("heading", row) for row in [*slide.diagram.splitlines(), ""]]
        text = Line("text", slide.text)
        self.prose.show([*diagram, text] if slide.diagram else [text])
        self.refresh_bindings()
