"""Everything that a run records. These classes are the audit file's format: only add to them.

Targets are named by their key, `Kind/namespace/name`. All text has been redacted.
"""

from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from runbooks.core.model import (
    Cause,
    Change,
    ClusterInfo,
    Contact,
    Mode,
    Part,
    Seen,
    Stage,
    Target,
    Verdict,
)

StepResult = Literal["done", "skipped", "shown", "declined", "refused", "failed", "waiting"]
WriteOutcome = Literal["applied", "conflict", "rejected", "not-applied", "unknown"]
RemarkTopic = Literal["", "ticket", "severity", "cause", "impact"]
TargetEnd = Literal["not-present", "unresolved", "could-not-tell"]
DrillWay = Literal["unnamed", "by-stage", "by-name", "exam", "lesson", "review"]
QuizTopic = Literal["object", "stage", "cause", "decision", "another", "runbook"]


def write_words(outcome: WriteOutcome) -> str:
    words = {"conflict": "not applied, as the object had changed", "unknown": "outcome unknown"}
    return words.get(outcome, outcome.replace("-", " "))


class Outcome(StrEnum):
    RESOLVED = "resolved"
    NOT_PRESENT = "not-present"
    NOT_APPLICABLE = "not-applicable"
    UNDONE = "undone"
    APPLIED = "applied-not-resolved"
    REFUSED = "refused"
    STOPPED = "stopped"
    HANDED_OVER = "handed-over"
    UNRESOLVED = "unresolved"
    COULD_NOT_TELL = "could-not-tell"

    @property
    def words(self) -> str:
        return "applied, not resolved" if self is Outcome.APPLIED else self.replace("-", " ")

    @property
    def exit_code(self) -> int:
        if self in (Outcome.RESOLVED, Outcome.NOT_PRESENT, Outcome.NOT_APPLICABLE, Outcome.UNDONE):
            return 0
        return 3 if self is Outcome.COULD_NOT_TELL else 1


class StepOutline(Part, frozen=True):
    """A step that an extension adds names the runbook's own step in `before` or `after`."""

    id: str
    title: str
    kind: str
    before: str = ""
    after: str = ""


class Complaint(Part, frozen=True):
    """A status condition that reports an error."""

    type: str
    status: str
    message: str


class StageState(Part, frozen=True):
    """`reason` says why it could not be checked, or else what it waits for."""

    see: str
    seen: Seen
    reason: str = ""


class Reach(Part, frozen=True):
    """All that the targets of a run affect together. `sources` are those that they belong to."""

    sources: list[str] = []
    clusters: list[str] = []
    bundles: int = 0


class Deployed(Part, frozen=True):
    """What a source runs on these clusters, and the `stage` that it has not passed there.

    `version` is a commit or a chart's version, and is empty if Fleet does not show it.
    """

    source: str
    version: str = ""
    wanted: str = ""
    clusters: list[str] = []
    stage: Stage | None = None


