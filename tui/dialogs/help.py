"""What a screen is for, and the keys that work on it now."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.widget import Widget

from runbooks.report.narration import BLANK, Line
from tui.dialogs.dialog import Dialog
from tui.keys import key
from tui.widgets.prose import Prose

_MOVING = [
    ("j k g G", "Down, up, top, end. Arrows and page keys work too"),
    ("tab", "The next pane"),
]


class Help(Dialog[None]):
    BINDINGS = [key("escape,q,question_mark", "back", "close", "Close the help")]

    def __init__(self, about: str, bindings: Iterable[Binding]) -> None:
        super().__init__("Help")
        keys = [*((each.key_display, each.tooltip) for each in bindings), *_MOVING]
        self._lines = [Line("text", about), BLANK]
        self._lines += [Line("text", f"{name:>8}  {text}") for name, text in keys]

    def body(self) -> Iterable[Widget]:
        return [Prose(self._lines)]
