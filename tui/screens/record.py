"""A run as it stands in the audit file: its steps, what was said, and its note."""

from collections.abc import Iterable

from textual.containers import Container
from textual.widget import Widget

from runbooks.journal.events import Record, RunStarted
from runbooks.journal.history import load_run
from runbooks.journal.state import RunState
from runbooks.notes import incident_note
from tui.job import Job
from tui.keys import key
from tui.place import Place
from tui.screens.page import Page
from tui.screens.review import ReviewScreen
from tui.screens.viewer import Note, ViewerScreen
from tui.sources import Source
from tui.transcript import Transcript
from tui.widgets.prose import Prose
from tui.widgets.steps import Steps


class RecordScreen(Page):
    ABOUT = "A run as the audit file holds it. Nothing is read from a cluster."
    AUTO_FOCUS = "#transcript"
    BINDINGS = [
        key("r", "sit('resume')", "resume", "Go on with this run"),
        key("u", "sit('undo')", "undo", "Take back its writes. You review the undo first"),
        key("c", "copy", "copy", "Copy a command of this step, such as its kubectl"),
        key("e,ctrl+s", "note", "note", "The incident note, to copy or save"),
        key("v", "preview", "view fix", "The latest fix, with its diff", show=False),
    ]

    def __init__(self, title: str, place: Place, records: Iterable[Record] = ()) -> None:
        super().__init__(title, place)
        self.steps, self.prose = Steps(), Prose(id="transcript")
        self.transcript: Transcript | None = None
        self._past = records

    def body(self) -> Iterable[Widget]:
        return [Container(self.steps, self.prose, id="run")]

    def on_mount(self) -> None:
        for record in self._past:
            self.add(record)
        self.draw(top=0)

    def add(self, record: Record, *, reviewed: bool = False) -> None:
        if isinstance(record.event, RunStarted):
            self.transcript = Transcript(record, reviewed=reviewed)
        elif self.transcript:
            self.transcript.add(record)

    def draw(self, top: int | None) -> None:
        if self.transcript:
            state = self.transcript.state
            self.title_bar.title, self.title_bar.note = state.started.title, f"run {state.id}"
            self.place_bar.place = self.place_bar.place.located(state.here)
            self.steps.show(state)
            self.prose.show(self.transcript.lines, top)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        transcript = self.transcript
        if action == "sit" and transcript:
            return can_sit(transcript.state, parameters[0], self.app.source)
        if action == "preview":
            return bool(transcript and transcript.preview)
        return bool(transcript) or action not in ("sit", "copy", "note")

    def action_sit(self, verb: str) -> None:
        assert self.transcript
        self.app.open_run(Job("undo" if verb == "undo" else "resume", self.transcript.state.id))

    async def action_copy(self) -> None:
        assert self.transcript
        await self.copy_one_of(self.transcript.commands)

    def action_note(self) -> None:
        assert self.transcript
        open_note(self, self.transcript.state.id)

    def action_preview(self) -> None:
        assert self.transcript and self.transcript.preview
        self.app.push_screen(ReviewScreen(self.transcript.preview, self.place_bar.place))


def can_sit(state: RunState, verb: object, source: Source) -> bool:
    return source.reaches(state) and (state.can_undo if verb == "undo" else state.can_resume)


def open_note(page: Page, run: str) -> None:
    path, place = page.app.source.journal_path, page.place_bar.place

    def write() -> Note:
        text = incident_note(load_run(path, run))
        return Note(f"Incident {run}", f"fleetmedic export {run}", text)

    page.later("note", write, lambda note: page.app.push_screen(ViewerScreen([note], place)))
