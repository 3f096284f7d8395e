"""A runbook file, and a file of what runbooks share."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from msgspec import Meta, field, structs

from runbooks.core.model import Contact, Stage
from runbooks.core.strict import Strict
from runbooks.format.cases import Case
from runbooks.format.common import (
    Expression,
    Id,
    Name,
    Pattern,
    Resource,
    Template,
    VersionRange,
    listed,
)
from runbooks.format.conditions import Conditions
from runbooks.format.probes import Probe
from runbooks.format.steps import Step

Confidence = Literal["confirmed", "likely"]


class Requires(Strict):
    rancher: bool | None = None
    fleet: VersionRange | list[VersionRange] | None = None
    resources: list[Resource] = []


class Proven(Strict):
    """What a team's file says of how it was tested. The built-in library has recorded runs."""

    fleet: list[str] = []
    api_server: bool = False
    note: str = ""

    @property
    def summary(self) -> str:
        if self.fleet:
            return f"real Fleet {', '.join(self.fleet)}"
        return "real API server" if self.api_server else "simulation only"


class LookAlike(Strict):
    sign: str
    runbook: Id | None = None


class Input(Strict):
    ask: str
    type: Literal["text", "url", "image", "name", "quantity", "number", "commit", "bool"] = "text"
    pattern: Pattern | None = None
    choices: Expression | None = None
    offers: Expression | None = None
    suggest: Template = ""

    def __post_init__(self) -> None:
        if self.type == "bool" and (self.pattern or self.choices):
            raise ValueError("the answer to a `bool` is yes or no. Remove `pattern` and `choices`.")


class Rule(Strict):
    """An unknown `where` leaves the target unchecked. An unknown `confirm` makes it likely."""

    where: Conditions
    evidence: Template | list[Template]
    confirm: Conditions | None = None
    confirmed: Template | list[Template] = []
    confirm_suffices: bool = False
    if_named: Conditions | None = None
    optional: bool = False
    confidence: Confidence = "confirmed"
    target: Resource | None = None
    namespace: Template | None = None
    labels: Template | None = None
    missing: Expression | None = None
    affects: Expression | None = None
    behind: Expression | None = None
    reach: Literal["target", "controllers", "installation"] = "target"


class Runbook(Strict, kw_only=True):
    format: Literal[1]
    id: Id
    title: str
    summary: str
    target: Resource
    detect: Rule | Annotated[list[Rule], Meta(min_length=1)] | None = None
    other_targets: list[Resource] = []
    situation: Template | list[Template] = []
    steps: Annotated[list[Step], Meta(min_length=1, max_length=200)]
    stage: Stage | list[Stage] | None = None
    notices: list[Rule] = []
    only_notices: bool = False
    symptoms: list[Pattern] = []
    versions: str = ""
    cure: str = ""
    sources: list[str] = []
    owner: str = ""
    escalation: str = ""
    links: list[str] = []
    tags: list[Id] = []
    look_alikes: list[LookAlike] = []
    requires: Requires = field(default_factory=Requires)
    proven: Proven = field(default_factory=Proven)
    causes: list[Id] = []
    after: list[Id] = []
    replaces: bool = False
    inputs: dict[Name, Input] = {}
    probes: dict[Name, Probe] = {}
    message: Expression | list[Expression] = "errors"
    cases: list[Case] = []
    cases_after: list[Id] = []

    @property
    def is_procedure(self) -> bool:
        """It detects nothing, and works on the targets that it is asked to."""
        return self.detect is None

    @property
    def contacts(self) -> list[Contact]:
        own = Contact("", self.owner, self.escalation, self.links)
        return [own] if own.lines else []

    @property
    def messages(self) -> list[str]:
        return listed(self.message)

    @property
    def advises_in_a_step(self) -> bool:
        return any(step.manual and step.manual.with_cause for step in self.steps)

    @property
    def applies_everywhere(self) -> bool:
        return self.requires == Requires()

    @property
    def rules(self) -> list[Rule]:
        return listed(self.detect)

    @property
    def for_notices(self) -> "Runbook":
        """The same runbook, whose `detect` finds the notices."""
        own = self.rules if self.only_notices else []
        return structs.replace(self, detect=[*own, *self.notices])

    @property
    def target_resources(self) -> list[str]:
        if self.is_procedure:
            return list(dict.fromkeys([self.target, *self.other_targets]))
        return list(dict.fromkeys(rule.target or self.target for rule in self.rules))

    @property
    def about_fleet(self) -> bool:
        """Whether it needs a management cluster, as opposed to any cluster."""
        return any(each.endswith(".cattle.io") for each in (self.target, *self.requires.resources))

    @property
    def watched_downstream(self) -> set[str]:
        """The targets for which a downstream context can show what no status shows yet."""
        return {rule.target or self.target for rule in self.rules if rule.confirm_suffices}

    def steps_after(self, step: Step) -> list[Step]:
        return self.steps[[each.id for each in self.steps].index(step.id) + 1 :]

    def step(self, step_id: str) -> Step:
        return next(step for step in self.steps if step.id == step_id)


def in_order(
    runbooks: Iterable[Runbook], is_before: Callable[[Runbook, Runbook], bool]
) -> list[Runbook]:
    """Otherwise by id. A circle is cut at its first id."""
    by_id = {runbook.id: runbook for runbook in runbooks}
    earlier = {
        key: {other.id for other in by_id.values() if other.id != key and is_before(other, runbook)}
        for key, runbook in by_id.items()
    }
    ordered = []
    while by_id:
        free = [key for key in by_id if earlier[key].isdisjoint(by_id)] or [min(by_id)]
        ordered += [by_id.pop(key) for key in sorted(free)]
    return ordered


class SharedFile(Strict):
    """Probes that runbooks read as `shared.NAME`, and steps that they name with `use`."""

    format: Literal[1]
    probes: dict[Name, Probe] = {}
    fixes: list[Step] = []
