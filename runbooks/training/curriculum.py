"""The order in which drills are offered, and the choice of one without naming it."""

import random
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import get_args

from kube.text.documents import read_document
from runbooks.catalog import Catalog
from runbooks.core.errors import UserError
from runbooks.core.model import Stage
from runbooks.core.strict import Strict, load_strict
from runbooks.simulation import Scenario
from runbooks.simulation.model import Symptom
from runbooks.training.record import TrainingRecord
from runbooks.training.roster import AND, Incident, incidents, playable
from runbooks.training.situation import decisions_of, stages_of

HEALTHY_SHARE = 0.2
# No decision may be right so often that giving it every time pays.
EXAM = ("wait", "fix", "fix", "escalate", "escalate", "two faults", "any", "any")

# What has happened once a delivery has passed each stage.
PASSED: dict[Stage, str] = {
    "controllers": "Fleet's controllers run and take the source",
    "fetched": "Fleet accepts the source and reads from it",
    "built": "the source's files are packed into Bundles",
    "targeted": "each matching cluster gets a BundleDeployment",
    "released": "no pause or limit holds the new version back",
    "connected": "the cluster's agent registers and checks in",
    "applied": "the agent installs the bundle with Helm",
    "ready": "the resources of the bundle become ready",
    "in-sync": "the resources stay as the bundle has them",
}


class _File(Strict):
    first: list[str]
    two_faults: list[str]
    alerts: dict[Symptom, list[str]]


@dataclass(frozen=True, eq=False)
class Unit:
    """Drills that belong together. Whoever chooses a unit of one `stage` knows that answer."""

    name: str
    about: str
    incidents: Sequence[Incident]
    stage: Stage | None = None

    def passed(self, record: TrainingRecord) -> int:
        return sum(record.has_passed(each.name) for each in self.incidents)

    def next(self, record: TrainingRecord, seed: int) -> Incident:
        """One that is new, or else one that was failed, or else the one played longest ago."""
        last = {each.scenario: index for index, each in enumerate(record.drills)}
        shuffled = random.Random(f"{seed} unit").sample(self.incidents, len(self.incidents))
        return min(shuffled, key=lambda x: (record.has_passed(x.name), last.get(x.name, -1)))


class Curriculum:
    """It reads every scenario, which takes about a second."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.singles = incidents(catalog)
        self._by_name = {each.name: each for each in self.singles}
        self.doubles: list[Incident] = []
        for pair in _file().two_faults:
            # A team may have replaced one of the two.
            with suppress(KeyError, UserError):
                self.doubles.append(playable(*(self._by_name[x].scenario for x in pair.split(AND))))

    @property
    def first(self) -> Unit:
        chosen = [self._by_name[each] for each in first_drills() if each in self._by_name]
        return Unit("first drills", "The incidents that everyone should know", chosen)

    @property
    def units(self) -> list[Unit]:
        """Every incident is in one of them."""
        first, teams, others = self.first, [], list(self.doubles)
        by_stage: dict[Stage, list[Incident]] = defaultdict(list)
        for each in (x for x in self.singles if x not in first.incidents):
            if not each.is_built_in:
                teams.append(each)
            elif stage := self._stage_of(each.scenario):
                by_stage[stage].append(each)
            else:
                others.append(each)
        staged = (
            Unit(stage, f"Stage {number}: {PASSED[stage]}", by_stage[stage], stage)
            for number, stage in enumerate(get_args(Stage), 1)
        )
        units = [
            first,
            Unit("your team's", "The incidents of your own runbooks", teams),
            *staged,
            Unit("mixed", "Two faults, a fault outside the stages, or none", others),
        ]
        return [each for each in units if each.incidents]

    def mystery(self, seed: int) -> Incident:
        generator = random.Random(f"{seed} mystery")
        healthy = generator.random() < HEALTHY_SHARE
        everything = [*self.singles, *self.doubles]
        return generator.choice([x for x in everything if x.is_healthy == healthy] or everything)

    def exam(self, seed: int) -> list[Incident]:
        """No scenario comes twice."""
        generator, chosen = random.Random(f"{seed} exam"), list[Incident]()
        for kind in EXAM:
            taken = {part.name for each in chosen for part in each.parts}
            pool = self.doubles if kind == "two faults" else self.singles
            free = [x for x in pool if taken.isdisjoint(part.name for part in x.parts)]
            fitting = [x for x in free if decisions_of(x.scenario) == [kind]]
            if free:
                chosen.append(generator.choice(fitting or free))
        generator.shuffle(chosen)
        return chosen

    def _stage_of(self, scenario: Scenario) -> Stage | None:
        found = [each.runbook for each in scenario.expect.findings]
        name = scenario.name if scenario.name in found else next(iter(found), "")
        stages = stages_of(self._catalog[name].runbook) if name in self._catalog else []
        return next(iter(stages), None)


def first_drills() -> list[str]:
    return _file().first


def alert_for(scenario: Scenario, seed: int) -> str:
    if not (scenario.drill and scenario.drill.symptom):
        return scenario.page.strip()
    return random.Random(f"{seed} alert").choice(_file().alerts[scenario.drill.symptom])


@cache
def _file() -> _File:
    return load_strict(read_document(Path(__file__).with_name("curriculum.yaml")), _File)
