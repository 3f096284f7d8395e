"""The library's scenarios in the sandbox, with something between the engine and each cluster."""

from dataclasses import replace

from runbooks.authoring.testing import START
from runbooks.catalog.loading import BUILT_IN
from runbooks.core.clock import SimulatedClock
from runbooks.simulation import Simulation
from runbooks.simulation.session import simulated_session
from tests.faults.night import catalog

# One for each runbook.
FOLDERS = sorted(path for path in (BUILT_IN / "scenarios").iterdir() if path.is_dir())


def bench_behind(wrap, scenario, journal):
    session = simulated_session(Simulation(scenario, SimulatedClock(START)), catalog(), journal)
    management, *downstream = map(wrap, (session.clusters.management, *session.clusters.downstream))
    return replace(
        session, clusters=replace(session.clusters, management=management, downstream=downstream)
    )
