"""The incident note. Runs are folded into one model, and each form is written from that."""

from collections.abc import Sequence
from pathlib import Path

from runbooks.journal.drills import Attempt
from runbooks.journal.state import RunState
from runbooks.report.note.document import full_note
from runbooks.report.note.drill import drill_note
from runbooks.report.note.incident import incident_of
from runbooks.report.note.summary import short_note


class Note:
    """A drill's own record has no `incident`."""

    def __init__(self, runs: Sequence[RunState]) -> None:
        self._first = runs[0]
        self.incident = None if self._first.started.is_drill else incident_of(runs)

    def full(self, template: Path | None = None) -> str:
        if not self.incident:
            return drill_note(Attempt(self._first.records))
        if not template:
            return full_note(self.incident)
        # Only a template needs Jinja.
        from runbooks.report.note.template import templated_note

        return templated_note(self.incident, template)

    def short(self) -> str:
        if not self.incident:
            return drill_note(Attempt(self._first.records), short=True)
        return short_note(self.incident)


def incident_note(*runs: RunState) -> str:
    return Note(runs).full()
