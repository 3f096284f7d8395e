from dataclasses import replace

import pytest

from runbooks.authoring.testing import START
from runbooks.catalog import Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.journal.file import Journal
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_session
from tui.settings import Settings


def pytest_generate_tests(metafunc):
    """`incident` is each runbook's own scenario, and `sample` every fourth of those.

    With `--all-scenarios`, both are every scenario.
    """
    for name, step in {"incident": 1, "sample": 4}.items():
        if name in metafunc.fixturenames:
            names, catalog = list(find_scenarios()), Catalog()
            if not metafunc.config.getoption("--all-scenarios"):
                names = [each for each in names if each in catalog][::step]
            metafunc.parametrize(name, names)


@pytest.fixture
def simulate(monkeypatch):
    """`simulate(name)` puts a scenario where the command line and the app expect their clusters."""

    def start(name):
        simulation = Simulation(load_scenario(find_scenarios()[name]), SimulatedClock(START))

        def session(setup, *_, **__):
            journal = Journal(setup.audit_path)
            made = simulated_session(simulation, setup.catalog, journal, read_only=setup.read_only)
            # A test may rename a context.
            boxes = simulation.sandboxes
            writers = {boxes[each].endpoint.context: w for each, w in made.writers.items()}
            return replace(made, scenario="", writers=writers)

        monkeypatch.setattr(Settings, "session", session)
        return simulation

    return start
