"""The app as `fleetmedic train` opens it."""

from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from tui.app import Fleetmedic
from tui.sessions import SessionFactory


class Training(Fleetmedic):
    """It has no triage and no tabs, so nothing leads from here to a run that can write."""

    CSS_PATH = ["../app.tcss", "training.tcss"]  # type: ignore[assignment]

    def __init__(self, sessions: SessionFactory, home: Callable[[], Screen[Any]]) -> None:
        super().__init__(sessions)
        self._home = home

    def get_default_screen(self) -> Screen[Any]:
        return self._home()
