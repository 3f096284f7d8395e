"""What must hold on every scenario of the library, whatever the scenario itself expects."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from kube.errors import NotInstalled
from kube.objects import ref_of
from runbooks import engine
from runbooks.authoring.testing import START, scripted_run
from runbooks.catalog import UNEXPLAINED, Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.engine.frontend import Review
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters, simulated_session
from runbooks.triage import triage
from tests.runbooks.workshop import Script

CATALOG = Catalog()
RUNBOOKS = [x.runbook for x in (*CATALOG, CATALOG[UNEXPLAINED]) if not x.runbook.is_procedure]


@cache
def scenario(name):
    return load_scenario(find_scenarios()[name])


def resolving(name):
    return [run for run in scenario(name).expect.runs if run.outcome == "resolved"]


INCIDENTS = [name for name in find_scenarios() if scenario(name).expect.findings]
RESOLVED = [name for name in find_scenarios() if resolving(name)]
FIXED = [name for name in RESOLVED if any(run.approve for run in resolving(name))]


@pytest.fixture
def play(tmp_path):
    def start(case, **options):
        simulation = Simulation(case, SimulatedClock(START))
        journal = Journal(tmp_path / "audit.jsonl")
        return simulation, simulated_session(simulation, CATALOG, journal, **options)

    return start


def found_in(session, runbook):
    """By a fresh run, as triage would hide a finding that another one explains."""
    state = engine.start(replace(session, writers={}), Script(), runbook)[0]
    return {key for key, each in state.targets.items() if each.diagnosis.evidence}


def ended_well(state):
    """Some scenarios have no running controller, and without one there is no all-clear."""
    if "fleet-controller has no available pod" in state.ended.reason:
        return state.ended.outcome == "could-not-tell"
    return state.ended.outcome.exit_code == 0


@pytest.mark.sampled
@pytest.mark.parametrize("name", RESOLVED)
def test_resolved_means_that_no_step_is_left_and_the_incident_is_gone(play, name):
    for run in resolving(name):
        _, session = play(scenario(name))
        state = scripted_run(session, run)
        assert state.ended.outcome == "resolved"
        assert not any(each.cursor for each in state.targets.values())
        if not state.is_requested:
            assert not found_in(session, run.runbook) & state.targets.keys()


@pytest.mark.sampled
@pytest.mark.parametrize("name", RESOLVED)
def test_a_fix_that_nothing_reacts_to_resolves_nothing(play, name):
    for run in resolving(name):
        _, session = play(replace(scenario(name), reactions=()))
        state = scripted_run(session, run)
        # Where leftovers are the whole incident, deleting them needs no controller.
        only_deletes = {each.intent.change.method for each in state.writes.values()} == {"delete"}
        assert state.ended.outcome != "resolved" or (only_deletes and name.startswith("stale-"))


@pytest.mark.sampled(one_in=4)
@pytest.mark.parametrize("name", FIXED)
def test_a_target_that_a_colleague_has_repaired_during_the_review_gets_no_write(play, name):
    for run in resolving(name):
        _, session = play(scenario(name))

        def colleague(_, session=session, run=run):
            scripted_run(session, run)

        frontend = Script((Review, colleague), approve=run.approve, acknowledge=run.acknowledge)
        frontend.manual = run.manual
        state = engine.start(session, frontend, run.runbook, run.targets, engine.Options(run.set))[
            0
        ]
        assert not state.events(e.WriteIntended)
        assert ended_well(state), state.ended.reason


@pytest.mark.sampled
@pytest.mark.parametrize("name", FIXED)
def test_a_target_that_was_repaired_before_the_resume_gets_no_write(play, name):
    for run in resolving(name):
        _, session = play(scenario(name))
        options = engine.Options(run.set)
        stopped = engine.start(session, Script(), run.runbook, run.targets, options)[0]
        scripted_run(session, run)
        frontend = Script(approve=run.approve, acknowledge=run.acknowledge)
        state = engine.resume(session, frontend, stopped.id)[0]
        assert not state.events(e.WriteIntended)
        assert ended_well(state), state.ended.reason


def verdicts(session, runbook, names):
    """A run that stops at its diagnosis."""
    frontend = Script()
    frontend.stop.set()
    state = engine.start(session, frontend, runbook.id, names)[0]
    return {key: each.diagnosis.verdict for key, each in state.targets.items()}


def every_target(simulation, runbook):
    objects = []
    for kind in runbook.target_resources:
        with suppress(NotInstalled):
            objects += simulation.management.find(kind)
    return [f"{obj['kind']}/{ref_of(obj).namespace}/{ref_of(obj).name}" for obj in objects]


@pytest.mark.sampled(one_in=2)
@pytest.mark.parametrize("name", [name for name in find_scenarios() if name.startswith("healthy")])
def test_no_runbook_finds_its_incident_on_any_healthy_object(play, name):
    simulation, session = play(scenario(name), read_only=True)
    for runbook in RUNBOOKS:
        for names in (every_target(simulation, runbook), []):
            seen = verdicts(session, runbook, names)
            assert not {"confirmed", "likely"} & set(seen.values()), (runbook.id, seen)


@pytest.mark.sampled
@pytest.mark.parametrize("name", INCIDENTS)
def test_triage_and_a_named_target_get_the_same_verdict(play, name):
    simulation, session = play(scenario(name), read_only=True)
    for finding in triage(simulated_clusters(simulation), CATALOG).findings:
        names = [finding.target.key] if finding.target.resource else []
        assert list(verdicts(session, finding.runbook, names).values()) == [finding.confidence]
