"""Where the app's clusters come from: a kubeconfig or dump, or a simulation.

A session is slow to make, as it imports the engine or the simulator. Ask for it in the background.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from kube.errors import ConfigError
from runbooks.core.clock import Clock, SimulatedClock
from runbooks.core.errors import UserError, suggest
from runbooks.core.model import ClusterInfo, RunRequest
from runbooks.journal.file import Journal
from runbooks.journal.state import RunState
from tui.header import Header
from tui.settings import Settings

if TYPE_CHECKING:
    from runbooks.engine import Session
    from runbooks.simulation import Scenario

# Nobody wants to sit through a simulated ten-minute backoff.
DEMO_SPEED = 10


class SessionFactory(ABC):
    """`runs` are the ids of the runs made on it. `page` is the alert that the engineer got."""

    simulated = False
    page = ""
    # None stands for all of them.
    runbooks_to_apply: Collection[str] | None = None
    # What the browser offers to list, beside the kinds that it has columns for.
    more_kinds: Collection[str] = ()

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.runs: set[str] = set()
        self._session: Session | None = None
        self._lock = threading.Lock()

    @property
    def journal_path(self) -> Path:
        return self.settings.simulated_path if self.simulated else self.settings.audit_path

    @property
    def header(self) -> Header:
        return Header(simulated=self.simulated, read_only=self.settings.read_only)

    def reaches(self, state: RunState) -> bool:
        """A simulated run's clusters last only as long as its demo."""
        return not state.simulated or state.id in self.runs

    def session(self) -> "Session":
        with self._lock:
            self._session = self._session or self._open()
            return self._session

    def session_for(self, request: RunRequest) -> "Session":
        return self.session()

    @abstractmethod
    def _open(self) -> "Session": ...


class RealSessions(SessionFactory):
    @property
    def header(self) -> Header:
        """The first frame names the context. What is wrong with it is told when it is opened."""
        header, settings = super().header, self.settings
        if not settings.flags.dumps:
            with suppress(ConfigError):
                name = settings.flags.context or settings.kubeconfig.current or ""
                is_production = settings.config.of(name).production
                header = Header(ClusterInfo(name, ""), False, header.read_only, is_production)
        return header

    def session_for(self, request: RunRequest) -> "Session":
        return self.session() if request.verb == "run" else self.settings.session(request)

    def _open(self) -> "Session":
        return self.settings.session()


class DemoSessions(SessionFactory):
    """Without a `scenario`, one is still to be chosen."""

    simulated = True

    def __init__(
        self, settings: Settings, scenario: "Scenario | None" = None, clock: Clock | None = None
    ) -> None:
        super().__init__(settings)
        self.scenario = scenario
        self.page = scenario.page if scenario else ""
        self._clock = clock or SimulatedClock(datetime.now(UTC), speed=DEMO_SPEED)

    def _open(self) -> "Session":
        from runbooks.simulation import Simulation
        from runbooks.simulation.loader import scenario_warnings
        from runbooks.simulation.session import simulated_session

        if not self.scenario:
            raise UserError("No scenario is running. Choose one.")
        simulation, journal = Simulation(self.scenario, self._clock), Journal(self.journal_path)
        settings = self.settings
        settings.warnings += scenario_warnings([self.scenario.path], settings.runbook_folders)
        return simulated_session(
            simulation, settings.catalog, journal, read_only=settings.read_only
        )


def scenario_named(settings: Settings, name: str) -> "Scenario":
    from runbooks.simulation import find_scenarios, load_scenario

    paths = find_scenarios(settings.catalog.directories)
    if name.strip() not in paths:
        raise UserError(f"There is no scenario `{name[:80]}`. {suggest(name, paths)}")
    return load_scenario(paths[name.strip()], settings.runbook_folders)
