"""A run's records as lines for a screen, with the bulk of a large run folded away."""

from collections import Counter

from msgspec.structs import replace

from runbooks.core.wording import count
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report.narration import BLANK, Line, narrate

MAX_ALIKE = 8
MAX_LINES = 40


class Transcript:
    """It folds its own state, so the engine's thread shares nothing with the screen's.

    With `reviewed`, a fix's diff is left to the review screen. Without `advice`, the diagnosis
    does not say what to do, since that is what a trainee is about to be asked.
    """

    def __init__(self, first: e.Record, *, reviewed: bool = False, advice: bool = True) -> None:
        assert isinstance(first.event, e.RunStarted)
        self.state = RunState([first])
        self.preview: e.Previewed | None = None
        self.lines = [Line("heading", "Diagnosis")]
        self._reviewed, self._advice = reviewed, advice
        self._alike = Counter[tuple[type, str]]()
        self._folded_at: dict[tuple[type, str], int] = {}
        # Those of the current step, to copy.
        self.commands: list[str] = []

    def add(self, record: e.Record) -> None:
        event = record.event
        self.state.apply(record)
        if isinstance(event, e.Diagnosed) and not self._advice:
            record = replace(record, event=replace(event, advice="", commands=[], snippet=""))
        lines = told(record, self.state)
        self._note_commands(event, lines)
        if isinstance(event, e.Previewed):
            self.preview = event
            lines = lines[:1] if self._reviewed and event.dry_run else _shortened(lines)
        if lines and lines[0].tone == "heading":
            self._alike.clear()
            self._folded_at.clear()
            self.lines.append(BLANK)
        if lines and not self._fold(type(event), lines[0]):
            self.lines += lines

    def _note_commands(self, event: e.Event, lines: list[Line]) -> None:
        commands = [line.text for line in lines if line.tone == "command"]
        if isinstance(event, e.StepStarted):
            self.commands = []
        elif isinstance(event, e.Probed):
            commands += event.commands
        self.commands += commands

    def _fold(self, kind: type, first: Line) -> bool:
        """Alike means the same tone too, so a failure is not lost among successes."""
        key = (kind, first.tone)
        self._alike[key] += 1
        hidden = self._alike[key] - MAX_ALIKE
        if hidden <= 0 or kind is e.Remarked:
            return False
        if key not in self._folded_at:
            self._folded_at[key] = len(self.lines)
            self.lines.append(BLANK)
        command = f"fleetmedic audit show {self.state.id}{self.state.file_flag}"
        text = f"and {hidden} more like these. `{command}` lists them."
        self.lines[self._folded_at[key]] = Line(first.tone, text)
        return True


def told(record: e.Record, state: RunState) -> list[Line]:
    """The command that follows a simulated run is left out: it would reach for a real cluster."""
    pretend = state.simulated and isinstance(record.event, e.RunEnded)
    return [line for line in narrate(record, state) if not (pretend and line.tone == "command")]


def _shortened(lines: list[Line]) -> list[Line]:
    rest = lines[MAX_LINES:]
    if not rest:
        return lines
    more = Line("quiet", f"and {count(rest, 'more line')}. Press v to see the whole fix.")
    return [*lines[:MAX_LINES], more, *(line for line in rest if line.tone == "warning")]
