"""The last word before a write or an accepted risk. No habit and no accident gets through it."""

from collections.abc import Iterable
from typing import cast

from textual.widget import Widget

from runbooks.report.narration import Line
from tui.base_app import BaseApp
from tui.dialogs.dialog import Dialog
from tui.keys import key
from tui.widgets.fields import TypedField
from tui.widgets.prose import Prose
from tui.widgets.table import Item, Table


class Confirm(Dialog[str]):
    """Returns what was typed. Without a `name` to type, the cursor must be moved off No."""

    AUTO_FOCUS = "TypedField, Table"
    BINDINGS = [key("enter", "submit", "answer", "Give this answer")]

    def __init__(self, title: str, lines: Iterable[Line], name: str = "", yes: str = "") -> None:
        super().__init__(title)
        self._name_to_type = name
        self._lines = list(lines)
        if name:
            self._lines.append(Line("heading", f"To confirm, type: {name}"))
        self._answers = [Item("no", ("No, go back",)), Item("yes", (yes,), tone="warning")]
        self._prose, self._field, self._table = Prose(self._lines), TypedField(), Table()

    def body(self) -> Iterable[Widget]:
        return self._prose, self._field if self._name_to_type else self._table

    def on_mount(self) -> None:
        self._prose.show(self._lines, top=len(self._lines))
        if not self._name_to_type:
            self._table.show(self._answers)

    def on_typed_field_pasted(self) -> None:
        self._object("Pasted text does not count. Type it.")

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        typed = self._field.value.strip()
        if not self._name_to_type and self._table.cursor == 0:
            self.close(None)
        elif typed != self._name_to_type:
            self._object("That is not it. Nothing was done.")
        elif cast(BaseApp, self.app).enter_was_pasted:
            self._object("Those keys came at once, like a paste. Press enter to confirm.")
        else:
            self.close(typed)

    def _object(self, text: str) -> None:
        self._prose.show([*self._lines, Line("bad", text)], top=len(self._lines))
