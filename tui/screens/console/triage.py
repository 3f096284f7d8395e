"""The first screen: what is wrong here, causes first.

Its first frame has no rows yet, so what makes them is imported later.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from textual.containers import Container
from textual.widget import Widget

from kube.objects import Ref
from runbooks.core.model import RunRequest
from runbooks.report.narration import Line
from tui.dialogs import Ask
from tui.keys import key
from tui.screens.console.page import ConsolePage
from tui.sessions import DemoSessions
from tui.triage_state import TriageState
from tui.widgets.prose import Prose
from tui.widgets.table import Item

if TYPE_CHECKING:
    from runbooks.browsing.sheets import Place
    from tui.screens.console.finding_rows import FindingsRow


class TriageScreen(ConsolePage):
    ABOUT = (
        "These are the results of all checks, and they follow the cluster as it changes. Causes"
        " come before symptoms. This screen changes nothing. Paste an error or a log to search"
        " the library."
    )
    COLUMNS = ("FINDING", "RUNBOOK", "TARGET", "SINCE", "AFFECTS", "TITLE")
    BINDINGS = [
        key("enter", "open", "open", "Run the runbook on this row's targets, or the marked ones"),
        key("space", "expand", "expand", "List a row's targets, or mark one of them"),
        key("t", "trace", "trace", "Show the deliveries of this row, down to the pod"),
        key("y", "view('yaml')", "yaml", "Show the objects of this finding"),
        key("l", "view('log')", "logs", "Show the logs of this finding"),
        key("c", "copy", "copy", "Copy the command that runs this runbook", show=False),
        key("U", "upgrade", "upgrade-check", "Check an upgrade before it is made", show=False),
    ]

    def __init__(self) -> None:
        super().__init__("Triage")
        self.table.spare = ("TITLE",)
        self._overview = Prose(id="overview")
        self._overview.border_title = "Deployments"
        self._expanded: set[str] = set()
        self._marked: set[str] = set()

    def panes(self) -> Iterable[Widget]:
        return self.table, Container(self.detail, self._overview, id="below")

    def on_mount(self) -> None:
        # Imports hold the interpreter's lock, so even in a thread they would delay the first frame.
        self.call_after_refresh(self.app.begin_watching)
        if isinstance(sessions := self.app.sessions, DemoSessions) and not sessions.scenario:
            self.call_later(self.action_demo)

    def on_screen_suspend(self) -> None:
        # A key pressed before the first frame covers this screen, which is then never drawn.
        self.app.begin_watching()

    def on_resize(self) -> None:
        self.call_after_refresh(self.catch_up)

    def start_over(self) -> None:
        self._most_rows = 0
        self._expanded.clear()
        self._marked.clear()
        self.field.clear()
        self.fill(from_top=True)

    def show_state(self, triage: TriageState) -> None:
        self.caption(triage.headline)
        self.table.columns = () if triage.error else self.COLUMNS
        self.fill()
        if triage.picture:
            self.table.hold()
        if triage.picture and self.has_class("-wide"):
            from tui.screens.console.other_rows import overview

            self._overview.update(overview(triage.picture))
        else:
            self._overview.update([])

    def items(self, words: str) -> Sequence[Item]:
        if not ((triage := self.app.triage).report or triage.error):
            return []
        from tui.screens.console.finding_rows import finding_items
        from tui.screens.console.other_rows import other_items

        others = (each for each in other_items(triage, self.app.sessions) if each.matches(words))
        return [*finding_items(triage, words, self._expanded, self._marked), *others]

    def describe(self, item: Item | None) -> None:
        if item is None:
            nothing = "No row matches. To find a GitRepo or a commit, press esc and then 5."
            self.show_detail("", [] if self.app.triage.busy else [Line("quiet", nothing)])
        elif picked := self._picked:
            from tui.screens.console.finding_rows import describe_findings

            app = self.app
            lines = describe_findings(picked, app.triage, self._command(picked), app.sessions)
            self.show_detail(picked.runbook.title, lines)
        else:
            self.show_detail(item.value.title, item.value.lines)

    def subjects(self) -> list[Ref]:
        if picked := self._picked:
            return [each.target.ref for each in picked.findings]
        return list(self.table.current.value.about) if self.table.current else []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        value = self.table.current and self.table.current.value
        if action == "open":
            return bool(self._picked or (value and value.action))
        if action == "expand":
            return bool(self._picked and self._picked.of_many)
        if action == "trace":
            return bool(self._trace)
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
        self._marked.clear()
        self.app.open_run(RunRequest("run", picked.runbook.id, targets))

    def action_expand(self) -> None:
        assert self.table.current and self._picked
        toggled = self._marked if self._picked.child else self._expanded
        toggled ^= {self.table.current.key}
        self.fill()

    def action_trace(self) -> None:
        if place := self._trace:
            self.app.open_place(place, way=["Triage"])

    def action_view(self, kind: str) -> None:
        from tui.screens.console.following import view_finding

        assert self._picked
        view_finding(self, self._picked.findings[0], kind)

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
    def _picked(self) -> "FindingsRow | None":
        if not self.table.current:
            return None
        from tui.screens.console.finding_rows import FindingsRow

        value = self.table.current.value
        return value if isinstance(value, FindingsRow) else None

    @property
    def _trace(self) -> "Place | None":
        if not (picture := self.app.triage.picture):
            return None
        from runbooks.browsing.browser import trace_of

        return trace_of(picture, self.subjects())

    def _command(self, picked: "FindingsRow") -> str:
        sessions = self.app.sessions
        if isinstance(sessions, DemoSessions) and sessions.scenario:
            # `fleetmedic run` would reach for a real cluster.
            return f"fleetmedic demo {sessions.scenario.name}"
        flags = sessions.settings.repeated_flags(self.app.header.cluster.context)
        return picked.command(flags)
