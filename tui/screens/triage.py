"""The first screen: what is wrong here, causes first."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual.reactive import var

from runbooks.core.clock import skew_warning
from runbooks.core.model import RunRequest
from runbooks.report.narration import Line
from tui.dialogs import Ask
from tui.keys import key
from tui.screens.listing import Tab
from tui.screens.triage_rows import FindingsRow, Offer, describe_findings, triage_items
from tui.screens.viewer import view_readings
from tui.sessions import DemoSessions
from tui.triage_state import TriageState, run_triage
from tui.widgets.table import Item


class TriageScreen(Tab):
    ABOUT = (
        "These are the results of all checks on this cluster. Causes come before symptoms. This"
        " screen changes nothing. Paste an error or a log to search the library."
    )
    COLUMNS = ("FINDING", "RUNBOOK", "TARGET", "AFFECTS")
    BINDINGS = [
        key("enter", "open", "open", "Run the runbook on this row's targets, or the marked ones"),
        key("space", "expand", "expand", "List a row's targets, or mark one of them"),
        key("y", "view('yaml')", "yaml", "Show the objects of this finding"),
        key("l", "view('log')", "logs", "Show the logs of this finding"),
        key("ctrl+r,r", "refresh", "refresh", "Read the cluster again"),
        key("c", "copy", "copy", "Copy the command that runs this runbook", show=False),
        key("U", "upgrade", "upgrade-check", "Check an upgrade before it is made", show=False),
    ]

    triage = var(TriageState(), init=False)

    def __init__(self) -> None:
        super().__init__("Triage")
        self._expanded: set[str] = set()
        self._marked: set[str] = set()
        self._round = 0
        self._runs_seen = 0

    def on_mount(self) -> None:
        self.watch_triage(self.triage)
        # Imports hold the interpreter's lock, so even in a thread they would delay the first frame.
        self.call_after_refresh(self._begin)
        if isinstance(sessions := self.app.sessions, DemoSessions) and not sessions.scenario:
            self.call_later(self.action_demo)

    def on_screen_suspend(self) -> None:
        # A key pressed before the first frame covers this screen, which is then never drawn.
        self._begin()

    def _begin(self) -> None:
        if not self._round:
            self.action_refresh()

    def on_screen_resume(self) -> None:
        if self._runs_seen != len(self.app.frontends):
            self.action_refresh()

    def start_over(self) -> None:
        self._expanded.clear()
        self.field.clear()
        self.triage = TriageState()
        self.fill(from_top=True)
        self.action_refresh()

    def action_refresh(self) -> None:
        self._round += 1
        self._runs_seen = len(self.app.frontends)
        self._marked.clear()
        self.triage = self.triage.again()
        this_round = self._round

        def arrive(triage: TriageState) -> None:
            if this_round == self._round and self.triage.busy:
                self.triage = triage

        def progress(triage: TriageState) -> bool:
            return this_round == self._round and self.call_later(arrive, triage)

        work = partial(run_triage, self.app.sessions, progress)
        self.in_background("triage", work, arrive, lambda text: arrive(self.triage.failed(text)))

    def watch_triage(self, triage: TriageState) -> None:
        self.app.header = triage.header or self.app.sessions.header
        self.caption(triage.headline)
        self.table.columns = () if triage.error else self.COLUMNS
        self.title_bar.note = triage.status
        self.fill()

    def items(self, words: str) -> Sequence[Item]:
        triage = self.triage
        if skew := triage.report and triage.report.here.clock_skew:
            triage = replace(triage, warnings=(skew_warning(skew), *triage.warnings))
        return triage_items(triage, self.app.sessions, words, self._expanded, self._marked)

    def describe(self, item: Item | None) -> None:
        if item is None:
            self.show_detail("", [Line("quiet", "" if self.triage.busy else "No row matches.")])
        elif isinstance(item.value, Offer):
            self.show_detail(item.value.title, item.value.lines)
        else:
            lines = describe_findings(item.value, self._command(item.value), self.app.sessions)
            self.show_detail(item.value.runbook.title, lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        value = self.table.current and self.table.current.value
        if action == "open":
            return bool(self._picked or (value and value.action))
        if action == "expand":
            return bool(self._picked and self._picked.of_many)
        if action in ("view", "copy"):
            return bool(self._picked)
        return super().check_action(action, parameters)

    async def action_open(self) -> None:
        assert self.table.current
        if not (picked := self._picked):
            await self.run_action(self.table.current.value.action)
            return
        marked = [
            item.value
            for item in self.table.items
            if item.key in self._marked and item.value.runbook is picked.runbook
        ]
        targets = tuple(path for each in marked or [picked] for path in each.run_targets)
        self.app.open_run(RunRequest("run", picked.runbook.id, targets))

    def action_expand(self) -> None:
        assert self.table.current and self._picked
        toggled = self._marked if self._picked.child else self._expanded
        toggled ^= {self.table.current.key}
        self.fill()

    def action_view(self, kind: str) -> None:
        assert self._picked
        view_readings(self, self._picked.findings[0].readings, kind)

    def action_copy(self) -> None:
        assert self._picked
        self.copy(self._command(self._picked))

    async def action_upgrade(self) -> None:
        def entered(version: str | None) -> None:
            if version:
                self.app.open_upgrade(version)

        question = Line("text", "Which version of Fleet (0.x) or Rancher (2.x) do you plan?")
        await self.app.push_screen(Ask("Check an upgrade", [question]), entered)

    @property
    def _picked(self) -> FindingsRow | None:
        value = self.table.current and self.table.current.value
        return value if isinstance(value, FindingsRow) else None

    def _command(self, picked: FindingsRow) -> str:
        sessions = self.app.sessions
        if isinstance(sessions, DemoSessions) and sessions.scenario:
            # `fleetmedic run` would reach for a real cluster.
            return f"fleetmedic demo {sessions.scenario.name}"
        flags = sessions.settings.repeated_flags(self.app.header.cluster.context)
        return picked.command(flags)
