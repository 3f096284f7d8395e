"""The app as `fleetmedic train` opens it."""

from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from runbooks.core.model import RunRequest
from runbooks.training.drill import check_playable
from runbooks.training.questions import new_seed
from tui.app import Fleetmedic
from tui.sessions import SessionFactory, scenario_named
from tui.settings import Settings
from tui.training.drills import DrillsScreen, Exercise
from tui.training.guide import GuideScreen
from tui.training.sessions import DrillSessions, GuidedSessions


class Training(Fleetmedic):
    """It has no triage and no tabs, so nothing leads from here to a run that can write."""

    CSS_PATH = ["../app.tcss", "../console.tcss", "training.tcss"]

    def __init__(self, sessions: SessionFactory, home: Callable[[], Screen[Any]]) -> None:
        super().__init__(sessions)
        self._home = home

    def get_default_screen(self) -> Screen[Any]:
        return self._home()


def drills_app(
    settings: Settings, name: str | None, first: Exercise | None, seed: int | None
) -> Training:
    if name:
        check_playable(first := scenario_named(settings, name))
    sessions = DrillSessions(settings)
    return Training(sessions, lambda: DrillsScreen(sessions, seed, first))


def guided_app(
    settings: Settings, name: str | None, targets: tuple[str, ...], seed: int | None
) -> Training:
    sessions = GuidedSessions(settings)
    catalog = sessions.settings.catalog
    request = RunRequest("run", catalog[name].runbook.id, targets) if name else None
    return Training(sessions, lambda: GuideScreen(new_seed() if seed is None else seed, request))
