"""Small modal screens. Each returns a value, or None if the engineer backs out."""

from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from runbooks.report.narration import BLANK, Line
from tui.base_app import BaseApp
from tui.keys import key
from tui.widgets.bars import KeyBar
from tui.widgets.fields import Field, FilterField, TypedField
from tui.widgets.prose import Prose
from tui.widgets.table import Item, Table
from tui.widgets.toned import printable

T = TypeVar("T")

_MOVING = [
    ("j k g G", "Move down, up, to the top, to the end. In a text box, use the arrows"),
    ("tab", "Go to the next pane"),
]


class Dialog(ModalScreen[T | None]):
    """A box at the foot of the screen, which leaves the header and what is asked about in view."""

    BINDINGS = [key("escape", "back", "cancel", "Close this dialog")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as box:
            box.border_title = Content(printable(self._title))
            yield from self.body()
        yield KeyBar()

    def body(self) -> Iterable[Widget]:
        return ()

    def close(self, result: T | None) -> None:
        """A key pressed twice may get here twice."""
        if self.is_active:
            self.dismiss(result)

    def action_back(self) -> None:
        self.close(None)


class Ask(Dialog[str]):
    """Asks for a line of text."""

    AUTO_FOCUS = "Field"

    def __init__(self, title: str, lines: Iterable[Line], value: str = "") -> None:
        super().__init__(title)
        self._lines, self._field = lines, Field(value)

    def body(self) -> Iterable[Widget]:
        return Prose(self._lines), self._field

    def on_input_submitted(self) -> None:
        if text := self._field.value.strip():
            self.close(text)


class Confirm(Dialog[str]):
    """The last word before a write or an accepted risk. No habit and no accident gets through it.

    Returns what was typed. Without a `name` to type, the cursor must be moved off No.
    """

    AUTO_FOCUS = "TypedField, Table"
    BINDINGS = [key("enter", "submit", "answer", "Submit this answer")]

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
        self._refuse("Pasted text is not accepted. Type the name.")

    @on(Field.Submitted)
    def action_submit(self) -> None:
        typed = self._field.value.strip()
        if not self._name_to_type and self._table.cursor == 0:
            self.close(None)
        elif typed != self._name_to_type:
            self._refuse("The name does not match. Nothing was done.")
        elif cast(BaseApp, self.app).enter_was_pasted:
            self._refuse("Not confirmed: that looked like a paste. Press enter to confirm.")
        else:
            self.close(typed)

    def _refuse(self, text: str) -> None:
        self._prose.show([*self._lines, Line("bad", text)], top=len(self._lines))


class Help(Dialog[None]):
    """What a screen is for, and the keys that work on it now."""

    BINDINGS = [key("escape,q,question_mark", "back", "close", "Close the help")]

    def __init__(self, about: str, bindings: Iterable[Binding]) -> None:
        super().__init__("Help")
        keys = [*((each.key_display, each.tooltip) for each in bindings), *_MOVING]
        self._lines = [Line("text", about), BLANK]
        self._lines += [Line("text", f"{name:>8}  {text}") for name, text in keys]

    def body(self) -> Iterable[Widget]:
        return [Prose(self._lines)]


class Menu(Dialog[Item]):
    """Picks one of several things. Typing narrows them.

    `j` and `k` move while nothing is typed, unless an entry starts with one of them.
    """

    AUTO_FOCUS = "Field"
    BINDINGS = [
        Binding("down,tab", "move(1)", "move", key_display="↑↓", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
        Binding("j", "move(1)", priority=True),
        Binding("k", "move(-1)", priority=True),
    ]

    def __init__(self, title: str, items: Sequence[Item]) -> None:
        super().__init__(title)
        self._items = items
        self._no_match = Prose([Line("warning", "No match. Delete some letters, or press esc.")])
        self._no_match.can_focus = self._no_match.display = False
        needed = any(item.cells[0].lower().startswith(("j", "k")) for item in items)
        self._field, self._table = FilterField(spared="" if needed else "jk"), Table()
        self._table.can_focus = False

    def body(self) -> Iterable[Widget]:
        return self._table, self._no_match, self._field

    def on_mount(self) -> None:
        self._list(self._items)

    def on_resize(self) -> None:
        self._list(self._table.items)

    def _list(self, items: Sequence[Item], *, from_top: bool = False) -> None:
        # The box around it would take the height of all rows, whatever the table's max-height.
        self._table.styles.height = min(len(items), max(self.app.size.height // 2, 1))
        self._table.show(items, from_top=from_top)

    def on_input_changed(self) -> None:
        words = self._field.value.strip().lower()
        items = [item for item in self._items if item.matches(words)]
        if words:
            items.sort(key=lambda x: _distance(x, words))
        self._list(items, from_top=True)
        self._table.display, self._no_match.display = bool(items), not items

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    @on(Field.Submitted)
    @on(Table.Clicked)
    def pick(self) -> None:
        if self._table.current:
            self.close(self._table.current)


def _distance(item: Item, words: str) -> tuple[bool, bool, bool]:
    """The second cell may hold short names, which go before a name that only starts so."""
    name, *others = item.cells
    return name != words, words not in " ".join(others[:1]).split(), not name.startswith(words)
