"""Wrapped, scrolling lines, each in its tone. A sign says what the colour says."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding
from textual.geometry import Size
from textual.strip import Strip

from runbooks.report.narration import Line, Tone
from tui.widgets.highlights import Highlight, highlights
from tui.widgets.toned import Toned, printable

MAX_WIDTH = 110

_LIST_MARK = re.compile(r"[ >-]*(\d\. )?")
_SIGNS = {"result": "→ ", "good": "✓ ", "warning": "! ", "bad": "✗ ", "command": "  "}
_SENTENCES = ("result", "text", "quiet")
_VERDICTS = ("good", "warning", "bad")
_BOLD = Style(bold=True)


class _Row(NamedTuple):
    tone: Tone = "text"
    text: str = ""
    parts: tuple[Highlight, ...] = ()


class Prose(Toned):
    """Names, fields and log lines are set off from the sentences around them.

    With `verbatim` they are not, lines get no sign, and a `command` is a line of YAML.
    """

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
        self._rows: list[_Row] = []
        self._starts: list[int] = []
        # The line to keep at the top, through changes of size, until someone scrolls.
        self._top_line: int | None = None
        self._wrapped_at = 0

    def show(self, lines: Iterable[Line], top: int = 0) -> None:
        """Scrolls line number `top` as far up as it goes."""
        self.lines, self._top_line = list(lines), top
        self._wrap()

    def update(self, lines: Iterable[Line]) -> None:
        """Like `show`, but the reader keeps their place."""
        if (lines := list(lines)) != self.lines:
            self.lines = lines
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
        tone, text, parts = self._rows[index] if index < len(self._rows) else _Row()
        style, segments, done = self.tone(tone), [], 0
        for start, end, kind in parts:
            segments.append(Segment(text[done:start], style))
            segments.append(Segment(text[start:end], style + self._set_off(tone, kind)))
            done = end
        segments.append(Segment(text[done:], style))
        return Strip(segments).adjust_cell_length(width, self.tone("text"))

    def _set_off(self, tone: Tone, kind: str) -> Style:
        """A verdict keeps its colour."""
        own = self.tone(kind)
        if tone in _VERDICTS:
            return Style(bgcolor=own.bgcolor) if kind == "log" else _BOLD
        return own + Style(bold=False) if kind == "log" else own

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
def _rows(line: Line, width: int, verbatim: bool) -> tuple[_Row, ...]:
    sign = "" if verbatim else _SIGNS.get(line.tone, "")
    is_diff = line.tone in ("added", "removed")
    room = (width if verbatim or is_diff else min(width, MAX_WIDTH)) - len(sign)
    texts: Iterable[str] = map(printable, line.text.rstrip("\n").split("\n"))
    if is_diff and not verbatim:
        texts = (row for text in texts for row in _value_apart(text, room))
    rows: list[_Row] = []
    for text in texts:
        parts = _parts(line.tone, text, verbatim)
        hanging = 0 if is_diff else min(_indent(text) + 2 * verbatim, room // 2)
        for start, end in _fold(text, room, hanging, at_words=not is_diff):
            lead = " " * (len(sign) + hanging * bool(start)) if rows else sign
            shift = len(lead) - start
            own = tuple(
                Highlight(max(x.start, start) + shift, min(x.end, end) + shift, x.kind)
                for x in parts
                if x.start < end and x.end > start
            )
            rows.append(_Row(line.tone, lead + text[start:end], own))
    return tuple(rows)


def _parts(tone: Tone, text: str, verbatim: bool) -> list[Highlight]:
    if not verbatim:
        return highlights(text) if tone in (*_SENTENCES, *_VERDICTS) else []
    is_key = tone == "command" and ":" in text
    return [Highlight(text.index(":"), len(text), "text")] if is_key else []


def _indent(text: str) -> int:
    mark = _LIST_MARK.match(text)
    return mark.end() if mark else 0


def _value_apart(change: str, width: int) -> list[str]:
    """A value that does not fit behind its path gets a row of its own, to be read in one piece."""
    path, colon, value = change.partition(": ")
    return [f"{path}:", f"{path[0]}   {value}"] if colon and cell_len(change) > width else [change]


def _fold(text: str, width: int, hanging: int, *, at_words: bool) -> Iterator[tuple[int, int]]:
    """Where each row starts and ends. Only a word that is longer than a row is cut."""
    start, room = 0, width
    while True:
        piece = text[start : start + room]
        end = start + len(piece if cell_len(piece) <= room else chop_cells(piece, room)[0])
        if end >= len(text):
            yield start, len(text)
            return
        space = text.rfind(" ", start or _indent(text), end + 1) if at_words else -1
        end, following = (space, space + 1) if space > start else (end, end)
        yield start, end
        start, room = following, width - hanging
