"""Where training gets its clusters. Neither factory can give a Writer to a real one."""

from dataclasses import replace
from datetime import UTC, datetime

from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import UserError
from runbooks.core.model import ClusterInfo, RunRequest
from runbooks.engine import Session
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.training.coach import without_writers
from runbooks.training.drill import Drill
from runbooks.training.roster import Incident
from tui.header import Header
from tui.sessions import RealSessions, SessionFactory
from tui.settings import Settings

# A verification that gives up after five minutes takes five seconds.
DRILL_SPEED = 60


class DrillSessions(SessionFactory):
    """The clusters of the drill being played. Without a `speed`, no time is waited for."""

    simulated = True

    def __init__(self, settings: Settings, speed: float | None = DRILL_SPEED) -> None:
        super().__init__(settings)
        self._drill: Drill | None = None
        self._speed = speed

    @property
    def header(self) -> Header:
        """Read-only is about real clusters. Whoever has it set must still be able to practise."""
        return Header(ClusterInfo("none", "none: no real cluster is used"), simulated=True)

    @property
    def drill(self) -> Drill:
        if not self._drill:
            raise UserError("No drill is running. Choose one.")
        return self._drill

    @property
    def withholds(self) -> bool:
        return self.runbooks_to_apply is not None

    def prepare(self, incident: Incident, began: e.DrillBegan) -> Drill:
        clock = SimulatedClock(datetime.now(UTC), speed=self._speed)
        return Drill(incident, self.settings.catalog, Journal(self.journal_path), clock, began)

    def play(self, drill: Drill) -> None:
        """The console judges no runbook until `reveal`."""
        self._drill, self.page, self.runs = drill, drill.alert, set()
        self.runbooks_to_apply, self.more_kinds = (), drill.kinds

    def reveal(self) -> None:
        self.runbooks_to_apply = None

    def session(self) -> Session:
        return self._open()

    def _open(self) -> Session:
        return self.drill.session


class GuidedSessions(RealSessions):
    """Real clusters, for which no Writer is ever made."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(Settings(replace(settings.flags, read_only=True)))

    def session_for(self, request: RunRequest) -> Session:
        return without_writers(super().session_for(request))
