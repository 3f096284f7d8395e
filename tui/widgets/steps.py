"""A run's steps and their states: a column where there is room, or else one line."""

from collections.abc import Collection

from textual.content import Content
from textual.widget import Widget

from runbooks.journal.state import RunState
from tui.widgets.toned import printable

_SIGNS = {
    "current": ("▶", "bold $text-primary"),
    "done": ("✓", "$text-success"),
    "shown": ("✓", ""),
    "skipped": ("-", "dim"),
    "declined": ("!", "$text-warning"),
    "waiting": ("!", "$text-warning"),
    "refused": ("✗", "$text-error"),
    "failed": ("✗", "$text-error"),
    "": ("·", "dim"),
}
_SIGN_IS_ENOUGH = ("current", "done", "")


class Steps(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Steps"
        self._state: RunState | None = None
        # Steps whose names would answer a question that training has yet to ask.
        self.hidden_names: Collection[str] = ()

    def show(self, state: RunState) -> None:
        self._state = state
        self.refresh()

    def render(self) -> Content:
        if not (state := self._state):
            return Content("")
        wide, width = self.size.height > 2, self.size.width
        entries, now = [], 0
        for index, step in enumerate(state.steps):
            current = step.id == state.current
            result = state.results.get(step.id, "current" if current else "")
            now = index if current or (result and not state.current) else now
            sign, style = _SIGNS[result]
            name, title = (
                ("question", "")
                if step.id in self.hidden_names and not result
                else (step.id, step.title)
            )
            head = Content.styled(f"{sign} {name}", f"{style} bold underline" if current else style)
            if wide:
                words = [step.kind] if step.kind in ("fix", "manual") else []
                if result not in _SIGN_IS_ENOUGH:
                    words.append(result)
                head += Content.styled(f"  {', '.join(words)}", "dim")
                below = Content.styled(f"  {printable(title)}", "dim")
                below = below.truncate(width, ellipsis=True)
                head = Content.assemble(head.truncate(width, ellipsis=True), "\n", below)
            entries.append(head)
        if wide:
            return Content("\n").join(_around(entries, now, [2] * len(entries), self.size.height))
        sizes = [each.cell_length + 2 for each in entries]
        return Content("  ").join(_around(entries, now, sizes, width))


def _around(entries: list[Content], index: int, sizes: list[int], room: int) -> list[Content]:
    """As many as fit, with number `index` among them."""
    start, end = 0, len(entries)
    while end - start > 1:
        for_marks = 3 if end - start < len(entries) else 0
        if sum(sizes[start:end]) + for_marks <= room:
            break
        if index - start > end - 1 - index:
            start += 1
        else:
            end -= 1
    more = [Content.styled("…", "dim")]
    before, after = more if start else [], more if end < len(entries) else []
    return before + entries[start:end] + after
