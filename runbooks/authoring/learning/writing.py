"""Writes the files for an incident, once they have been seen to work."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from kube.text.redaction import redact_text
from runbooks.authoring.learning.incident import Incident
from runbooks.authoring.scaffold import check_id, check_unused, write_new
from runbooks.authoring.testing import START
from runbooks.catalog import Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import FormatError, UserError
from runbooks.format.cases import Case
from runbooks.format.common import as_template
from runbooks.language.cases import find
from runbooks.language.filters import excerpt
from runbooks.probes.logs import unescape
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import Finding, triage

_CHECK = "# Written by `fleetmedic learn`. Secrets are redacted, names and addresses are not.\n"


@dataclass(frozen=True)
class Wishes:
    """`id` names the case, the scenario and both files. Texts that are empty get a default."""

    id: str
    extends: str = ""
    cause: str = ""
    do: str = ""


@dataclass
class Learned:
    """`missing` says in whole sentences why there is no case, or no scenario."""

    runbook: str
    case: Path | None = None
    scenario: Path | None = None
    pattern: str = ""
    missing: list[str] = field(default_factory=list)


class _NotPossible(Exception):
    """One of the two files cannot be made. The other may still be."""


def check_wishes(wishes: Wishes, folder: Path, catalog: Catalog) -> None:
    """Raises UserError. It needs no cluster, so a slip does not cost a triage."""
    check_id(wishes.id, catalog)
    if taken := find_scenarios(catalog.directories).get(wishes.id):
        raise UserError(f"{taken} exists. Choose another id.")
    check_unused(_paths(wishes, folder), folder)
    if wishes.extends:
        catalog.working(wishes.extends)


def learn(incident: Incident, wishes: Wishes, folder: Path, catalog: Catalog) -> Learned:
    """Raises UserError if neither file can be made. Nothing is ever overwritten."""
    runbook = catalog.working(wishes.extends or incident.runbook).runbook.id
    learned, files = Learned(runbook), dict[Path, str]()
    case_path, scenario_path = _paths(wishes, folder)
    try:
        case = _case(incident, wishes, runbook, catalog)
        files[case_path] = _as_yaml({"format": 1, "extends": runbook, "cases": [case]})
        learned.case, learned.pattern = case_path, case["matches"]
    except _NotPossible as reason:
        learned.missing.append(f"No case was written. {reason}")
    try:
        files[scenario_path] = _scenario(incident, wishes, learned, files.get(case_path), catalog)
        learned.scenario = scenario_path
    except _NotPossible as reason:
        learned.missing.append(f"No scenario was written. {reason}")
        if runbook != incident.runbook:
            raise UserError(
                f"Nothing was written, as nothing shows that {runbook} would find this incident."
                f" {reason} Leave out --extends to add the case to {incident.runbook}."
            ) from None
    if not files:
        raise UserError(" ".join(learned.missing))
    write_new(files, folder)
    return learned


def _paths(wishes: Wishes, folder: Path) -> tuple[Path, Path]:
    name = f"{wishes.id}.yaml"
    return folder / name, folder / "scenarios" / wishes.id / name


def _case(incident: Incident, wishes: Wishes, runbook: str, catalog: Catalog) -> dict[str, str]:
    message, pattern = incident.wording
    if incident.cause and not (wishes.cause or wishes.do or runbook != incident.runbook):
        raise _NotPossible(
            f"Its cause is known, as `{incident.cause.id}`. For one of your own, add --cause."
        )
    if not pattern:
        raise _NotPossible(
            f"No error message of {incident.target} is known that could be recognised again."
            " Write a case with `when` by hand."
        )
    seen = f"This error was also seen on {incident.time:%Y-%m-%d}, on {incident.target}."
    cause = wishes.cause.strip() or f"{seen} Nobody has written down its cause yet."
    do = wishes.do.strip() or incident.done or "Find out what helped then, and write it here."
    keys = {"id": wishes.id, "matches": pattern, "example": message}
    keys |= {"cause": as_template(redact_text(cause)), "do": as_template(redact_text(do))}
    _check_fit(
        Case(id=wishes.id, cause=cause, do=do, matches=pattern, example=message), runbook, catalog
    )
    return keys


def _check_fit(case: Case, runbook: str, catalog: Catalog) -> None:
    """As `lint` does: each example must reach its own case first."""
    example = case.examples[0]
    if not (find(case, example) and find(case, unescape(example))):
        raise _NotPossible(f"No pattern was found for `{excerpt(example, 80)}`. Write one by hand.")
    for other in (each for each in catalog.library.cases.of(runbook) if each.is_added):
        rivals = other.by_text_alone and find(other, unescape(example))
        if rivals or other.id == case.id or any(find(case, unescape(x)) for x in other.examples):
            raise _NotPossible(f"Your case `{other.id}` is about the same error. Edit that one.")


def _scenario(
    incident: Incident, wishes: Wishes, learned: Learned, case: str | None, catalog: Catalog
) -> str:
    if not (built := incident.clusters()):
        raise _NotPossible(
            "The audit file has too little of this incident. A snapshot and --from would do."
        )
    clusters, path = built
    keys = {
        "format": 1,
        "title": redact_text(wishes.cause.strip()) or f"The incident of {incident.time:%Y-%m-%d}",
        "page": f"Fleet reports a problem with the {incident.target.kind} {path}.",
    }
    findings = _replayed(_as_yaml(keys | clusters), case, wishes.id, catalog)
    own = [x for x in findings if (x.runbook.id, x.target.ref.path) == (learned.runbook, path)]
    if not own or (case and not (own[0].cause and own[0].cause.id == wishes.id)):
        raise _NotPossible(f"In a simulation of the evidence, {learned.runbook} does not find it.")
    expected = [
        {"runbook": each.runbook.id, "target": each.target.ref.path}
        | ({"cause": each.cause.id} if each.cause and each is own[0] else {})
        for each in findings
    ]
    return _as_yaml(keys | {"expect": {"findings": expected}, "drill": {"hints": []}} | clusters)


def _replayed(scenario: str, case: str | None, name: str, catalog: Catalog) -> list[Finding]:
    with TemporaryDirectory() as temporary:
        paths = _paths(Wishes(name), folder := Path(temporary))
        write_new(
            {x: text for x, text in zip(paths, (case, scenario), strict=True) if text}, folder
        )
        try:
            simulation = Simulation(load_scenario(paths[1]), SimulatedClock(START))
        except FormatError as error:
            reason = error.problems[0].message
            raise _NotPossible(f"The evidence cannot be simulated: {reason}") from None
        with_case = Catalog([*catalog.directories, folder])
        return triage(simulated_clusters(simulation), with_case).findings


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _as_yaml(data: dict[str, Any]) -> str:
    return _CHECK + yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=1000)
