"""Is it getting better? The counts of deliveries, and how they have changed since the start."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from runbooks.live.age import Age
from tui.widgets.toned import printable

if TYPE_CHECKING:
    from runbooks.fleet.route import State
    from runbooks.live.chronicle import Sample

SPARK_WIDTH = 12

_LEVELS = "▁▂▃▄▅▆▇█"
_COUNTS: dict["State", tuple[str, str, str]] = {
    "failed": ("✗", "failing", "$text-error"),
    "unknown": ("?", "unknown", "$text-warning"),
    "held": ("‖", "held", "$text-warning"),
    "progressing": ("…", "progressing", "$foreground"),
    "delivered": ("✓", "delivered", "$text-success"),
}
_ALWAYS = ("failed", "progressing", "delivered")


class TrendBar(Widget):
    """While the picture is stale, it says why instead."""

    samples = reactive[Sequence["Sample"]](())
    age = reactive[Age | None](None)

    def render(self) -> Content:
        width = self.size.width
        if self.age and self.age.mode == "stale":
            text = f"This is not current. Press r to try again. {printable(self.age.reason)}"
            return Content.styled(text, "bold $text-error").truncate(width, ellipsis=True)
        if not (self.samples and self.samples[-1].counts):
            return Content("")
        line = _counts(self.samples[0], self.samples[-1])
        for part in _trend(self.samples) if self.samples[1:] else ():
            line += part if line.cell_length + part.cell_length <= width else ""
        return line.truncate(width, ellipsis=True)


def _counts(first: "Sample", last: "Sample") -> Content:
    parts = []
    for state, (sign, word, colour) in _COUNTS.items():
        number, change = last.counts[state], last.counts[state] - first.counts[state]
        if number or state in _ALWAYS:
            part = Content.styled(f"{sign} {number} {word}", colour if number else "$text-muted")
            parts.append(part + (f" ({change:+})" if change else ""))
    return Content("  ").join(parts)


def _trend(samples: Sequence["Sample"]) -> list[Content]:
    """The bars show how many deliveries were not delivered."""
    first, last = samples[0], samples[-1]
    times, step = [x.time for x in samples], (last.time - first.time) / (SPARK_WIDTH - 1)
    moments = [first.time + step * n for n in range(1, SPARK_WIDTH - 1)]
    shown = [first, *(samples[bisect_right(times, each) - 1] for each in moments), last]
    values = [each.counts.total() - each.counts["delivered"] for each in shown]
    bars = "".join(_LEVELS[-(-each * (len(_LEVELS) - 1) // (max(values) or 1))] for each in values)
    return [
        Content.styled(f"  since {first.time:%H:%M}", "$text-muted"),
        Content.assemble(("  not delivered ", "$text-muted"), (bars, "$text-warning")),
    ]
