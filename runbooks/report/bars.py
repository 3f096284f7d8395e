"""Shares as a bar. Each state has a block of its own, so a bar also reads without colours."""

from collections import Counter
from typing import TYPE_CHECKING

from runbooks.report.narration import Tone

if TYPE_CHECKING:
    from runbooks.fleet.route import State

BAR_WIDTH = 10
BLOCKS: dict["State", str] = {
    "delivered": "█",
    "progressing": "░",
    "held": "▒",
    "unknown": "▚",
    "failed": "▓",
}
BLOCK_TONES: dict[str, Tone] = {
    "█": "good",
    "░": "text",
    "▒": "warning",
    "▚": "warning",
    "▓": "bad",
}


def bar(states: Counter["State"], width: int = BAR_WIDTH) -> str:
    """One among a thousand still gets a block."""
    sizes = {x: max(round(width * states[x] / states.total()), 1) for x in BLOCKS if states[x]}
    if sizes:
        sizes[max(sizes, key=states.__getitem__)] += width - sum(sizes.values())
    return "".join(BLOCKS[state] * size for state, size in sizes.items())
