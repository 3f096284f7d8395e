"""A box at the foot of the screen, which leaves the header and what is asked about in view."""

from collections.abc import Iterable
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from tui.keys import key
from tui.widgets.bars import KeyBar
from tui.widgets.toned import printable

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    BINDINGS = [key("escape", "back", "cancel", "Close this")]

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
