"""Wrapped, scrolling lines, each in its tone. A sign says what the colour says."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from textual.binding import Binding
from textual.geometry import Size
from textual.strip import Strip

from runbooks.report.narration import BLANK, Line
from tui.widgets.toned import Toned, printable

MAX_WIDTH = 110

_LIST_MARK = re.compile(r"^[ -]*(\d\. )?")
_SIGNS = {"good": "✓ ", "warning": "! ", "bad": "✗ ", "command": "  "}


class Prose(Toned):
    """With `verbatim`, lines get no sign and are cut at the edge, not between words."""

    BINDINGS = [
        Binding("j", "scroll_down"),
        Binding("k", "scroll_up"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        Binding("space", "page_down"),
    ]

    def __init__(
        self, lines: Iterable[Line] = (), *, id: str | None = None, verbatim: bool = False
    ) -> None:
        super().__init__(id=id)
        self.lines = list(lines)
        self._verbatim = verbatim
        self._rows: list[Line] = []
        self._starts: list[int] = []
        # The line to keep at the top, through changes of size, until someone scrolls.
        self._top_line: int | None = None
        self._wrapped_at = 0

    def show(self, lines: Iterable[Line], top: int = 0) -> None:
        """Scrolls line number `top` as far up as it goes."""
        self.lines, self._top_line = list(lines), top
        self._wrap()

    def on_resize(self) -> None:
        if self._width != self._wrapped_at:
            self._wrap()
        self.call_after_refresh(self._scroll_to_top_line)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value != min(self._top_row, self.max_scroll_y):
            self._top_line = None
        self._note_more()

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.size.width
        tone, text = self._rows[index] if index < len(self._rows) else BLANK
        style = self.tone(tone)
        segments = [Segment(text, style)]
        if self._verbatim and tone == "command":
            name, colon, value = text.partition(":")
            segments = [Segment(name, style), Segment(colon + value, self.tone("text"))]
        return Strip(segments).adjust_cell_length(width, self.rich_style)

    @property
    def _width(self) -> int:
        return self.size.width - self.styles.scrollbar_size_vertical - 1

    @property
    def _top_row(self) -> int:
        return next(iter(self._starts[self._top_line or 0 :]), len(self._rows))

    def _wrap(self) -> None:
        if self._width < 8:
            return
        self._rows, self._starts, self._wrapped_at = [], [], self._width
        for line in self.lines:
            self._starts.append(len(self._rows))
            self._rows += _rows(line, self._width, self._verbatim)
        self.virtual_size = Size(self._width, len(self._rows))
        self.refresh(layout=True)
        self.call_after_refresh(self._scroll_to_top_line)

    def _scroll_to_top_line(self) -> None:
        if self._top_line is not None:
            self.scroll_to(y=self._top_row, animate=False, immediate=True)
        self._note_more()

    def _note_more(self) -> None:
        below = len(self._rows) - self.scroll_offset.y - self.size.height
        self.border_subtitle = f"↓ {below} more" if below > 0 else ""


@lru_cache(maxsize=4096)
def _rows(line: Line, width: int, verbatim: bool) -> tuple[Line, ...]:
    sign = "" if verbatim else _SIGNS.get(line.tone, "")
    exact = verbatim or line.tone in ("added", "removed")
    room = (width if exact else min(width, MAX_WIDTH)) - len(sign)
    parts: Iterable[str] = map(printable, line.text.rstrip("\n").split("\n"))
    if exact and not verbatim:
        parts = (row for part in parts for row in _value_apart(part, room))
    rows = (row for part in parts for row in _fold(part, room, exact))
    return tuple(
        Line(line.tone, (" " * len(sign) if index else sign) + row)
        for index, row in enumerate(rows)
    )


def _value_apart(change: str, width: int) -> list[str]:
    """A value that does not fit behind its path gets a row of its own, to be read in one piece."""
    path, colon, value = change.partition(": ")
    return [f"{path}:", f"{path[0]}   {value}"] if colon and cell_len(change) > width else [change]


def _fold(text: str, width: int, exact: bool) -> Iterator[str]:
    if cell_len(text) <= width:
        yield text
    elif exact:
        yield from chop_cells(text, width)
    else:
        hanging = " " * min(len(text) - len(_LIST_MARK.sub("", text)), width // 2)
        for row in textwrap.wrap(text, width, subsequent_indent=hanging, break_on_hyphens=False):
            yield from chop_cells(row, width)
