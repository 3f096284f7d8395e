"""Runs a scenario's expectations on the real engine, with a fixed clock and scripted answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from runbooks.authoring.expectations import run_differences, transcript, triage_differences
from runbooks.catalog import Catalog
from runbooks.clock import SimulatedClock
from runbooks.engine import Bench, Options, start
from runbooks.engine.headless import Headless, check_approvals
from runbooks.engine.simulated import simulated_bench, simulated_site
from runbooks.errors import UserError
from runbooks.journal.file import Journal
from runbooks.journal.state import RunState
from runbooks.scenarios import Scenario, Simulation
from runbooks.scenarios.model import ExpectedRun
from runbooks.triage import triage

START = datetime(2030, 1, 15, 3, 0, tzinfo=UTC)
# The outcome of a run that refuses its input and never starts.
BAD_INPUT = "bad-input"


@dataclass(frozen=True)
class Check:
    """One expectation of a scenario. It has passed if there are no `differences`."""

    name: str
    differences: list[str]
    transcript: str = ""
    line: int = 1


def check_scenario(
    scenario: Scenario, catalog: Catalog, seed: int | None = None
) -> Iterator[Check]:
    """Raises UserError if the scenario cannot be built. With a seed it plays under other names."""

    def line(*keys: str | int) -> int:
        return scenario.document.line_of(("expect", *keys))

    simulation = Simulation(scenario, SimulatedClock(START), seed=seed)
    expect = simulation.scenario.expect
    report = triage(simulated_site(simulation), catalog)
    yield Check("triage", list(triage_differences(report, expect)), line=line("findings"))
    with TemporaryDirectory() as folder:
        for number, expected in enumerate(expect.runs, 1):
            if number > 1:
                simulation = Simulation(scenario, SimulatedClock(START), seed=seed)
            journal = Journal(Path(folder, "audit.jsonl"))
            bench = simulated_bench(simulation, catalog, journal, read_only=expected.read_only)
            check = check_run(f"run {number} ({expected.runbook})", bench, expected)
            check.differences.extend(map(str, simulation.misses))
            yield replace(check, line=line("runs", number - 1))


def check_run(name: str, bench: Bench, expected: ExpectedRun) -> Check:
    try:
        state = scripted_run(bench, expected)
    except UserError as error:
        if expected.outcome != BAD_INPUT:
            return Check(name, [f"the run did not start: {error}"])
        missing = [text for text in expected.says if text not in str(error)]
        return Check(name, [f"the refusal never says: {text}" for text in missing], str(error))
    return Check(name, list(run_differences(state, expected)), transcript(state))


def scripted_run(bench: Bench, expected: ExpectedRun) -> RunState:
    steps = bench.catalog[expected.runbook].runbook.steps
    check_approvals([*expected.approve, *expected.manual], {step.id: step.kind for step in steps})
    front = Headless(expected.approve, expected.acknowledge, manual=expected.manual)
    return start(bench, front, expected.runbook, expected.targets, Options(expected.set))[0]
