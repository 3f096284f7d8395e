"""The box under a run that says what is going on, and which keys answer it."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from runbooks.report.narration import Line
from tui.widgets.bars import hint
from tui.widgets.prose import Prose
from tui.widgets.toned import printable


class PromptBox(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._prose, self._keys = Prose(), Static(markup=False)

    def compose(self) -> ComposeResult:
        yield from (self._prose, self._keys)

    def show(self, title: str, lines: list[Line], keys: list[tuple[str, str]]) -> None:
        self.border_title = Content(printable(title))
        if lines != self._prose.lines:
            self._prose.show(lines)
        self._keys.update(Content("   ").join(hint(*each) for each in keys))
