"""The app as `fleetmedic train` opens it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from runbooks.core.model import RunRequest
from runbooks.training.questions import new_seed
from runbooks.training.roster import incident_named
from tui.app import Fleetmedic
from tui.screens.console.triage import TriageScreen
from tui.sessions import SessionFactory
from tui.settings import Settings
from tui.training.console import DrillBrowser
from tui.training.drills import DrillsScreen, Exercise
from tui.training.guide import GuideScreen
from tui.training.play import Play
from tui.training.run import DrillRunScreen
from tui.training.sessions import DrillSessions, GuidedSessions

if TYPE_CHECKING:
    from runbooks.browsing.sheets import Place


class Training(Fleetmedic):
    """It keeps the sessions that it was given, so no key leads to a real cluster's Writer."""

    CSS_PATH = ["../app.tcss", "../console.tcss", "training.tcss"]

    def __init__(self, sessions: SessionFactory, home: Callable[[], Screen[Any]]) -> None:
        super().__init__(sessions)
        self._home = home

    def get_default_screen(self) -> Screen[Any]:
        return self._home()

    def switch_sessions(self, sessions: SessionFactory) -> None:
        self._refuse("Training cannot switch to other clusters.")

    def switch_context(self, name: str) -> None:
        self.switch_sessions(self.sessions)

    async def open_demos(self) -> None:
        self.switch_sessions(self.sessions)

    def _refuse(self, text: str) -> None:
        self.notify(text, severity="warning")


class Drilling(Training):
    """Its console is that of a night on call, with a drill's screens in the places of its own."""

    def __init__(self, sessions: DrillSessions, seed: int | None, first: Exercise | None) -> None:
        super().__init__(sessions, lambda: DrillsScreen(sessions, seed, first))
        self._drills = sessions

    def on_diagnose(self) -> None:
        self._play.diagnose()

    def open_run(self, request: RunRequest) -> None:
        self.push_screen(DrillRunScreen(request, self._drills.drill.course))

    async def open_tab(self, name: str, pasted: str = "") -> None:
        if name in ("Library", "History") and self._drills.withholds:
            self._refuse(f"{name} opens once you have given your diagnosis.")
        else:
            await super().open_tab(name, pasted)

    def browser(self, place: "Place", title: str = "", way: Sequence[str] = ()) -> Screen[Any]:
        return DrillBrowser(place, title, way)

    def _back_to_triage(self) -> TriageScreen:
        return self._play.back_to_console()

    @property
    def _play(self) -> Play:
        home = self.screen_stack[0]
        assert isinstance(home, DrillsScreen) and home.play
        return home.play


def drills_app(
    settings: Settings, name: str | None, first: Exercise | None, seed: int | None
) -> Training:
    first = incident_named(name, settings.catalog) if name else first
    return Drilling(DrillSessions(settings), seed, first)


def guided_app(
    settings: Settings, name: str | None, targets: tuple[str, ...], seed: int | None
) -> Training:
    sessions = GuidedSessions(settings)
    catalog = sessions.settings.catalog
    request = RunRequest("run", catalog[name].runbook.id, targets) if name else None
    return Training(sessions, lambda: GuideScreen(new_seed() if seed is None else seed, request))
