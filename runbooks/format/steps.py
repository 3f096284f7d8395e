"""Steps, as they are written."""

from typing import Annotated, Literal

from msgspec import Meta, field

from runbooks.core.strict import Strict
from runbooks.format.cases import Manual
from runbooks.format.common import Expression, Id, Name, Template, exactly_one, given
from runbooks.format.conditions import Conditions
from runbooks.format.fixes import Fix, Guard, Notice, Verify

END = "end"
_KINDS = ("probe", "ask", "choose", "manual", "fix", "use", "handover")


class Handover(Strict):
    runbook: Id
    target: Expression | None = None


class Branch(Strict):
    """What a probe's outcome means. Without a destination the run goes on to the next step."""

    say: Template
    goto: Id | None = None
    end: Literal["not-present", "unresolved", "could-not-tell"] | None = None
    handover: Handover | None = None

    def __post_init__(self) -> None:
        if len(given(self, "goto", "end", "handover")) > 1:
            raise ValueError("takes only one of: goto, end, handover.")


class Check(Strict):
    that: Conditions
    present: Branch
    absent: Branch
    unknown: Branch | None = None

    def __post_init__(self) -> None:
        if self.unknown and self.unknown.end == "not-present":
            raise ValueError(
                "what could not be checked cannot end as `not-present`. Use `could-not-tell`."
            )


class Option(Strict):
    label: Template
    goto: Id
    when: Conditions | None = None


class WrongAnswer(Strict):
    """In a drill, its `fix` is applied to the simulated cluster to show what would happen."""

    answer: str
    why: str
    fix: Fix | None = None


class Quiz(Strict):
    question: str
    answer: str
    why: str
    wrong: Annotated[list[WrongAnswer], Meta(min_length=1)]


class Step(Strict):
    id: Id
    title: str = ""
    when: Conditions | None = None
    if_: str = field(default="", name="if")
    explain: Template = ""

    probe: Check | None = None
    ask: Name | None = None
    choose: Annotated[list[Option], Meta(min_length=2)] | None = None
    manual: Manual | None = None
    fix: Fix | None = None
    use: Id | None = None
    handover: Handover | None = None

    guards: list[Guard] = []
    warnings: list[Notice] = []
    remember: dict[Name, Expression] = {}
    verify: Verify | None = None
    then: Id | None = None
    otherwise: Id | None = None

    teach: str = ""
    quiz: Quiz | None = None

    def __post_init__(self) -> None:
        if given(self, *_KINDS) or not (self.explain or self.verify):
            exactly_one(self, *_KINDS)
        if self.id == END:
            raise ValueError(f"`{END}` names the end of the runbook. Choose another id.")
        if (self.guards or self.warnings) and self.kind != "fix":
            raise ValueError("`guards` and `warnings` belong to a step with `fix` or `use`.")
        if self.fix and not self.verify:
            raise ValueError("a fix needs `verify`: what shows that it worked? Add it.")
        if self.verify and self.kind not in ("fix", "manual", "verify"):
            raise ValueError(f"`verify` does not go with `{self.kind}`. Give it its own step.")
        if self.otherwise and not (self.verify or self.use):
            raise ValueError(
                "`otherwise` is where a failed `verify` leads. Add one, or use `then`."
            )

    @property
    def kind(self) -> str:
        if self.use:
            return "fix"
        return next(iter(given(self, *_KINDS)), "verify" if self.verify else "explain")

    @property
    def heading(self) -> str:
        return self.title or self.id.replace("-", " ").capitalize()

    @property
    def branches(self) -> dict[str, Branch]:
        outcomes = given(self.probe, "present", "absent", "unknown") if self.probe else []
        return {outcome: getattr(self.probe, outcome) for outcome in outcomes}


class AddedStep(Step):
    """An extension's step, which names one of the runbook's own."""

    before: Id | None = None
    after: Id | None = None

    def __post_init__(self) -> None:
        exactly_one(self, "before", "after")
        # What is wrong with a fix here is that it is one, which the catalog says.
        if not self.fix:
            super().__post_init__()


def anchors(step: Step) -> tuple[str, str]:
    """The step that it was added before, and the one after. The runbook's own have neither."""
    return (step.before or "", step.after or "") if isinstance(step, AddedStep) else ("", "")
