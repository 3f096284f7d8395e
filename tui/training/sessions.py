"""Where training gets its clusters. Neither factory can give a Writer to a real one."""

from dataclasses import replace
from datetime import UTC, datetime

from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import UserError
from runbooks.core.model import ClusterInfo, RunRequest
from runbooks.engine import Session
from runbooks.journal.file import Journal
from runbooks.simulation import Scenario
from runbooks.training.coach import without_writers
from runbooks.training.drill import Drill
from tui.header import Header
from tui.sessions import RealSessions, SessionFactory
from tui.settings import Settings

# A verification that gives up after five minutes takes five seconds.
DRILL_SPEED = 60


class DrillSessions(SessionFactory):
    """The clusters of the `drill` being played. Without a `speed`, no time is waited for."""

    simulated = True

    def __init__(self, settings: Settings, speed: float | None = DRILL_SPEED) -> None:
        super().__init__(settings)
        self.drill: Drill | None = None
        self._speed = speed

    @property
    def header(self) -> Header:
        """Read-only is about real clusters. Whoever has it set must still be able to practise."""
        return Header(ClusterInfo("none", "none: no real cluster is used"), simulated=True)

    def prepare(self, scenario: Scenario, seed: int) -> Drill:
        clock = SimulatedClock(datetime.now(UTC), speed=self._speed)
        return Drill(scenario, self.settings.catalog, Journal(self.journal_path), clock, seed)

    def session_for(self, request: RunRequest) -> Session:
        return self._open()

    def _open(self) -> Session:
        if not self.drill:
            raise UserError("No drill is running. Choose one.")
        return self.drill.session


class GuidedSessions(RealSessions):
    """Real clusters, for which no Writer is ever made."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(Settings(replace(settings.flags, read_only=True)))

    def session_for(self, request: RunRequest) -> Session:
        return without_writers(super().session_for(request))
