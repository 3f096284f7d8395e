"""The scenario file format. docs/scenario-format.md describes it for authors."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar, cast

import msgspec
from msgspec import UNSET, Meta, field

from kube.selectors import parse_selector
from runbooks.core.clock import parse_duration
from runbooks.core.errors import Unknown
from runbooks.core.strict import Strict
from runbooks.language.patterns import compile_pattern
from runbooks.simulation.patterns import parse_field, parse_pattern

T = TypeVar("T")

MANAGEMENT = "management"
_VERBS = "(?:get|list|patch|update|delete)"
# These name runbooks and their steps, which `map_text` leaves as they are.
_KEPT = frozenset(
    {"runbook", "cause", "step", "approve", "manual", "acknowledge", "path", "unchecked"}
)


class InstallationOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    fleet: str = "0.13.4"
    namespace: str = ""
    rancher: Literal["helm", "docker", "none"] = "helm"
    registry: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"0\.\d+\.\d+(-[\w.]+)?", self.fleet):
            raise ValueError(f"`{self.fleet}` is not a Fleet version. Write one like 0.13.4.")
        if not re.fullmatch(r"[a-z0-9-]*", self.namespace):
            raise ValueError(f"`{self.namespace}` is not a valid namespace name.")
        if not re.fullmatch(r"[\w.:/-]*", self.registry):
            raise ValueError(f"`{self.registry}` is not a valid registry address.")


class WrittenLine(Strict):
    age: str
    text: str

    def __post_init__(self) -> None:
        parse_duration(self.age)


class WrittenLog(Strict):
    pod: str
    lines: list[str | WrittenLine]
    container: str = ""
    previous: bool = False
    replace: bool = False
    age: str = ""

    def __post_init__(self) -> None:
        parse_duration(self.age or "0")
        parse_pattern(f"Pod/{self.pod}")


class ClusterChanges(Strict):
    """The fields are in the order in which they are applied."""

    remove: list[str] = field(default_factory=list)
    restore: list[str] = field(default_factory=list)
    heal: list[str] = field(default_factory=list)
    objects: list[dict[str, Any]] = field(default_factory=list)
    logs: list[WrittenLog] = field(default_factory=list)
    forbid: list[str] = field(default_factory=list)
    unreachable: bool | None = None

    def __post_init__(self) -> None:
        for text in (*self.remove, *self.restore, *self.heal):
            parse_pattern(text)
        for index, obj in enumerate(self.objects):
            try:
                _check_object(obj)
            except ValueError as error:
                raise ValueError(f"objects[{index}]: {error}") from None
        for rule in self.forbid:
            if not re.fullmatch(
                rf"({_VERBS}(,{_VERBS})* )?[a-z0-9.-]+s(\.[a-z0-9.-]+)?(/\w+)?", rule
            ):
                raise ValueError(f"cannot forbid `{rule}`. Write `secrets` or `get,list pods/log`.")


def _check_object(obj: dict[str, Any]) -> None:
    metadata = obj.get("metadata", {})
    if not isinstance(metadata, dict):
        raise ValueError("`metadata` must be a mapping.")
    texts = [obj.get(key, "") for key in ("apiVersion", "kind", "like", "selector")]
    texts += [metadata.get(key, "") for key in ("name", "namespace")]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("apiVersion, kind, like, selector, name and namespace must be text.")
    if "like" in obj:
        parse_pattern(obj["like"])
    elif "kind" not in obj:
        raise ValueError("an object needs `kind`, or `like` to copy another.")
    elif "name" not in metadata and "selector" not in obj:
        raise ValueError('an object needs `metadata.name` ("*" for all) or a `selector`.')
    parse_selector(obj.get("selector", "").replace("$for", "name"))


class Changes(Strict, kw_only=True):
    management: ClusterChanges | None = None
    downstream: dict[str, ClusterChanges] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.downstream.keys() & {"local", MANAGEMENT}:
            raise ValueError("`local` is the management cluster. Write it under `management`.")


class Trigger(Strict):
    object: str = ""
    field: str = ""
    equals: Any = UNSET
    deleted: str = ""
    manual: str = ""
    on: str = MANAGEMENT

    def __post_init__(self) -> None:
        if sum(map(bool, (self.object, self.deleted, self.manual))) != 1:
            raise ValueError("give exactly one of `object`, `deleted` and `manual`.")
        if bool(self.object) != bool(self.field) or (self.equals is not UNSET and not self.field):
            raise ValueError("`object` and `field` go together, and `equals` needs both.")
        if self.field:
            parse_field(self.field)
        if not self.manual:
            parse_pattern(self.object or self.deleted)


class TriggerCondition(Strict):
    object: str = ""
    field: str = ""
    equals: Any = UNSET
    matches: str = ""
    is_: Literal["set", "unset"] | None = msgspec.field(default=None, name="is")
    manual: str = ""
    on: str = MANAGEMENT

    def __post_init__(self) -> None:
        tests = (self.equals is not UNSET, self.matches, self.is_, self.manual)
        if sum(map(bool, tests)) != 1:
            raise ValueError("give exactly one of `equals`, `matches`, `is` and `manual`.")
        if not (self.field or self.manual or (self.is_ and self.object)):
            raise ValueError("give the `field` to test, or an `object` with `is`.")
        if self.field:
            parse_field(self.field)
        if self.object:
            parse_pattern(self.object)
        try:
            compile_pattern(self.matches)
        except Unknown as error:
            raise ValueError(f"`matches`: {error}") from None


class Reaction(Changes):
    when: Trigger | Literal["start"] | None = None
    use: Literal["agent-redeploy", "force-sync"] | None = None
    for_: str | list[str] = field(default="", name="for")
    if_: list[TriggerCondition] = field(default_factory=list, name="if")
    after: Annotated[float, Meta(ge=0, le=1e8)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.when or self.use):
            raise ValueError("a reaction needs `when` or `use`.")
        if self.use and not self.for_:
            raise ValueError("`use` needs `for`, the name of the cluster or GitRepo.")
        for name in self.subjects:
            if not re.fullmatch(r"[a-z0-9.-]+", name):
                raise ValueError(f"`{name}` in `for` is not a name. Write one like edge-1.")

    @property
    def subjects(self) -> list[str]:
        return self.for_ if isinstance(self.for_, list) else [self.for_] if self.for_ else []

    def for_each_subject(self) -> list["Reaction"]:
        """One copy for each name in `for`, with `$for` filled in."""
        return [self._for_subject(subject) for subject in self.subjects] or [self]

    def _for_subject(self, subject: str) -> "Reaction":
        single = msgspec.structs.replace(self, for_=subject)
        return map_text(single, lambda text: text.replace("$for", subject))


class ExpectedFinding(Strict):
    runbook: str
    target: str
    confidence: Literal["confirmed", "likely"] | None = None
    evidence: str = ""
    cause: str = ""


class ExpectedWrite(Strict):
    step: str
    object: str
    fields: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        parse_pattern(self.object)
        for path in self.fields:
            parse_field(path)


class ExpectedRun(Strict):
    """`path` and `writes` are not checked when they are None."""

    runbook: str
    outcome: str
    targets: list[str] = field(default_factory=list)
    set: dict[str, str] = field(default_factory=dict)
    approve: list[str] = field(default_factory=list)
    manual: list[str] = field(default_factory=list)
    acknowledge: list[str] = field(default_factory=list)
    read_only: bool = False
    path: list[str] | None = None
    writes: list[ExpectedWrite] | None = None
    says: list[str] = field(default_factory=list)


class ExpectedNotice(Strict):
    runbook: str
    target: str
    cause: str = ""


class ExpectedUpgrade(Strict):
    """`risks` has the objects by the id of their risk. Other risks must not be found."""

    to: str
    risks: dict[str, list[str]] = field(default_factory=dict)


class Expect(Strict):
    findings: list[ExpectedFinding] = field(default_factory=list)
    unchecked: list[str] | None = None
    runs: list[ExpectedRun] = field(default_factory=list)
    notices: list[ExpectedNotice] = field(default_factory=list)
    upgrades: list[ExpectedUpgrade] = field(default_factory=list)

    @property
    def detected(self) -> list[ExpectedFinding | ExpectedNotice]:
        return [*self.findings, *self.notices]


Decision = Literal["fix", "wait", "escalate"]
Symptom = Literal["late", "missing", "unready", "rancher"]


class DrillText(Strict):
    """With a `symptom`, a general alert stands in for the page. `because` explains `decision`."""

    hints: list[str] = field(default_factory=list)
    symptom: Symptom | None = None
    decision: Decision | list[Decision] | None = None
    because: str = ""


class ScenarioFile(Changes):
    """None means that the file does not say, so `based_on` or the default decides."""

    format: Literal[1]
    title: str
    page: str | None = None
    based_on: str = ""
    installation: InstallationOptions | Literal["none"] | None = None
    contexts: list[str] | None = None
    start_on: str | None = None
    reactions: list[Reaction] | None = None
    expect: Expect = field(default_factory=Expect)
    drill: DrillText | None = None


def map_text(data: T, change: Callable[[str], str]) -> T:
    """A copy of plain data or of a part of the model, with every text changed."""

    def walk(value: Any) -> Any:
        if isinstance(value, str):
            return change(value)
        if isinstance(value, dict):
            return {walk(key): walk(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(walk, value))
        if isinstance(value, msgspec.Struct):
            keys = set(value.__struct_fields__) - _KEPT
            return msgspec.structs.replace(value, **{k: walk(getattr(value, k)) for k in keys})
        return value

    return cast(T, walk(data))
