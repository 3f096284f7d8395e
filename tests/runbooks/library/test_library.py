"""The built-in library as a whole, in the sandbox."""

import random
from contextlib import suppress
from functools import cache
from itertools import combinations, islice, product

import pytest

from runbooks.authoring.testing import START
from runbooks.catalog import UNEXPLAINED, Catalog
from runbooks.catalog.search import search
from runbooks.core.clock import SimulatedClock
from runbooks.language.cases import find
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from tests.harness.cli import fleetmedic
from tests.harness.merging import MergeConflict, merged
from tests.harness.sampling import on_request

CATALOG = Catalog()
IDS = [x.runbook.id for x in CATALOG if not (x.runbook.only_notices or x.runbook.is_procedure)]
SAMPLED_PAIRS = 20
SAME_WORDS = [
    ["inline-chart", "manifest-rejected"],
    ["agent-cannot-reach-manager", "git-job-failed"],
    ["managed-chart-failed", "chart-fetch-failed"],
    ["helmop-not-accepted", "git-job-failed"],
]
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
    done = fleetmedic("lint", "-o", "json")
    assert (done.code, done.json["errors"], done.json["warnings"]) == (0, [], [])
    assert done.json["files"] > len(IDS) + len(find_scenarios())


@cache
def results(test, session, *options):
    """By name, for the scenarios that `test` will get. One command plays them, on all cores."""
    paths = [each.callspec.params["path"] for each in session.items if each.originalname == test]
    played = fleetmedic("test", *paths, *options, "-o", "json").json
    assert played["errors"] == []
    return {each["name"]: each for each in played["scenarios"]}


def check_scenario(path, request, *options):
    result = results(request.node.originalname, request.session, *options)[path.stem]
    for check in result["checks"]:
        story = [f"{path}:{check['line']}: {check['name']}", *check["differences"]]
        assert not check["differences"], "\n".join([*story, check.get("transcript", "")])
        assert check["warnings"] == []
    assert result["passed"]


@pytest.mark.sampled
@pytest.mark.parametrize("path", find_scenarios().values(), ids=lambda path: path.stem)
def test_a_scenario_goes_as_it_expects(path, request):
    check_scenario(path, request)


@pytest.mark.parametrize("path", find_scenarios().values(), ids=lambda path: path.stem)
def test_a_scenario_goes_the_same_under_other_names(path, request):
    check_scenario(path, request, "--seed", 7)


@pytest.mark.parametrize("runbook_id", IDS)
def test_a_runbook_is_whole(runbook_id):
    runbook, own = CATALOG[runbook_id].runbook, scenario(runbook_id)
    assert all([runbook.versions, runbook.cure, runbook.sources, runbook.look_alikes])
    assert own.expect.findings[0].runbook == runbook_id
    assert "resolved" in {run.outcome for run in own.expect.runs}
    assert any(name.startswith(f"{runbook_id}-not-") for name in find_scenarios())


@pytest.mark.sampled(one_in=3)
@pytest.mark.parametrize("runbook_id", IDS)
def test_with_rights_to_fleets_kinds_alone_it_is_found_or_unchecked(runbook_id):
    simulation = Simulation(scenario(runbook_id), SimulatedClock(START))
    for sandbox, resource in product(simulation.sandboxes.values(), NOT_FLEETS):
        sandbox.forbid(resource)
    report = triage(simulated_clusters(simulation), CATALOG)
    assert runbook_id in named_in(report) | {each.runbook for each in report.unchecked}


@cache
def alone(name):
    return triaged(scenario(name))


def incident_pairs():
    """Scenarios of different runbooks on the same installation."""
    incidents = [each for each in map(scenario, find_scenarios()) if each.expect.findings]
    return [
        (one, other)
        for one, other in combinations(incidents, 2)
        if (one.installation, one.contexts) == (other.installation, other.contexts)
        and one.expect.findings[0].runbook != other.expect.findings[0].runbook
    ]


def at_once(pairs):
    """Each pair that can hold at the same time, with the scenario of both."""
    for one, other in pairs:
        with suppress(MergeConflict):
            both = merged(one, other)
            # A scenario may swap the controller's image, and only one version can be running.
            if alone(one.name).here.fleet == alone(other.name).here.fleet:
                yield one, other, both


def effects_of(runbook_id):
    """What the library says that it causes, directly or through others."""
    effects, new = {UNEXPLAINED}, {runbook_id}
    while new := {name for each in new for name in CATALOG[each].runbook.causes} - effects:
        effects |= new
    return effects


def is_accounted_for(finding, report):
    name = finding.runbook.id
    return any(
        (each.runbook.id, each.target.ref) == (name, finding.target.ref)
        or (name in each.explains and name in effects_of(each.runbook.id))
        or (name in each.could_be and finding.confidence == "likely")
        for each in report.findings
    )


@pytest.mark.parametrize("most", [SAMPLED_PAIRS, on_request(None, id="all")])
def test_two_incidents_at_once_are_both_found(most):
    """Each keeps its target, or is folded into its cause. Only a guess may become a `could_be`."""
    pairs = incident_pairs()
    random.Random(4).shuffle(pairs)
    cases = list(islice(at_once(pairs), most))
    assert len(cases) >= SAMPLED_PAIRS
    lost = []
    for one, other, both in cases:
        report = triaged(both)
        lost += [
            f"{each.runbook.id} on {each.target} in {both.name}"
            for each in (*alone(one.name).findings, *alone(other.name).findings)
            if not is_accounted_for(each, report)
        ]
    assert not lost, "\n".join(lost)


def test_clusters_without_a_context_are_listed_and_are_no_failure():
    report = triaged(scenario("healthy-management-only"))
    assert report.exit_code == 0
    assert any(
        "no downstream context for fleet-default/edge-1" in x.reason for x in report.unchecked
    )


@pytest.mark.parametrize("step", [4, on_request(1)])
def test_search_ranks_first_what_triage_recognised_by_a_message(step):
    """Where only the cluster tells two runbooks apart, it may come second."""
    compared = 0
    for name in list(find_scenarios())[::step]:
        for finding in alone(name).findings if scenario(name).expect.findings else ():
            for message in (line.split(": ", 1)[-1] for line in finding.evidence):
                if any(find(case, message) for case in finding.runbook.cases):
                    compared += 1
                    ranked = [hit.entry.runbook.id for hit in search(CATALOG, message)]
                    ambiguous = ranked[:2] in SAME_WORDS
                    assert finding.runbook.id in ranked[: 1 + ambiguous], message
    assert compared > 50 / step
