from datetime import UTC, datetime
from textwrap import dedent

import pytest

from runbooks.core.clock import SimulatedClock
from runbooks.simulation import Simulation, load_scenario


@pytest.fixture
def clock():
    return SimulatedClock(datetime(2026, 3, 1, 12, tzinfo=UTC))


@pytest.fixture
def scenario(tmp_path):
    """Write and load a scenario. The text given starts on line 3."""

    def load(text="", name="case"):
        path = tmp_path / "scenarios" / f"{name}.yaml"
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text("format: 1\ntitle: A case\n" + dedent(text).lstrip("\n"))
        return load_scenario(path)

    return load


@pytest.fixture
def simulate(scenario, clock):
    return lambda text="", seed=None: Simulation(scenario(text), clock, seed=seed)
