from datetime import UTC, datetime

import pytest

from runbooks.core.clock import SimulatedClock
from runbooks.simulation import load_scenario
from tests.faults.night import GITREPOS, LIBRARY, Night
from tests.harness.scenarios import Played


@pytest.fixture
def clock(monkeypatch):
    """Commands that run in this process wait in no time."""
    clock = SimulatedClock(datetime.now(UTC))
    monkeypatch.setattr("runbooks.engine.connect.RealClock", lambda: clock)
    return clock


@pytest.fixture(scope="module")
def paused(management_plane, tmp_path_factory):
    scenario = load_scenario(LIBRARY / "scenarios" / "paused.yaml")
    kubeconfig = tmp_path_factory.mktemp("paused") / "kubeconfig"
    with Played(
        scenario, SimulatedClock(datetime.now(UTC)), [management_plane], kubeconfig
    ) as played:
        yield (
            played,
            [
                *management_plane.api.list(GITREPOS),
                *management_plane.api.list("configmaps", "fleet-default"),
            ],
        )


@pytest.fixture
def night(paused, clock, tmp_path):
    """The scenario `paused`. Putting its objects back is quicker than staging it again."""
    played, objects = paused
    played.planes["management"].put_raw(objects)
    played.tick()
    yield Night(played, tmp_path)
    played.proxies["management"].heal()
