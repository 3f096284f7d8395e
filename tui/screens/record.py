"""A run as it stands in the audit file: its steps, what was said, and its note."""

from collections.abc import Iterable
from typing import Literal

from textual import events
from textual.containers import Container
from textual.widget import Widget

from runbooks.core.model import RunRequest
from runbooks.journal.events import Record
from runbooks.journal.naming import targets_of
from runbooks.journal.state import RunState
from runbooks.report.narration import Line
from tui.header import Header
from tui.keys import key
from tui.screens.notes import open_note, remark_later
from tui.screens.page import Page
from tui.screens.review import ReviewScreen
from tui.sessions import SessionFactory
from tui.transcript import Transcript
from tui.widgets.prose import Prose
from tui.widgets.steps import Steps
from tui.widgets.table import Item

Verb = Literal["resume", "undo"]

RESUME_AND_UNDO = [
    key("r", "continue_run('resume')", "resume", "Continue this run"),
    key("u", "continue_run('undo')", "undo", "Review and undo its changes"),
]
REMARK = key("m", "remark", "remark", "Add a remark, a ticket or a severity to the incident note")


class RecordScreen(Page):
    ABOUT = "This is a run as the audit file recorded it. Nothing is read from a cluster."
    AUTO_FOCUS = "#transcript"
    BINDINGS = [
        *RESUME_AND_UNDO,
        key("c", "copy", "copy", "Copy a command from this step, such as its kubectl command"),
        key("e,ctrl+s", "note", "note", "Show the incident note, to copy or save it"),
        REMARK,
        key("v", "preview", "view fix", "Show the latest fix and its diff"),
    ]

    def __init__(self, title: str, header: Header, transcript: Transcript | None = None) -> None:
        super().__init__(title, header)
        self.steps, self.prose = Steps(), Prose(id="transcript")
        self.transcript = transcript

    def body(self) -> Iterable[Widget]:
        return [Container(*self.panes(), id="run")]

    def panes(self) -> Iterable[Widget]:
        return self.steps, self.prose

    def on_mount(self) -> None:
        self.draw(top=0)

    def draw(self, top: int, read: int = 0) -> None:
        """The first `read` lines fade, so that the eye finds what is new."""
        if self.transcript:
            state = self.transcript.state
            self.title_bar.title, self.title_bar.note = state.title, f"run {state.id}"
            self.steps.show(state)
            lines = self.transcript.lines
            faded = (Line("quiet", x.text) if x.tone == "text" else x for x in lines[:read])
            self.prose.show([*faded, *lines[read:]], top)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        transcript = self.transcript
        if action == "continue_run" and transcript:
            return can_continue(transcript.state, parameters[0], self.app.sessions)
        if action == "preview":
            return bool(transcript and transcript.preview)
        return bool(transcript) or action not in ("continue_run", "copy", "note", "remark")

    def on_key(self, event: events.Key) -> None:
        if self.transcript and self.transcript.state.ended:
            explain_idle_key(self, event.key, self.transcript.state)

    def action_continue_run(self, verb: Verb) -> None:
        assert self.transcript
        # This copy of the run is about to be out of date.
        self.app.pop_screen()
        self.app.open_run(RunRequest(verb, self.transcript.state.id))

    async def action_copy(self) -> None:
        assert self.transcript
        items = [Item(each, (each,), each) for each in dict.fromkeys(self.transcript.commands)]
        if len(items) > 1:
            await self.pick("Copy", items, self.copy)
        elif items:
            self.copy(items[0].value)
        else:
            self.tell("There is no command to copy here.")

    def action_note(self) -> None:
        assert self.transcript
        open_note(self, self.transcript.state.id)

    async def action_remark(self) -> None:
        transcript = self.transcript
        assert transcript

        def added(record: Record) -> None:
            transcript.add(record)
            self.draw(top=len(transcript.lines))

        await remark_later(self, transcript.state, added)

    def action_preview(self) -> None:
        assert self.transcript and self.transcript.preview
        preview, targets = self.transcript.preview, targets_of(self.transcript.state)
        self.app.push_screen(ReviewScreen(preview, self.header_bar.header, targets=targets))


def can_continue(state: RunState, verb: object, sessions: SessionFactory) -> bool:
    return sessions.reaches(state) and (state.can_undo if verb == "undo" else state.can_resume)


def explain_idle_key(page: Page, pressed: str, state: RunState) -> None:
    """A key that the manual names must not be met with silence."""
    verb = {"r": "resume", "u": "undo"}.get(pressed)
    if not verb or can_continue(state, verb, page.app.sessions):
        return
    if not page.app.sessions.reaches(state):
        page.tell("That run was simulated, and its clusters are gone.")
    elif verb == "resume":
        page.tell("This run has nothing left to do.")
    elif final := state.standing_writes:
        page.tell(f"This run cannot be undone. {final[0].intent.change.no_undo}")
    else:
        page.tell("This run has no change to undo.")
