"""What is true in a drill at the moment of its alert. The trainee has to find this out."""

from dataclasses import dataclass
from functools import cached_property

from kube.objects import Ref, ref_of
from runbooks.catalog import Catalog
from runbooks.core.errors import UserError
from runbooks.core.model import Stage
from runbooks.core.wording import count, sentence
from runbooks.format.runbook import Runbook
from runbooks.live.judge import Judge
from runbooks.probes.clusters import ClusterSet
from runbooks.simulation import Scenario
from runbooks.simulation.model import Decision, DrillText
from runbooks.training.roster import Incident
from runbooks.triage import Finding, Row

MAX_FINDINGS = 3


@dataclass(frozen=True, eq=False)
class Fault:
    row: Row
    scenario: Scenario

    @property
    def finding(self) -> Finding:
        return self.row.findings[0]

    @property
    def stage(self) -> Stage | None:
        """None for a fault that is not about one, such as a deletion that hangs."""
        return self.finding.stage if self.row.runbook.stage else None

    @cached_property
    def seen(self) -> str:
        """All that the finding rests on, as one text."""
        return "\n".join([*self.finding.evidence, *(x.text for x in self.finding.readings)])

    @property
    def evidence(self) -> list[str]:
        findings = self.row.findings
        told = [
            " ".join([f"{each.target.kind} {each.target.short}:", *map(sentence, each.statements)])
            for each in findings[:MAX_FINDINGS]
        ]
        rest = findings[MAX_FINDINGS:]
        return [*told, f"The same holds for {count(rest, 'more object')}."] if rest else told


class Situation:
    """`faults` has one for each faulty part of the incident, and none on a healthy installation."""

    def __init__(self, incident: Incident, clusters: ClusterSet, catalog: Catalog) -> None:
        self.incident, self.catalog = incident, catalog
        # As the console would judge it. Unlike a single triage, that gives each object's verdict.
        judge = Judge(clusters, catalog, "", None)
        self.report, self.standing = judge.judge_all()
        self.view = judge.view
        self.faults = [self._fault(each) for each in incident.parts if each.expect.findings]
        if not self.faults and (self.report.rows or self.report.unchecked):
            raise _no_answer(incident.parts[0], "cannot show that it is healthy")

    @cached_property
    def troubled(self) -> set[Ref]:
        """The objects that have a fault, show one, or wait behind one. None is a wrong answer."""
        verdicts = self.report.verdicts
        refs = {*verdicts.own, *verdicts.below, *(x.target.ref for x in self.report.findings)}
        reached = [each for ref in verdicts.own for each in self.standing.of(ref)]
        stopped = [each for each in self.standing.everything() if each.stop and self.faults]
        for each in reached:
            is_of_cluster = each.cluster and ref_of(each.cluster) in verdicts.own
            parts = [each.deployment, *([] if is_of_cluster else [each.source, each.bundle])]
            refs.update(map(ref_of, filter(None, parts)))
        for each in stopped:
            is_downstream = each.stop and each.stop.stage in _ON_THE_CLUSTER
            parts = [each.source, each.bundle, each.deployment]
            refs.update(
                map(ref_of, filter(None, [*parts, each.cluster if is_downstream else None]))
            )
        return refs

    @cached_property
    def stops(self) -> set[Stage]:
        """Where the trace shows a delivery standing."""
        return {each.stop.stage for each in self.standing.everything() if each.stop}

    def _fault(self, part: Scenario) -> Fault:
        """A scenario is named after its runbook, or after the case that was learned with it."""
        expected = {each.runbook for each in part.expect.findings}
        rows = [each for each in self.report.rows if each.runbook.id in expected]
        if not rows:
            raise _no_answer(part, "does not find the fault that it expects")
        return Fault(min(rows, key=lambda row: part.name not in row.group.split("/")), part)


def stages_of(runbook: Runbook) -> list[Stage]:
    """The first is its main one."""
    return [runbook.stage] if isinstance(runbook.stage, str) else runbook.stage or []


def decisions_of(scenario: Scenario) -> list[Decision]:
    """The right ones. There is none if the scenario does not say, and has no fix that resolves."""
    if stated := (scenario.drill or DrillText()).decision:
        return stated if isinstance(stated, list) else [stated]
    if not scenario.expect.findings:
        return ["wait"]
    runs = (each for each in scenario.expect.runs if each.outcome == "resolved")
    return ["fix"] if any(each.approve and not each.manual for each in runs) else []


def _no_answer(scenario: Scenario, why: str) -> UserError:
    return UserError(
        f"The drill `{scenario.name}` has no sure answer, because triage {why}."
        f" Run `fleetmedic test {scenario.path}`."
    )


_ON_THE_CLUSTER: tuple[Stage, ...] = ("connected", "applied", "ready", "in-sync")
