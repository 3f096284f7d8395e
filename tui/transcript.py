"""A run's records as lines for a screen."""

from msgspec.structs import replace

from runbooks.core.wording import count
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report.digest import Digest
from runbooks.report.narration import BLANK, MAX_ALIKE, Line, narrate, preview_lines, team_lines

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
        # Those of the current step, to copy.
        self.commands: list[str] = []
        # The number of the line with the latest heading.
        self.last_heading = 0
        self._lines = [Line("heading", "Diagnosis"), *team_lines(first.event)]
        self._reviewed, self._advice = reviewed, advice
        self._digest = Digest()

    @property
    def lines(self) -> list[Line]:
        return self._lines + self._digest.pending(self.state)

    def add(self, record: e.Record) -> None:
        event = record.event
        self.state.apply(record)
        if isinstance(event, e.Diagnosed) and not self._advice:
            event = replace(event, advice="", commands=[], snippet="")
            record = replace(record, event=event)
        # A command from a hand-over file is not offered for pasting.
        if not record.imported:
            self._note_commands(event)
        if isinstance(event, e.Previewed):
            self.preview, own = event, list(preview_lines(event, MAX_ALIKE))
            lines = self._digest.flush(self.state)
            lines += own[:1] if self._reviewed and event.dry_run else _shortened(own)
        elif isinstance(event, e.RunEnded):
            lines = self._digest.flush(self.state) + told(record, self.state)
        else:
            lines = self._digest.add(record, self.state)
        for line in lines:
            if line.tone == "heading":
                self._lines.append(BLANK)
                self.last_heading = len(self._lines)
            self._lines.append(line)

    def _note_commands(self, event: e.Event) -> None:
        match event:
            case e.StepStarted():
                self.commands = []
            case e.Probed():
                self.commands += event.commands
            case e.Diagnosed() | e.Instructed():
                self.commands += filter(None, (event.snippet, *event.commands))
            case e.Previewed():
                self.commands += (change.command for change in event.changes)
            case e.RunEnded() if event.next and not self.state.simulated:
                self.commands.append(event.next)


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