class _Event(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    """Each tag is written out, so that renaming a class cannot change the file."""


class RunStarted(_Event, frozen=True, tag="run-started"):
    """`extensions` are the files that add to the runbook. `left_out` tells of broken ones."""

    runbook: str
    title: str
    digest: str
    mode: Mode
    cluster: ClusterInfo
    fleetmedic: str
    steps: list[StepOutline]
    summary: str = ""
    cure: str = ""
    sources: list[str] = []
    downstream: list[str] = []
    asked_for: list[str] = []
    namespace: str = ""
    parent: str = ""
    scenario: str = ""
    contacts: list[Contact] = []
    extensions: list[str] = []
    left_out: list[str] = []
    reach: Reach | None = None
    deployed: list[Deployed] = []

    @property
    def is_drill(self) -> bool:
        """It is a drill's own record, which has questions and a score, and no steps."""
        return bool(self.scenario) and not self.steps


class Resumed(_Event, frozen=True, tag="resumed"):
    """The run goes on, or is undone."""

    purpose: Literal["resume", "undo"]
    mode: Mode
    cluster: ClusterInfo
    downstream: list[str] = []


class Revised(_Event, frozen=True, tag="revised"):
    """The runbook has changed since the run began, and the run goes on with the new one."""

    digest: str
    steps: list[StepOutline]
    title: str = ""


class Diagnosed(_Event, frozen=True, tag="diagnosed"):
    """With `downstream` it was seen through a context, and only one can show that it is over.

    It is None in the records of releases that did not note this. The advice is that of the
    cause, if no step gives it. With `by_addition`, it was found only through an extension's case.
    `messages` are what the cases were matched against. They and `complaints` serve `learn`.
    """

    target: Target
    verdict: Verdict
    evidence: list[str] = []
    unseen: list[str] = []
    impact: str = ""
    downstream: bool | None = None
    cause: Cause | None = None
    advice: str = ""
    commands: list[str] = []
    snippet: str = ""
    stage: Stage | None = None
    since: str | None = None
    read_through: str = ""
    by_addition: bool = False
    messages: list[str] = []
    complaints: list[Complaint] = []


class Dropped(_Event, frozen=True, tag="dropped"):
    """These targets have recovered without this run's help, and get no further step."""

    targets: list[str]
    step: str = ""


class Reopened(_Event, frozen=True, tag="reopened"):
    """These targets had been verified or dropped at this step, and are not seen to be well now."""

    step: str
    targets: list[str]
    reason: str


class Unchecked(_Event, frozen=True, tag="unchecked"):
    what: str
    reason: str


class StepStarted(_Event, frozen=True, tag="step-started"):
    step: str
    targets: list[str]


class Said(_Event, frozen=True, tag="said"):
    step: str
    targets: list[str]
    text: str


class Probed(_Event, frozen=True, tag="probed"):
    step: str
    targets: list[str]
    seen: Seen
    text: str
    reason: str = ""
    commands: list[str] = []


class Answered(_Event, frozen=True, tag="answered"):
    input: str
    value: str


class Decided(_Event, frozen=True, tag="decided"):
    """`how` is the key, typed name or flag that said so.

    An acknowledgement covers only its `risks`: for each target, a digest of the text it was shown.
    """

    step: str
    decision: Literal["approved", "declined", "chose", "acknowledged", "did", "skipped", "stopped"]
    detail: str = ""
    how: str = ""
    risks: dict[str, str] = {}


class Vouched(_Event, frozen=True, tag="vouched"):
    """The engineer says that this context is that Fleet Cluster, which nothing else shows."""

    cluster: Target
    context: str
    cluster_uid: str
    how: str = ""


class Instructed(_Event, frozen=True, tag="instructed"):
    step: str
    targets: list[str]
    text: str
    commands: list[str] = []
    snippet: str = ""


class Remembered(_Event, frozen=True, tag="remembered"):
    """Values from before a fix or manual step, which its verification compares against."""

    step: str
    target: str
    values: dict[str, Any]


class Refused(_Event, frozen=True, tag="refused"):
    step: str
    targets: list[str]
    reason: str
    acknowledge: str = ""


class NothingToChange(_Event, frozen=True, tag="nothing-to-change"):
    step: str
    targets: list[str]
    reason: str


class Previewed(_Event, frozen=True, tag="previewed"):
    """`dry_run` is false when the diff was computed locally.

    `unproven` says so if no test has run the fix on this version of Fleet. `guards` were seen to
    hold on every target. Those in `assumed` could not be checked, which their runbook allows.
    """

    step: str
    changes: list[Change]
    risk: str
    dry_run: bool
    disrupts: str = ""
    warnings: list[str] = []
    unseen: list[str] = []
    undo: bool = False
    unproven: str = ""
    guards: list[str] = []
    assumed: list[str] = []

    @property
    def disruptive(self) -> bool:
        deletes = any(change.method == "delete" for change in self.changes)
        return bool(self.disrupts) or self.risk == "high" or deletes


class WriteIntended(_Event, frozen=True, tag="write-intended"):
    """On disk before the request leaves. `write` counts from 1 in each run."""

    step: str
    write: int
    change: Change
    user: str = ""
    follow_up: str = ""
    undoes: int = 0


class WriteEnded(_Event, frozen=True, tag="write-ended"):
    """Comes again for the same write after each lookup.

    `may_land` is true while the object is unchanged, so that a delayed request could still apply.
    """

    write: int
    outcome: WriteOutcome
    answer: str = ""
    audit_id: str = ""
    looked_up: bool = False
    may_land: bool = False


class Verified(_Event, frozen=True, tag="verified"):
    """`errors` are Fleet's at the end. `gave_up` says why waiting could not help.

    With `steps_follow`, success does not end the run for these targets.
    """

    step: str
    targets: list[str]
    result: Literal["seen", "not-seen", "cancelled"]
    stages: list[StageState]
    seconds: float
    resolves: bool
    steps_follow: bool = False
    errors: list[str] = []
    gave_up: str = ""


class HandedOver(_Event, frozen=True, tag="handed-over"):
    step: str
    targets: list[str]
    runbook: str
    to: list[str] = []


class NotDelivered(_Event, frozen=True, tag="not-delivered"):
    """These targets have recovered, and a delivery of theirs stands at a later stage.

    With `is_new`, it has failed there since the run began. `to` are the targets for `runbook`.
    """

    step: str
    targets: list[str]
    stage: Stage
    reason: str
    is_new: bool
    runbook: str = ""
    to: list[str] = []


class StepEnded(_Event, frozen=True, tag="step-ended"):
    """`moves` gives the next steps of each target. One that is not in it waits at this step."""

    step: str
    result: StepResult
    moves: dict[str, list[str]] = {}
    ends: dict[str, TargetEnd] = {}
    reason: str = ""


class WentBack(_Event, frozen=True, tag="went-back"):
    step: str


class Remarked(_Event, frozen=True, tag="remarked"):
    text: str
    about: RemarkTopic = ""


class Imported(_Event, frozen=True, tag="imported"):
    """Records have come from a hand-over file. `digest` is its head, which may be `checked`."""

    digest: str
    checked: bool = False


class RunEnded(_Event, frozen=True, tag="run-ended"):
    outcome: Outcome
    reason: str = ""
    next: str = ""
    deployed: list[Deployed] = []


class DrillBegan(_Event, frozen=True, tag="drill-began"):
    """It does not name the scenario, which would give the answer to whoever reads the file.

    The incidents of an exam share the id `exam`, and each is `number` of `of`.
    """

    way: DrillWay
    seed: int
    alert: str = ""
    exam: str = ""
    number: int = 0
    of: int = 0


class Quizzed(_Event, frozen=True, tag="quizzed"):
    """`why` is the reason for `answer`, and `why_not` that against a wrong `given`."""

    question: str
    given: str
    answer: str
    why: str
    hints: int = 0
    topic: QuizTopic = "runbook"
    why_not: list[str] = []
    points: int = 0
    worth: int = 0
    stage: Stage | None = None


class DrillScored(_Event, frozen=True, tag="drill-scored"):
    scenario: str
    seed: int
    points: int
    out_of: int
    title: str = ""
    seconds: int = 0
    hints: int = 0
    evidence: list[str] = []
    commands: list[str] = []
    lessons: list[str] = []


class TornLine(_Event, frozen=True, tag="torn-line"):
    """The bytes before this record are the remains of an interrupted append."""

    length: int
    sha256: str


Event = (
    RunStarted
    | Resumed
    | Revised
    | Diagnosed
    | Dropped
    | Reopened
    | Unchecked
    | StepStarted
    | Said
    | Probed
    | Answered
    | Decided
    | Vouched
    | Instructed
    | Remembered
    | Refused
    | NothingToChange
    | Previewed
    | WriteIntended
    | WriteEnded
    | Verified
    | HandedOver
    | NotDelivered
    | StepEnded
    | WentBack
    | Remarked
    | Imported
    | RunEnded
    | DrillBegan
    | Quizzed
    | DrillScored
    | TornLine
)


class Record(Struct, frozen=True):
    """One line of the audit file. `login` is the local account; `hash` covers the rest.

    An `imported` one comes from a hand-over file, so it may be made up.
    """

    v: int
    run: str
    time: datetime
    login: str
    event: Event
    imported: bool | UnsetType = UNSET
    prev: str = ""
    hash: str = ""
