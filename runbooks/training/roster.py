"""The drills on offer, how they went before, and the choice of a mystery."""

import random
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from runbooks.catalog import Catalog
from runbooks.core.errors import UserError
from runbooks.journal.history import list_runs
from runbooks.simulation import Scenario, find_scenarios, load_scenario
from runbooks.training.drill import check_playable

HEALTHY_SHARE = 0.2


@dataclass(frozen=True)
class Attempt:
    time: datetime
    seed: int
    points: int
    out_of: int

    @property
    def percent(self) -> int:
        return 100 * self.points // max(self.out_of, 1)


def drills(catalog: Catalog) -> list[Scenario]:
    """The scenarios that are named after a runbook or have `drill`, the healthy ones last."""
    found, runbooks = [], (entry.runbook for entry in catalog)
    listed = {each.id for each in runbooks if not (each.only_notices or each.is_procedure)}
    for name, path in find_scenarios(catalog.directories).items():
        # `fleetmedic lint` reports a broken one. It must not hide the others.
        with suppress(UserError):
            scenario = load_scenario(path, catalog.directories)
            if scenario.drill or name in listed:
                check_playable(scenario)
                found.append(scenario)
    return sorted(found, key=lambda each: not each.expect.findings)


def mystery(scenarios: list[Scenario], seed: int) -> Scenario:
    generator = random.Random(f"{seed} mystery")
    healthy = generator.random() < HEALTHY_SHARE
    pool = [each for each in scenarios if bool(each.expect.findings) != healthy]
    return generator.choice(pool or scenarios)


def past_attempts(journal: Path) -> dict[str, list[Attempt]]:
    """By scenario, oldest first."""
    attempts: dict[str, list[Attempt]] = {}
    for run in list_runs(journal):
        if score := run.score:
            attempt = Attempt(run.time, score.seed, score.points, score.out_of)
            attempts.setdefault(score.scenario, []).append(attempt)
    return attempts
