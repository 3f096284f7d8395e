"""The base of the widgets that draw lines themselves: only those in view, and never as markup."""

from typing import get_args

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from textual.scroll_view import ScrollView

from kube.text.redaction import redact_text
from runbooks.report.narration import Tone

# The last two are for parts of a line.
TONES = (*get_args(Tone), "name", "log")


class Toned(ScrollView, can_focus=True):
    COMPONENT_CLASSES = {f"tone--{tone}" for tone in TONES}

    def tone(self, name: str) -> Style:
        return self.get_component_rich_style(f"tone--{name}")


def printable(text: str) -> str:
    """One line that cannot steer the terminal."""
    return text if text.isprintable() else redact_text(text).expandtabs(4).replace("\n", " ")


def elide(text: str, width: int, *, middle: bool = True) -> str:
    """Names differ at both ends, so they lose their `middle`."""
    if cell_len(text) <= width:
        return text
    tail = text[len(text) - width // 2 :] if middle else ""
    return f"{set_cell_size(text, max(width - cell_len(tail) - 1, 0))}…{tail}"


def share(widths: list[int], room: int) -> list[int]:
    """The widths, with the widest cut down until all fit."""
    limit = max(room, 1)
    while limit > 1 and sum(min(width, limit) for width in widths) > room:
        limit -= 1
    return [min(width, limit) for width in widths]
