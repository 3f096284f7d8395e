"""Picks the incident that a demo plays."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from runbooks.core.errors import FormatError
from runbooks.core.wording import count
from runbooks.report.narration import BLANK, Line
from runbooks.simulation import find_scenarios, load_scenario
from tui.keys import key
from tui.screens.listing import Listing
from tui.sessions import DemoSessions
from tui.settings import Settings
from tui.widgets.table import Item

_INTRODUCTION = (
    "The demo runs real runbooks on simulated clusters. They recover only after a correct fix. No"
    " kubeconfig is read, and no real cluster is used."
)


class ScenariosScreen(Listing):
    ABOUT = f"{_INTRODUCTION} The list shows one scenario for each runbook. Press / to find more."
    BINDINGS = [key("enter", "open", "start", "Start this scenario and show its triage")]

    def __init__(self) -> None:
        super().__init__("Demo: choose an incident")
        self._main: list[Item] = []
        self._variants: list[Item] = []

    def on_mount(self) -> None:
        settings = self.app.sessions.settings
        self.caption("Loading…")
        self.in_background("load", lambda: _scenarios(settings), self._loaded, self.show_failure)

    def items(self, words: str) -> Sequence[Item]:
        if not words.strip():
            return self._main
        return [item for item in (*self._main, *self._variants) if item.matches(words)]

    def describe(self, item: Item | None) -> None:
        page = item.value.page.strip() if item else ""
        lines = [Line("heading", item.value.title)] if item else []
        if page:
            lines.append(Line("text", f"Alert: {page}"))
        self.show_detail("", [*lines, BLANK, Line("quiet", _INTRODUCTION)])

    def action_open(self) -> None:
        if self.table.current and self.is_active:
            self.app.switch_sessions(
                DemoSessions(self.app.sessions.settings, self.table.current.value)
            )

    async def action_back(self) -> None:
        sessions = self.app.sessions
        if isinstance(sessions, DemoSessions) and not sessions.scenario and not self.field.display:
            await self.app.action_quit()
        else:
            await super().action_back()

    def _loaded(self, items: tuple[list[Item], list[Item]]) -> None:
        self._main, self._variants = items
        variants = count(self._variants, "variant")
        self.caption(f"{count(self._main, 'incident')}; / also finds {variants}")
        self.fill()


def _scenarios(settings: Settings) -> tuple[list[Item], list[Item]]:
    main, variants, runbooks = [], [], {entry.runbook.id for entry in settings.catalog}
    for name, path in find_scenarios(settings.catalog.directories).items():
        # `fleetmedic lint` reports a broken one. It must not hide the others.
        with suppress(FormatError):
            scenario = load_scenario(path, settings.runbook_folders)
            item = Item(name, (name, scenario.title), scenario)
            if name in runbooks:
                main.append(replace(item, tone="heading"))
            else:
                variants.append(item)
    return main, variants
