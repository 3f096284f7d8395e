"""The questions of a diagnosis, one at a time."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.widget import Widget

from runbooks.report.narration import BLANK, Line
from runbooks.training.drill import Drill
from tui.keys import key
from tui.screens.page import Page
from tui.training.question import MAX_OPTIONS
from tui.widgets.prose import Prose


class DiagnosisScreen(Page):
    """Closes with True after the last answer. A number only marks, as it is also a tab's key."""

    ABOUT = (
        "Mark an answer with its number, and press enter to give it. An answer is final, and is"
        " explained after the last question. Press esc to look at the clusters again at any time."
        " A word in capitals stands for a name."
    )
    AUTO_FOCUS = "Prose"
    BINDINGS = [
        Binding("1", "mark(1)", "mark", key_display="1-9", tooltip="Mark this answer"),
        *(Binding(str(n), f"mark({n})") for n in range(2, MAX_OPTIONS + 1)),
        key("enter", "give", "answer", "Give the marked answer. It is final"),
        key("escape", "back", "look again", "Go back to the console. Your answers are kept"),
    ]

    def __init__(self, drill: Drill) -> None:
        super().__init__("Your diagnosis")
        self._diagnosis, self._marked = drill.diagnosis, 0
        self._prose = Prose(id="document")

    def body(self) -> Iterable[Widget]:
        return [self._prose]

    def on_mount(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "give" or bool(self._marked)

    def action_mark(self, number: int) -> None:
        if (question := self._diagnosis.open_question) and number <= len(question.options):
            self._marked = number
            self._draw()

    def action_give(self) -> None:
        if question := self._diagnosis.open_question:
            question.give(question.options[self._marked - 1])
        self._marked = 0
        self._draw()

    def _draw(self) -> None:
        if not (question := self._diagnosis.open_question):
            self.dismiss(True)
            return
        accused = [x.given for x in self._diagnosis.asked if x.topic in ("object", "another")]
        said = [each.text for each in accused if each]
        self.title_bar.note = f"You said: {said[-1]}" if said else ""
        lines = [Line("heading", question.text), BLANK]
        for number, each in enumerate(question.options, 1):
            is_marked = number == self._marked
            text = f"{'>' if is_marked else ' '} {number}. {each.text}"
            lines.append(Line("heading" if is_marked else "text", text))
        (self._prose.update if self._marked else self._prose.show)(lines)
        self.refresh_bindings()
