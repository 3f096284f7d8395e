"""No list of the console, and nothing that it leads to, shows a planted secret."""

import pytest

from runbooks.catalog import Catalog
from runbooks.simulation.session import simulated_clusters
from tests.harness.console import everything_shown, look_at
from tests.harness.sampling import scenario_names
from tests.safety.canaries import leaks, plant


@pytest.mark.sampled
@pytest.mark.parametrize("incident", scenario_names())
def test_no_row_holds_a_canary(simulate, incident):
    clusters = simulated_clusters(plant(simulate(incident)))
    shown = "\n".join(everything_shown(look_at(clusters, Catalog())))
    assert "[redacted]" in shown
    assert not leaks(shown)
