"""A file of risks: what a release would break, and how to see that beforehand."""

from typing import Annotated, Literal

from msgspec import Meta

from runbooks.core.strict import Strict
from runbooks.format.cases import Advice, known_bug
from runbooks.format.common import Id, Name, Resource, Template, VersionRange
from runbooks.format.conditions import Conditions
from runbooks.format.probes import Probe
from runbooks.format.runbook import Requires, Rule, Runbook

Series = Annotated[str, Meta(pattern=r"^0\.[0-9]+$")]


class Risk(Advice, kw_only=True):
    """`fleet` has the releases in which it happens. Without it, every upgrade has this risk."""

    id: Id
    title: str
    target: Resource
    where: Conditions
    effect: Template
    evidence: Template = ""
    namespace: Template | None = None
    labels: Template | None = None
    fleet: VersionRange | list[VersionRange] | None = None
    requires: Requires | None = None
    via: Series | None = None
    runbook: Id | None = None
    sources: list[str] = []
    bug: str = ""
    fixed_in: str | list[str] | None = None

    def __post_init__(self) -> None:
        if not self.do:
            raise ValueError("the key `do` is missing. Say what to do before the upgrade.")

    @property
    def full_effect(self) -> str:
        return f"{self.effect} {known_bug(self.bug, self.fixed_in)}".rstrip()


class RiskFile(Strict):
    format: Literal[1]
    risks: list[Risk]
    probes: dict[Name, Probe] = {}

    def as_runbook(self, risk: Risk) -> Runbook:
        """One without steps, so that a risk is judged as every finding is."""
        rule = Rule(risk.where, risk.evidence, namespace=risk.namespace, labels=risk.labels)
        return Runbook(
            format=1,
            id=f"risk:{risk.id}",
            title=risk.title,
            summary="",
            target=risk.target,
            detect=rule,
            steps=[],
            requires=risk.requires or Requires(),
            probes=self.probes,
        )
