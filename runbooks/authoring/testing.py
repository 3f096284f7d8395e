"""Runs a scenario's expectations on the real engine, with a fixed clock and scripted answers."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from runbooks.authoring.expectations import (
    LibraryChange,
    run_differences,
    transcript,
    triage_differences,
    upgrade_differences,
)
from runbooks.catalog import BUILT_IN, UNEXPLAINED, Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import UserError
from runbooks.engine import Options, Session, start
from runbooks.engine.headless import Headless, check_approvals
from runbooks.journal.file import Journal
from runbooks.journal.state import RunState
from runbooks.simulation import Scenario, Simulation
from runbooks.simulation.model import ExpectedRun
from runbooks.simulation.session import simulated_clusters, simulated_session
from runbooks.triage import triage
from runbooks.upgrade import check_upgrade

START = datetime(2030, 1, 15, 3, 0, tzinfo=UTC)
# The outcome of a run that refuses its input and never starts.
BAD_INPUT = "bad-input"


@dataclass(frozen=True)
class Comparison:
    """One expectation of a scenario. It has passed if there are no `differences`."""

    name: str
    differences: list[str]
    transcript: str = ""
    line: int = 1
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, found: Iterable[str], transcript: str = "") -> "Comparison":
        found = list(found)
        warnings = [str(each) for each in found if isinstance(each, LibraryChange)]
        differences = [each for each in found if not isinstance(each, LibraryChange)]
        return cls(name, differences, transcript, warnings=warnings)


def check_scenario(
    scenario: Scenario, catalog: Catalog, seed: int | None = None, tested: Collection[str] = ()
) -> Iterator[Comparison]:
    """Raises UserError if the scenario cannot be built. With a seed it plays under other names.

    With `tested`, triage leaves out the runbooks that have nothing to do with those or with the
    scenario, so that the time does not grow with the library.
    """

    def line(*keys: str | int) -> int:
        return scenario.document.line_of(("expect", *keys))

    simulation = Simulation(scenario, SimulatedClock(START), seed=seed)
    expect = simulation.scenario.expect
    related = _related({*tested, *_named_in(scenario)}, catalog)
    report = triage(simulated_clusters(simulation), catalog, only=related if tested else None)
    # A scenario that expects no finding says that of every runbook.
    unrelated = {x.runbook.id for x in catalog} - related if expect.findings else set()
    built_in = _out_of_the_authors_hands(scenario, catalog)
    check = Comparison.of("triage", triage_differences(report, expect, built_in, unrelated))
    yield replace(check, line=line("findings"))
    for number, upgrade in enumerate(expect.upgrades):
        checked = check_upgrade(simulated_clusters(simulation), catalog, upgrade.to)
        differences = upgrade_differences(checked, upgrade)
        yield replace(
            Comparison.of(f"upgrade to {upgrade.to}", differences), line=line("upgrades", number)
        )
    with TemporaryDirectory() as folder:
        for number, expected in enumerate(expect.runs, 1):
            if number > 1:
                simulation = Simulation(scenario, SimulatedClock(START), seed=seed)
            journal = Journal(Path(folder, "audit.jsonl"))
            session = simulated_session(simulation, catalog, journal, read_only=expected.read_only)
            check = check_run(f"run {number} ({expected.runbook})", session, expected, built_in)
            check.differences.extend(map(str, simulation.misses))
            yield replace(check, line=line("runs", number - 1))


def _named_in(scenario: Scenario) -> set[str]:
    expect, folder = scenario.expect, Path(scenario.document.name).parent.name
    named = [each.runbook for each in expect.detected] + [each.runbook for each in expect.runs]
    return {folder, *named, *(expect.unchecked or ())}


def _related(ids: set[str], catalog: Catalog) -> set[str]:
    """With their symptoms and the causes of both, since those decide what is folded."""
    causes = {entry.runbook.id: set(entry.runbook.causes) for entry in catalog}
    if UNEXPLAINED in ids:
        return {*ids, *causes}
    while symptoms := {name for each in ids for name in causes.get(each, ())} - ids:
        ids = ids | symptoms
    return {UNEXPLAINED, *ids, *(key for key, effects in causes.items() if effects & ids)}


def is_for_a_replaced_runbook(scenario: Scenario, catalog: Catalog) -> bool:
    """A built-in scenario follows the built-in runbook, so it cannot bind a team's copy."""
    named = (catalog.working(each) for each in _named_in(scenario) if each in catalog)
    return _is_built_in(scenario) and not all(entry.built_in for entry in named)


def _is_built_in(scenario: Scenario) -> bool:
    return Path(scenario.document.name).resolve().is_relative_to(BUILT_IN.resolve())


def _out_of_the_authors_hands(scenario: Scenario, catalog: Catalog) -> set[str]:
    if _is_built_in(scenario):
        return set()
    entries = (*catalog, catalog.working(UNEXPLAINED))
    return {entry.runbook.id for entry in entries if entry.built_in}


def check_run(
    name: str, session: Session, expected: ExpectedRun, built_in: Collection[str] = ()
) -> Comparison:
    try:
        state = scripted_run(session, expected)
    except UserError as error:
        if expected.outcome != BAD_INPUT:
            return Comparison(name, [f"the run did not start: {error}"])
        missing = [text for text in expected.says if text not in str(error)]
        return Comparison(name, [f"the refusal never says: {text}" for text in missing], str(error))
    entry = session.catalog.working(expected.runbook)
    added = "".join(each.document.text for each in entry.additions)
    differences = run_differences(state, expected, built_in, entry.document.text, added)
    return Comparison.of(name, differences, transcript(state))


def scripted_run(session: Session, expected: ExpectedRun) -> RunState:
    steps = session.catalog[expected.runbook].runbook.steps
    check_approvals([*expected.approve, *expected.manual], {step.id: step.kind for step in steps})
    frontend = Headless(expected.approve, expected.acknowledge, manual=expected.manual)
    return start(session, frontend, expected.runbook, expected.targets, Options(expected.set))[0]
