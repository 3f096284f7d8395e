"""Asks for a line of text."""

from collections.abc import Iterable

from textual.widget import Widget

from runbooks.report.narration import Line
from tui.dialogs.dialog import Dialog
from tui.widgets.fields import Field
from tui.widgets.prose import Prose


class Ask(Dialog[str]):
    AUTO_FOCUS = "Field"

    def __init__(self, title: str, lines: Iterable[Line], value: str = "") -> None:
        super().__init__(title)
        self._lines, self._field = lines, Field(value)

    def body(self) -> Iterable[Widget]:
        return Prose(self._lines), self._field

    def on_input_submitted(self) -> None:
        if text := self._field.value.strip():
            self.close(text)
