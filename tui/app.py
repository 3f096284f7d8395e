"""The Textual app. It routes between screens, and decides nothing.

A screen that needs the engine or Jinja is imported when it opens, so the first frame does not wait.
"""

from typing import Any

from textual.screen import Screen

from runbooks.core.model import RunRequest
from tui.base_app import BaseApp
from tui.screens.clusters import ClustersScreen
from tui.screens.triage import TriageScreen
from tui.sessions import SessionFactory


class Fleetmedic(BaseApp):
    """Opens on triage, or on the run that `request` asks for."""

    CSS_PATH = "app.tcss"

    def __init__(self, sessions: SessionFactory, request: RunRequest | None = None) -> None:
        super().__init__(sessions)
        self.request = request

    def get_default_screen(self) -> Screen[Any]:
        return _run_screen(self.request) if self.request else TriageScreen()

    def open_run(self, request: RunRequest) -> None:
        self.push_screen(_run_screen(request))

    async def open_tab(self, name: str, pasted: str = "") -> None:
        from tui.screens.history import HistoryScreen
        from tui.screens.library import LibraryScreen

        triage = self._back_to_triage()
        if name == "Library":
            await self.push_screen(LibraryScreen(pasted))
        elif name == "Clusters":
            await self.push_screen(ClustersScreen(triage))
        elif name == "History":
            await self.push_screen(HistoryScreen())

    def open_upgrade(self, version: str) -> None:
        from tui.screens.upgrade import UpgradeScreen

        self.push_screen(UpgradeScreen(version))

    async def open_demos(self) -> None:
        from tui.screens.scenarios import ScenariosScreen

        await self.push_screen(ScenariosScreen())

    def switch_sessions(self, sessions: SessionFactory) -> None:
        self.sessions, self.header = sessions, sessions.header
        self._back_to_triage().start_over()

    def _back_to_triage(self) -> TriageScreen:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        first = self.screen_stack[0]
        assert isinstance(first, TriageScreen)
        return first


def _run_screen(request: RunRequest) -> Screen[Any]:
    from tui.screens.run import RunScreen

    return RunScreen(request)
