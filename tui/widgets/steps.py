"""A run's steps and their states: a column where there is room, or else one line."""

import textwrap
from collections.abc import Collection

from textual.content import Content
from textual.widget import Widget

from runbooks.core.wording import count
from runbooks.format.flow import jumps, reachable
from runbooks.format.runbook import Runbook
from runbooks.journal.events import StepOutline, Verified
from runbooks.journal.state import RunState
from tui.widgets.toned import printable

# Only a verification earns the green tick. A check that is done may well have found the fault.
_LOOKS = {
    "current": ("▶", "bold $text-primary", ""),
    "verified": ("✓", "$text-success", "verified"),
    "done": ("●", "", ""),
    "shown": ("○", "", "only shown"),
    "not applied": ("○", "", "not applied"),
    "skipped": ("-", "dim", "skipped"),
    "declined": ("!", "$text-warning", "declined"),
    "waiting": ("!", "$text-warning", "waiting"),
    "refused": ("✗", "$text-error", "refused"),
    "failed": ("✗", "$text-error", "failed"),
    "maybe": ("·", "dim", "if needed"),
    "ahead": ("·", "dim", ""),
}
_KINDS = {"probe": "check", "fix": "fix", "manual": "by hand"}


class Steps(Widget):
    """Steps that no target can reach any more are left out."""

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Steps"
        self._state: RunState | None = None
        # It knows where each step leads. Without it, every later step may still come.
        self.runbook: Runbook | None = None
        # Steps whose names would answer a question that training has yet to ask.
        self.hidden_names: Collection[str] = ()

    def show(self, state: RunState) -> None:
        self._state = state
        self.refresh()

    def render(self) -> Content:
        if not (state := self._state):
            return Content("")
        statuses = _statuses(state, self.runbook)
        steps = [
            (self._veiled(x, statuses[x.id]), statuses[x.id])
            for x in state.steps
            if x.id in statuses
        ]
        begun = [i for i, (_, status) in enumerate(steps) if status not in ("ahead", "maybe")]
        now = next((i for i in begun if steps[i][0].id == state.current), max(begun, default=-1))
        if self.size.height <= 2:
            return _one_line(steps, now, self.size.width)
        entries = [_entry(*each, self.size.width, i == now) for i, each in enumerate(steps)]
        if not_taken := len(state.steps) - len(steps):
            entries.append(Content.styled(f"\n{count(not_taken, 'other step')} not taken", "dim"))
        sizes = [each.plain.count("\n") + 1 for each in entries]
        return Content("\n").join(_around(entries, max(now, 0), sizes, self.size.height))

    def _veiled(self, step: StepOutline, status: str) -> StepOutline:
        hidden = step.id in self.hidden_names and status in ("ahead", "maybe")
        return StepOutline("", "A question", step.kind) if hidden else step


def _statuses(state: RunState, runbook: Runbook | None) -> dict[str, str]:
    """By id, for the steps that have begun or may still come."""
    cursors = {step for each in state.targets.values() for step in each.cursor}
    ids = [step.id for step in state.steps]
    ahead, optional = set(ids[min(map(ids.index, cursors), default=len(ids)) :]), set[str]()
    if runbook and ids == [step.id for step in runbook.steps]:
        ahead = {step for cursor in cursors for step in reachable(runbook, cursor)}
        branches = {goto for x in runbook.steps for path, goto in jumps(x) if path != ("then",)}
        optional = (branches - cursors) | {step.id for step in runbook.steps if step.when}
        choices = (ids.index(x.id) for x in runbook.steps if x.choose and x.id in ahead)
        optional.update(ids[min(choices, default=len(ids)) + 1 :])
    verified = {each.step for each in state.events(Verified) if each.result == "seen"}
    statuses = {}
    for step in state.steps:
        result: str = state.results.get(step.id, "current" if step.id == state.current else "")
        if result == "done" and step.id in verified:
            result = "verified"
        elif result == "shown" and step.kind == "fix":
            result = "not applied"
        if result or step.id in ahead:
            statuses[step.id] = result or ("maybe" if step.id in optional else "ahead")
    return statuses


def _entry(step: StepOutline, status: str, width: int, current: bool) -> Content:
    sign, style, word = _LOOKS[status]
    title = "\n  ".join(textwrap.wrap(printable(step.title), max(width - 2, 8)))
    about = ", ".join(filter(None, [_KINDS.get(step.kind), word]))
    head = Content.styled(f"{sign} {title}", f"{style} bold" if current else style)
    return head + Content.styled(f"\n  {about}", "dim") if about else head


def _one_line(steps: list[tuple[StepOutline, str]], now: int, width: int) -> Content:
    """A sign for each step, and words for the one at hand."""
    line = Content(" ").join(Content.styled(*_LOOKS[status][:2]) for _, status in steps)
    if now < 0:
        return line + Content("  Diagnosis")
    step, status = steps[now]
    line += Content(f"  {printable(step.title)}")
    if word := _LOOKS[status][2]:
        line += Content.styled(f" ({word})", "dim")
    return line.truncate(width, ellipsis=True)


def _around(entries: list[Content], index: int, sizes: list[int], room: int) -> list[Content]:
    """As many as fit, with number `index` among them."""
    start, end = 0, len(entries)
    while end - start > 1:
        for_marks = 2 if end - start < len(entries) else 0
        if sum(sizes[start:end]) + for_marks <= room:
            break
        if index - start > end - 1 - index:
            start += 1
        else:
            end -= 1
    more = [Content.styled("…", "dim")]
    before, after = more if start else [], more if end < len(entries) else []
    return before + entries[start:end] + after
