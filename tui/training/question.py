"""One question: its answers, why each is right or wrong, and what a wrong fix would do."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual.binding import Binding
from textual.widget import Widget

from runbooks.report.narration import BLANK, Line
from runbooks.training.questions import QuizOption, QuizQuestion
from tui.header import Header
from tui.keys import key
from tui.screens.page import Page
from tui.widgets.prose import Prose

MAX_OPTIONS = 9

_TRYING = [Line("quiet", "Trying it on a copy of the clusters…")]


class QuestionScreen(Page):
    """Closes with True once it has been answered. `enter` never answers, as habit would."""

    ABOUT = (
        "Press the number of an answer. Only your first answer counts. After that, press other"
        " numbers to see why those answers are wrong. In a drill, a wrong fix is tried on a copy"
        " of the clusters."
    )
    AUTO_FOCUS = "Prose"
    BINDINGS = [
        key("enter", "next", "continue", "Continue"),
        Binding("1", "answer(1)", "answer", key_display="1-9", tooltip="Give this answer"),
        Binding("1", "explore(1)", "try another", key_display="1-9", tooltip="See why"),
        *(Binding(str(n), f"pick({n})") for n in range(2, MAX_OPTIONS + 1)),
        key("escape", "back", "back", "Go back. You can answer later"),
    ]

    def __init__(self, title: str, question: QuizQuestion, header: Header) -> None:
        super().__init__(title, header)
        self.question, self.prose = question, Prose(id="document")
        self._shown = question.given

    def body(self) -> Iterable[Widget]:
        return [self.prose]

    def on_mount(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        given = bool(self.question.given)
        return {"next": given, "explore": given, "answer": not given}.get(action, True)

    def action_pick(self, number: int) -> None:
        if number > len(self.question.options):
            return
        self._shown = option = self.question.options[number - 1]
        self.question.give(option)
        if self.question.can_try(option):
            self.in_background(
                option.text, partial(self.question.try_out, option), lambda _: self._draw()
            )
        self._draw()

    action_answer = action_explore = action_pick

    async def action_next(self) -> None:
        await self.action_back()

    async def action_back(self) -> None:
        if self.is_active:
            self.dismiss(True if self.question.given else None)

    def _draw(self) -> None:
        question = self.question
        lines = [Line("heading", question.text), BLANK]
        for number, each in enumerate(question.options, 1):
            mark = "  (your answer)" if each == question.given else ""
            faded = self._shown not in (None, each)
            lines.append(Line("quiet" if faded else "text", f"  {number}. {each.text}{mark}"))
        if self._shown:
            self.prose.show([*lines, BLANK, *self._feedback(self._shown)], top=len(lines) + 1)
        else:
            self.prose.show(lines)
        self.refresh_bindings()

    def _feedback(self, option: QuizOption) -> Iterator[Line]:
        question = self.question
        yield from question.verdict(option)
        if question.can_try(option):
            yield from (BLANK, *question.trials.get(option, _TRYING))
        if not option.right and option == question.given:
            yield from (BLANK, *question.correction())
        if question.teach and option in (question.given, question.answer):
            yield from (BLANK, Line("heading", "Background"), Line("text", question.teach))
