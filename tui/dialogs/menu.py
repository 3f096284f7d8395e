"""Picks one of several things. Typing narrows them."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding
from textual.widget import Widget

from tui.dialogs.dialog import Dialog
from tui.widgets.fields import Field
from tui.widgets.table import Item, Table


class Menu(Dialog[Item]):
    AUTO_FOCUS = "Field"
    BINDINGS = [
        Binding("down,tab", "move(1)", "move", key_display="↑↓", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
    ]

    def __init__(self, title: str, items: Sequence[Item]) -> None:
        super().__init__(title)
        self._items = items
        self._field, self._table = Field(placeholder="Type to narrow"), Table()
        self._table.can_focus = False

    def body(self) -> Iterable[Widget]:
        return self._table, self._field

    def on_mount(self) -> None:
        self._table.show(self._items)

    def on_input_changed(self) -> None:
        words = self._field.value.strip().lower()
        items = [item for item in self._items if item.matches(words)]
        if words:
            items.sort(key=lambda x: (x.cells[0] != words, not x.cells[0].startswith(words)))
        self._table.show(items, from_top=True)

    def on_input_submitted(self) -> None:
        self.action_pick()

    def on_table_clicked(self) -> None:
        self.action_pick()

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def action_pick(self) -> None:
        if self._table.current:
            self.close(self._table.current)
