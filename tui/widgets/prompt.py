"""The box under a run that says what is going on, and which keys answer it."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from tui.widgets.bars import hint
from tui.widgets.prose import Prose
from tui.widgets.toned import printable

if TYPE_CHECKING:
    from tui.screens.prompts import Prompt


class PromptBox(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._prose, self._keys = Prose(), Static(markup=False)

    def compose(self) -> ComposeResult:
        yield from (self._prose, self._keys)

    def show(self, prompt: "Prompt", keys: list[tuple[str, str]]) -> None:
        self.border_title = Content(printable(prompt.title))
        if prompt.lines != self._prose.lines:
            self._prose.show(prompt.lines)
        self._keys.update(Content("   ").join(hint(*each) for each in keys))
