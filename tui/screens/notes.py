"""The incident note and its remarks, for the screens that show a run."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from runbooks.core.errors import UserError
from runbooks.journal.events import Record
from runbooks.journal.file import Journal
from runbooks.journal.history import load_incident
from runbooks.journal.remarks import add_later, remark_from
from runbooks.journal.state import RunState
from runbooks.report import note
from runbooks.report.narration import Line
from tui.dialogs import Ask
from tui.screens.page import Page
from tui.screens.viewer import Note, ViewerScreen

NIGHT_HOURS = 12


def open_note(page: Page, run: str) -> None:
    """That of this run, and that of the whole night if it has other runs. Each also in short."""
    path, header = page.app.sessions.journal_path, page.header_bar.header
    template = page.app.sessions.settings.note_template

    def forms(title: str, runs: list[RunState], named: str) -> list[Note]:
        command, own = f"fleetmedic export {named}{runs[0].file_flag}", note.Note(runs)
        return [
            Note(title, command, partial(own.full, template)),
            Note(f"{title}, short", f"{command} --short", own.short),
        ]

    def write() -> list[Note]:
        runs = load_incident(path, [run])
        notes = forms(f"Incident {run}", runs, run)
        if not runs[0].simulated:
            since = runs[0].records[-1].time - timedelta(hours=NIGHT_HOURS)
            night = runs
            # Too many runs, or a damaged one, must not keep this run's note from being shown.
            with suppress(UserError):
                night = load_incident(path, [run], since)
            if len(night) > len(runs):
                named = f"--since {since:%Y-%m-%dT%H:%M:%SZ}"
                notes += forms(f"All {len(night)} runs since {since:%b %d %H:%M}", night, named)
        return notes

    page.in_background("note", write, lambda x: page.app.push_screen(ViewerScreen(x, header)))


def remark_dialog() -> Ask:
    text = (
        "It is saved in the audit file and the incident note. For the top of the note, start it"
        " with ticket:, severity:, cause: or impact:"
    )
    return Ask("Remark", [Line("quiet", text)])


async def remark_later(page: Page, state: RunState, then: Callable[[Record], object]) -> None:
    """For a run that is not being worked on."""

    def add(text: str) -> Record:
        return add_later(Journal(page.app.sessions.journal_path), state, remark_from(text))

    def answered(text: str | None) -> None:
        if text:
            page.in_background(f"remark {text}", partial(add, text), then)

    await page.app.push_screen(remark_dialog(), answered)
