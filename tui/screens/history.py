"""Earlier runs, to reopen, resume, undo or export."""

from collections.abc import Sequence
from functools import partial

from textual import events

from runbooks.core.model import RunRequest
from runbooks.core.wording import count, target_names
from runbooks.journal import events as e
from runbooks.journal.history import RunSummary, list_runs, load_run
from runbooks.journal.state import RunState
from runbooks.report.narration import Line, Tone, cluster_text, mode_text
from tui.header import Header
from tui.keys import key
from tui.screens.listing import Tab
from tui.screens.notes import open_note, remark_later
from tui.screens.record import (
    REMARK,
    RESUME_AND_UNDO,
    RecordScreen,
    Verb,
    can_continue,
    explain_idle_key,
)
from tui.transcript import Transcript, told
from tui.widgets.table import Item

MAX_REMARKS = 3


class HistoryScreen(Tab):
    ABOUT = (
        "These are the runs in the audit file, newest first. You can resume a run only on the"
        " cluster where it started."
    )
    COLUMNS = ("OUTCOME", "STARTED (UTC)", "RUNBOOK", "CONTEXT", "CHANGES")
    BINDINGS = [
        key("enter", "open", "open", "Show this run"),
        *RESUME_AND_UNDO,
        key("e,ctrl+s", "note", "note", "Show the incident note, to copy or save it"),
        REMARK,
        key("ctrl+r", "refresh", "refresh", "Read the audit file again", show=False),
    ]

    def __init__(self) -> None:
        super().__init__("History")
        self._state: RunState | None = None

    def on_screen_resume(self) -> None:
        self.action_refresh()

    def action_refresh(self) -> None:
        path = self.app.sessions.journal_path

        def read() -> list[Item]:
            return [_item(run) for run in reversed(list_runs(path))]

        self.in_background("runs", read, self._loaded, self.show_failure)

    def items(self, words: str) -> Sequence[Item]:
        return [x for x in self.all_items if x.matches(words) or x.key.startswith(words.strip())]

    def describe(self, item: Item | None) -> None:
        self._state = None
        self.workers.cancel_group(self, "run")
        if item:
            load = partial(load_run, self.app.sessions.journal_path, item.key)
            self.in_background("run", load, self._describe, self.show_failure)
        else:
            self.show_detail("", [Line("quiet", "There are no runs. Open a finding in Triage.")])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("open", "continue_run", "note", "remark"):
            return super().check_action(action, parameters)
        if self._state and action == "continue_run":
            return can_continue(self._state, parameters[0], self.app.sessions)
        return bool(self._state)

    def on_key(self, event: events.Key) -> None:
        if self._state and not self.field.has_focus:
            explain_idle_key(self, event.key, self._state)

    def action_open(self) -> None:
        state = self._state
        assert state
        config = self.app.sessions.settings.config.of(state.here.context)
        header = Header(
            simulated=state.simulated,
            read_only=state.read_only,
            production=config.production and not state.simulated,
        )
        transcript = Transcript(state.records[0])
        for record in state.records[1:]:
            transcript.add(record)
        self.app.push_screen(RecordScreen("", header.located(state.here), transcript))

    def action_continue_run(self, verb: Verb) -> None:
        assert self._state
        self.app.open_run(RunRequest(verb, self._state.id))

    def action_note(self) -> None:
        assert self._state
        open_note(self, self._state.id)

    async def action_remark(self) -> None:
        assert self._state
        await remark_later(self, self._state, lambda _: self.describe(self.table.current))

    def _loaded(self, items: list[Item]) -> None:
        self.all_items = items
        self.caption(count(items, "simulated run" if self.app.sessions.simulated else "run"))
        self.fill()

    def _describe(self, state: RunState) -> None:
        self._state = state
        remarks = [each for each in state.records if isinstance(each.event, e.Remarked)]
        lines = [
            Line("heading", state.title),
            *(line for each in remarks[-MAX_REMARKS:] for line in told(each, state)),
            Line("quiet", cluster_text(state.here)),
            Line("text", f"Targets: {target_names(state.targets) or 'none'}"),
        ]
        if state.hearsay.is_latest:
            lines.append(Line("warning", "It is from a hand-over file, and was not checked here."))
        if state.ended:
            lines += told(state.last_ending, state)
        else:
            lines.append(Line("warning", "Unfinished: it is still open, or it was interrupted."))
        self.show_detail(f"Run {state.id}, {mode_text(state)}", lines)
        self.refresh_bindings()


def _item(run: RunSummary) -> Item:
    tone: Tone = "good" if run.outcome and run.outcome.exit_code == 0 else "warning"
    started = run.started
    tone = "text" if started.is_drill else tone
    writes = "read-only" if started.mode == "read-only" else str(len(run.writes))
    cells = (run.state, f"{run.time:%Y-%m-%d %H:%M}", run.name, started.cluster.context)
    return Item(run.id, (*cells, writes), run, tone)
