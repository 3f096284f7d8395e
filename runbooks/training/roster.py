"""The incidents that can be played."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from runbooks.catalog import Catalog
from runbooks.core.errors import UserError, suggest
from runbooks.simulation import Scenario, find_scenarios, load_scenario
from runbooks.simulation.installation import LIBRARY
from runbooks.simulation.model import Expect

# It joins the names of two scenarios that are played at once.
AND = "+"


@dataclass(frozen=True, eq=False)
class Incident:
    """One scenario, or two at once."""

    parts: tuple[Scenario, ...]

    @property
    def name(self) -> str:
        return AND.join(each.name for each in self.parts)

    @property
    def is_healthy(self) -> bool:
        return not self.parts[0].expect.findings

    @property
    def is_built_in(self) -> bool:
        return all(each.path.is_relative_to(LIBRARY) for each in self.parts)

    @cached_property
    def scenario(self) -> Scenario:
        first, *others = self.parts
        for other in others:
            first = combined(first, other)
        return first


def combined(first: Scenario, second: Scenario) -> Scenario:
    """It expects the findings of both, in no promised order, and no runs."""
    return replace(
        first,
        name=f"{first.name}{AND}{second.name}",
        title=f"{first.title}; {second.title}",
        page=f"{first.page} {second.page}".strip(),
        clusters=tuple(sorted({*first.clusters, *second.clusters})),
        layers=first.layers + second.layers,
        reactions=first.reactions + second.reactions,
        expect=Expect(findings=first.expect.findings + second.expect.findings),
        drill=None,
    )


def incidents(catalog: Catalog) -> list[Incident]:
    """The scenarios that are named after a runbook or have `drill`."""
    found, runbooks = [], (entry.runbook for entry in catalog)
    listed = {each.id for each in runbooks if not (each.only_notices or each.is_procedure)}
    for name, path in find_scenarios(catalog.directories).items():
        # `fleetmedic lint` reports a broken one. It must not hide the others.
        with suppress(UserError):
            scenario = load_scenario(path, catalog.directories)
            if scenario.drill or name in listed:
                found.append(playable(scenario))
    return found


def incident_named(name: str, catalog: Catalog) -> Incident:
    paths, name = find_scenarios(catalog.directories), name.strip()
    names = [name] if name in paths else name.split(AND, 1)
    for each in names:
        if each not in paths:
            raise UserError(f"There is no scenario `{each[:80]}`. {suggest(each, paths)}")
    return playable(*(load_scenario(paths[each], catalog.directories) for each in names))


def playable(*parts: Scenario) -> Incident:
    """That no runbook matches does not make a scenario healthy. Its `drill` says that it is."""
    for each in parts:
        if not (each.page.strip() or (each.drill and each.drill.symptom)):
            raise UserError(f"A drill starts from a page. Add `page` to {each.path}.")
        if not (each.expect.findings or (each.drill and not parts[1:])):
            raise UserError(
                f"`{each.name}` has no cause to find, and is not a drill."
                " `fleetmedic train` lists the drills."
            )
    first, *others = parts
    if any(x.name == first.name or _setting(x) != _setting(first) for x in others):
        raise UserError(
            "Two scenarios can be played at once only if they are different, and have the same"
            " `installation`, `contexts` and `start_on`. Choose another pair."
        )
    return Incident(parts)


def _setting(scenario: Scenario) -> object:
    return scenario.installation, scenario.given_contexts, scenario.start_on
