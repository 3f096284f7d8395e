"""The Textual app. It routes between screens, and decides nothing.

A screen that needs the engine or Jinja is imported when it opens, so the first frame does not wait.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from runbooks.core.model import RunRequest
from tui.base_app import BaseApp
from tui.screens.console.triage import TriageScreen
from tui.sessions import SessionFactory

if TYPE_CHECKING:
    from runbooks.browsing.sheets import Place


class Fleetmedic(BaseApp):
    """Opens on triage, or on the run that `request` asks for."""

    CSS_PATH = ["app.tcss", "console.tcss"]

    def __init__(self, sessions: SessionFactory, request: RunRequest | None = None) -> None:
        super().__init__(sessions)
        self.request = request

    def get_default_screen(self) -> Screen[Any]:
        return _run_screen(self.request) if self.request else TriageScreen()

    def open_run(self, request: RunRequest) -> None:
        self.push_screen(_run_screen(request))

    async def open_tab(self, name: str, pasted: str = "") -> None:
        self._back_to_triage()
        if name != "Triage":
            await self.push_screen(self._tab_screen(name, pasted))

    def open_place(self, place: "Place", way: Sequence[str] = ()) -> None:
        self.push_screen(self.browser(place, way=way))

    def browser(self, place: "Place", title: str = "", way: Sequence[str] = ()) -> Screen[Any]:
        from tui.screens.console.browser import BrowserScreen

        return BrowserScreen(place, title, way)

    def open_upgrade(self, version: str) -> None:
        from tui.screens.upgrade import UpgradeScreen

        self.push_screen(UpgradeScreen(version))

    async def open_demos(self) -> None:
        from tui.screens.scenarios import ScenariosScreen

        await self.push_screen(ScenariosScreen())

    def switch_sessions(self, sessions: SessionFactory) -> None:
        self.stop_watching()
        self.sessions, self.header = sessions, sessions.header
        self.read_again()
        self._back_to_triage().start_over()

    def _tab_screen(self, name: str, pasted: str) -> Screen[Any]:
        from runbooks.browsing.changes import Changes
        from runbooks.browsing.deliveries import Sources
        from runbooks.browsing.objects import Objects
        from runbooks.core.names import CLUSTERS
        from tui.screens.history import HistoryScreen
        from tui.screens.library import LibraryScreen

        if name in ("Library", "History"):
            return LibraryScreen(pasted) if name == "Library" else HistoryScreen()
        places: dict[str, Place] = {"Clusters": Objects(CLUSTERS), "Deployments": Sources()}
        return self.browser(places.get(name) or Changes(), name)

    def _back_to_triage(self) -> TriageScreen:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        first = self.screen_stack[0]
        assert isinstance(first, TriageScreen)
        return first


def _run_screen(request: RunRequest) -> Screen[Any]:
    from tui.screens.run import RunScreen

    return RunScreen(request)
