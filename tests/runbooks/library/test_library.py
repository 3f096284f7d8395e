"""The built-in library as a whole, in the sandbox."""

import random
from functools import cache
from itertools import combinations, product

import pytest

from runbooks.authoring.testing import START
from runbooks.catalog import Catalog
from runbooks.catalog.search import search
from runbooks.core.clock import SimulatedClock
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from tests.harness.cli import fleetmedic
from tests.harness.merging import MergeConflict, merged

CATALOG = Catalog()
IDS = [entry.runbook.id for entry in CATALOG]
SAMPLED_PAIRS = 80
NOT_FLEETS = ["pods", "secrets", "configmaps", "namespaces", "events", "jobs.batch"]
NOT_FLEETS += ["deployments.apps", "statefulsets.apps", "settings.management.cattle.io"]


@cache
def scenario(name):
    return load_scenario(find_scenarios()[name])


def triaged(case):
    return triage(simulated_clusters(Simulation(case, SimulatedClock(START))), CATALOG)


def named_in(report):
    return {name for f in report.findings for name in (f.runbook.id, *f.explains, *f.could_be)}


def test_it_lints_without_a_warning():
    done = fleetmedic("lint")
    assert (done.code, "warning:" in done.out + done.err) == (0, False), done.out


@pytest.mark.parametrize("names", [[], ["--seed", "7"]], ids=["as-written", "under-other-names"])
def test_every_scenario_goes_as_it_expects(names):
    done = fleetmedic("test", *names)
    assert done.code == 0, done.out


@pytest.mark.parametrize("runbook_id", IDS)
def test_a_runbook_is_whole(runbook_id):
    runbook, own = CATALOG[runbook_id].runbook, scenario(runbook_id)
    assert all([runbook.versions, runbook.cure, runbook.sources, runbook.look_alikes])
    assert own.expect.findings[0].runbook == runbook_id
    assert "resolved" in {run.outcome for run in own.expect.runs}
    assert any(name.startswith(f"{runbook_id}-not-") for name in find_scenarios())


@pytest.mark.parametrize("runbook_id", IDS)
def test_with_rights_to_fleets_kinds_alone_it_is_found_or_unchecked(runbook_id):
    simulation = Simulation(scenario(runbook_id), SimulatedClock(START))
    for sandbox, resource in product(simulation.sandboxes.values(), NOT_FLEETS):
        sandbox.forbid(resource)
    report = triage(simulated_clusters(simulation), CATALOG)
    assert runbook_id in named_in(report) | {each.runbook for each in report.unchecked}


@cache
def running_version(name):
    return triaged(scenario(name)).here.fleet


def incident_pairs():
    """Scenarios of different runbooks on the same installation."""
    incidents = [each for each in map(scenario, find_scenarios()) if each.expect.findings]
    return [
        (one, other)
        for one, other in combinations(incidents, 2)
        if (one.installation, one.contexts) == (other.installation, other.contexts)
        and one.expect.findings[0].runbook != other.expect.findings[0].runbook
    ]


def test_two_incidents_at_once_are_both_found(pytestconfig):
    """One may be folded into the other only where the library says that it causes it."""
    pairs = incident_pairs()
    if not pytestconfig.getoption("--all-scenarios"):
        pairs = random.Random(4).sample(pairs, SAMPLED_PAIRS)
    tried, lost = 0, []
    for pair in pairs:
        try:
            both = merged(*pair)
        except MergeConflict:
            continue
        # A scenario may swap the controller's image, and only one version can be running.
        if len({running_version(each.name) for each in pair}) > 1:
            continue
        tried += 1
        missing = {each.runbook for each in both.expect.findings} - named_in(triaged(both))
        lost += [f"{name} in {both.name}" for name in missing]
    print(f"{tried} of {len(pairs)} pairs can be merged")
    assert not lost, "\n".join(lost)
    assert tried >= SAMPLED_PAIRS / 4


def test_clusters_without_a_context_are_listed_and_are_no_failure():
    report = triaged(scenario("healthy-management-only"))
    assert report.exit_code == 0
    assert any(
        "no downstream context for fleet-default/edge-1" in x.reason for x in report.unchecked
    )


@pytest.mark.parametrize("runbook_id", IDS)
def test_its_title_finds_a_runbook(runbook_id):
    best = search(CATALOG, CATALOG[runbook_id].runbook.title)[:3]
    assert runbook_id in [hit.entry.runbook.id for hit in best]
