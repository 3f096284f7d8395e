"""The library's scenarios on real API servers, under the roles of docs/roles.yaml.

By default: a sample of the runbooks' own incidents with their first run, and of the healthy ones.
`--all-scenarios` plays every scenario with every run.
"""

from functools import cache

import pytest

from runbooks.authoring.expectations import triage_differences
from runbooks.authoring.testing import START, check_run
from runbooks.catalog import Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.core.config import Flags
from runbooks.engine import Session
from runbooks.journal.file import Journal
from runbooks.probes.clusters import ClusterSet
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.triage import triage
from tui.settings import Settings

catalog = cache(Catalog)


def pytest_generate_tests(metafunc):
    everything = metafunc.config.getoption("--all-scenarios")
    chosen = [
        load_scenario(path)
        for name, path in find_scenarios().items()
        if everything or name in catalog() or name.startswith("healthy")
    ]
    # Changing the CRDs is the slow part, so scenarios of one version go together.
    chosen.sort(key=lambda each: each.installation.fleet if each.installation else "")
    metafunc.parametrize("scenario", chosen, ids=lambda each: each.name)


def bench_on(played, journal, read_only=False):
    scenario = played.scenario
    contexts = scenario.contexts if scenario.start_on == "management" else ()
    flags = Flags(str(played.kubeconfig), downstream=contexts, read_only=read_only)
    live = Settings(flags).session()
    clusters = ClusterSet(live.clusters.management, played.clock, live.clusters.downstream)
    return Session(
        catalog(), clusters, Journal(journal), live.writers, did_manual=played.did_manual
    )


@pytest.mark.sampled(one_in=5)
def test_scenario(scenario, stage, tmp_path, pytestconfig):
    journal, runs = tmp_path / "audit.jsonl", scenario.expect.runs
    if not pytestconfig.getoption("--all-scenarios"):
        runs = runs[:1] if scenario.name in catalog() else []
    played = stage(scenario, SimulatedClock(START))
    report = triage(bench_on(played, journal).clusters, catalog())
    assert list(triage_differences(report, scenario.expect)) == []
    for number, expected in enumerate(runs):
        if number:
            played = stage(scenario, SimulatedClock(START))
        check = check_run("", bench_on(played, journal, expected.read_only), expected)
        assert check.differences == [], check.transcript
