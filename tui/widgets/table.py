"""A list with columns and a cursor. Unlike DataTable, it costs nothing for rows out of view."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from runbooks.report.bars import BLOCK_TONES
from runbooks.report.narration import Tone
from tui.widgets.toned import Toned, elide, printable, share

GAP = 2
LAST_COLUMN = 18
# A spare column stays if the last one still gets this much room.
LAST_WORDS = 28

_BLOCK_RUNS = re.compile(f"({'|'.join(f'{each}+' for each in BLOCK_TONES)})")


@dataclass(frozen=True, slots=True)
class Item:
    """`key` keeps the cursor on it when the list changes. `tone` is for the first cell."""

    key: str
    cells: tuple[str, ...]
    value: Any = None
    tone: Tone = "text"

    def matches(self, words: str) -> bool:
        text = " ".join(self.cells).lower()
        return all(word in text for word in words.lower().split())


class Table(Toned):
    COMPONENT_CLASSES = {"table--cursor"}
    BINDINGS = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("pageup", "page(-1)"),
        Binding("home,g", "move(-1000000)"),
        Binding("end,G", "move(1000000)"),
    ]

    class Moved(Message):
        pass

    class Clicked(Message):
        """Twice."""

    def __init__(self, *columns: str) -> None:
        super().__init__()
        self.columns = columns
        # These columns are left out, the first of them first, where they would cut others short.
        self.spare: tuple[str, ...] = ()
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self._widths: list[int] = []
        self._steered = False

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[Item], *, from_top: bool = False) -> None:
        """The cursor stays on the first row until it is moved or held, and then on its item.

        That item keeps its line on the screen, if scrolling can do that.
        """
        self._steered &= not from_top
        kept, before = self.current.key if self.current else None, self.cursor
        self.items, self.cursor = items, 0
        if self._steered and items:
            places = (i for i, item in enumerate(items) if item.key == kept)
            self.cursor = next(places, min(before, len(items) - 1))
        columns = zip_longest(self.columns, *(item.cells for item in items), fillvalue="")
        self._widths = [max(map(cell_len, set(column))) for column in columns]
        self.virtual_size = Size(1, len(items) + self._header)
        if self._steered and self.scroll_y:
            self.scroll_y = self.scroll_target_y = self.scroll_y + self.cursor - before
        self.refresh()
        if self.cursor != before or from_top:
            self.call_after_refresh(self._reveal)
        self.post_message(self.Moved())

    def hold(self) -> None:
        """From now on, a new first row does not take the cursor."""
        self._steered |= bool(self.items)

    def action_move(self, rows: int) -> None:
        self.cursor, self._steered = max(min(self.cursor + rows, len(self.items) - 1), 0), True
        self._reveal()
        self.post_message(self.Moved())

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 2, 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y >= self._header:
            self.action_move(offset.y - self._header + self.scroll_offset.y - self.cursor)
            if event.chain == 2:
                self.post_message(self.Clicked())

    def render_line(self, y: int) -> Strip:
        width, index = self.scrollable_content_region.width, y - self._header + self.scroll_offset.y
        style = first = self.tone("text")
        cells: tuple[str, ...] = ()
        mark = "  "
        if y < self._header:
            cells = self.columns if self.items else ()
            style = first = self.tone("quiet")
        elif index < len(self.items):
            cells, first = self.items[index].cells, self.tone(self.items[index].tone)
            if index == self.cursor:
                mark, style = "> ", self.get_component_rich_style("table--cursor")
                first = style + first.from_color(first.color)
        segments = [Segment(mark, style)]
        for column, room in self._layout(width).items():
            cell = printable(cells[column]) if column < len(cells) else ""
            text = set_cell_size(elide(cell, room, middle=" " not in cell[2:]), room + GAP)
            own = style if column else first
            for part in filter(None, _BLOCK_RUNS.split(text)):
                tone = BLOCK_TONES.get(part[0])
                colour = Style.from_color(self.tone(tone).color) if tone else None
                segments.append(Segment(part, own + colour))
        return Strip(segments).adjust_cell_length(width, style)

    @property
    def _header(self) -> int:
        return int(any(self.columns))

    def _layout(self, width: int) -> dict[int, int]:
        """The room for each column that is shown."""
        wanted = dict(enumerate(self._widths))
        for name in self.spare:
            *before, last = wanted.values() or [0]
            if name in self.columns and sum(before) + min(last, LAST_WORDS) > width - GAP * len(
                wanted
            ):
                wanted.pop(self.columns.index(name), None)
        return dict(zip(wanted, _fit([*wanted.values()], width - GAP * len(wanted)), strict=True))

    def _reveal(self) -> None:
        row = Region(0, self.cursor, 1, 1 + self._header)
        self.scroll_to_region(row, animate=False, immediate=True, x_axis=False)
        self.refresh()


def _fit(widths: list[int], room: int) -> list[int]:
    """The last column says least, so it gives way first."""
    spare = max(room - sum(widths[:-1]), LAST_COLUMN)
    return share([*widths[:-1], *(min(last, spare) for last in widths[-1:])], room)
