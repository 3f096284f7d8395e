"""Picks the incident that a demo plays."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

from textual import on

from runbooks.catalog import BUILT_IN
from runbooks.core.errors import FormatError
from runbooks.core.wording import count
from runbooks.report.narration import BLANK, Line
from runbooks.simulation import Scenario, find_scenarios, load_scenario
from tui.keys import key
from tui.screens.listing import Listing
from tui.sessions import DemoSessions
from tui.settings import Settings
from tui.widgets.fields import Field
from tui.widgets.table import Item

# The names of the scenarios that show the product best, in order.
START_HERE = BUILT_IN / "start-here.json"
# Below this width a name would cut the title short, so it is left to the details.
ROOM_FOR_NAMES = 110

_INTRODUCTION = (
    "The demo runs real runbooks on simulated clusters. They recover only after a correct fix. No"
    " kubeconfig is read, and no real cluster is used."
)


class ScenariosScreen(Listing):
    ABOUT = f"{_INTRODUCTION} The list shows one scenario for each runbook. Press / to find more."
    BINDINGS = [key("enter", "open", "start", "Start this scenario and show its triage")]

    def __init__(self) -> None:
        super().__init__("Demo: choose an incident")
        self._main: list[Scenario] = []
        self._variants: list[Scenario] = []
        self._first: list[Scenario] = []

    def on_mount(self) -> None:
        settings = self.app.sessions.settings
        self.caption("Loading…")
        self.in_background("load", lambda: _scenarios(settings), self._loaded, self.show_failure)

    def on_resize(self) -> None:
        self.fill()

    def items(self, words: str) -> Sequence[Item]:
        if words.strip():
            every = (*self._main, *self._variants)
            return self._rows(x for x in every if Item("", (x.name, x.title)).matches(words))
        if not self._first:
            return self._rows(self._main)
        return [
            Item("start here", ("── Start here",), tone="heading"),
            *self._rows(self._first),
            Item("more incidents", ("── More incidents",), tone="heading"),
            *self._rows(each for each in self._main if each not in self._first),
        ]

    def fill(self, *, from_top: bool = False) -> None:
        super().fill(from_top=from_top)
        if self.table.cursor == 0 and self.table.current and not self._scenario:
            self.table.action_move(1)

    def describe(self, item: Item | None) -> None:
        lines, scenario = [], self._scenario
        if scenario:
            lines.append(Line("heading", scenario.title))
            lines += [Line("text", f"Alert: {scenario.page.strip()}")] if scenario.page else []
        elif not item and self.field.value:
            lines.append(Line("warning", "No match. Try other words, or press esc."))
        lines += [BLANK] if lines else []
        self.show_detail(scenario.name if scenario else "", [*lines, Line("quiet", _INTRODUCTION)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self._scenario)
        return super().check_action(action, parameters)

    @on(Field.Submitted)
    def action_open(self) -> None:
        if self._scenario and self.is_active:
            self.app.switch_sessions(DemoSessions(self.app.sessions.settings, self._scenario))

    async def action_back(self) -> None:
        sessions = self.app.sessions
        if isinstance(sessions, DemoSessions) and not sessions.scenario and not self.field.display:
            await self.app.action_quit()
        else:
            await super().action_back()

    @property
    def _scenario(self) -> Scenario | None:
        return self.table.current.value if self.table.current else None

    def _rows(self, scenarios: Iterable[Scenario]) -> list[Item]:
        cells = 2 if self.size.width >= ROOM_FOR_NAMES else 1
        return [Item(each.name, (each.title, each.name)[:cells], each) for each in scenarios]

    def _loaded(self, scenarios: tuple[list[Scenario], list[Scenario]]) -> None:
        self._main, self._variants = scenarios
        names = json.loads(START_HERE.read_text("utf-8"))
        self._first = [each for name in names for each in self._main if each.name == name]
        variants = count(self._variants, "variant")
        self.caption(f"{count(self._main, 'incident')}; / also finds {variants}")
        self.fill()


def _scenarios(settings: Settings) -> tuple[list[Scenario], list[Scenario]]:
    """Those that are named after a runbook, and their variants."""
    found, runbooks = [], {entry.runbook.id for entry in settings.catalog}
    for path in find_scenarios(settings.catalog.directories).values():
        # `fleetmedic lint` reports a broken one. It must not hide the others.
        with suppress(FormatError):
            found.append(load_scenario(path, settings.runbook_folders))
    return [x for x in found if x.name in runbooks], [x for x in found if x.name not in runbooks]
