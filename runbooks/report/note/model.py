"""An incident as plain data. It is `export`'s JSON and what a template reads, so only add to it.

Text is not escaped for any form. Times are RFC 3339, and what is not known is None.
"""

from typing import Literal

from msgspec import Struct

from runbooks.core.model import Stage
from runbooks.journal.events import Deployed, RemarkTopic, WriteOutcome

# With `cause-fixed`, what first showed the fault was not checked again. With `recovered`, the
# fault went away without a fix that was verified. `done` is for a procedure.
State = Literal[
    "open", "undone", "unknown", "cause-fixed", "resolved", "recovered", "done", "not-found"
]
OVER: tuple[State, ...] = ("cause-fixed", "resolved", "recovered", "done")


class Capture(Struct, frozen=True):
    """When a dump was saved. With `is_guess`, it may have been any time later."""

    time: str
    is_guess: bool


class Fault(Struct, kw_only=True):
    """One thing that was wrong, or one procedure, with every run that worked on it.

    `subjects` are its sources, or else its targets. `detail` is how its latest run ended. With
    `is_hearsay`, its state is what a hand-over file says. With `dump`, `found` is its time.
    """

    title: str
    subjects: list[str]
    clusters: list[str]
    state: State
    detail: str
    is_likely: bool
    is_hearsay: bool
    stage: Stage | None
    symptom: str
    impact: str
    cause: str | None
    choices: list[str]
    remarks: list[str]
    began: str | None
    found: str
    ended: str | None
    seconds: int | None
    dump: Capture | None
    runs: list[str]


class Running(Struct):
    """With `is_outdated`, a write has followed the look. With `dump`, `time` is its time."""

    time: str
    is_outdated: bool
    deployed: list[Deployed]
    dump: Capture | None


class Task(Struct, frozen=True):
    text: str
    command: str = ""


class Remark(Struct):
    time: str
    login: str
    about: RemarkTopic
    text: str


class Entry(Struct):
    time: str
    subject: str
    text: str
    commands: list[str] = []


class Statement(Struct):
    text: str
    targets: list[str]


class Write(Struct, kw_only=True):
    """`number` counts through the incident. `check` is the verification that followed."""

    number: int
    run: str
    step: str
    undoes: int | None
    object: str
    uid: str
    context: str
    server: str
    outcome: WriteOutcome
    is_undone: bool
    is_imported: bool
    confirmed_by: str
    time: str
    user: str
    answer: str
    is_looked_up: bool
    audit_id: str
    check: str
    check_stages: list[str]
    diff: list[str]
    command: str


class Proposal(Struct):
    """A fix that was shown and not sent."""

    step: str
    object: str
    risks: list[str]
    diff: list[str]
    command: str


class Finding(Struct):
    target: str
    verdict: str
    time: str
    impact: str
    stage: Stage | None
    since: str | None
    evidence: list[str]


class Source(Struct):
    """A hand-over file can name any address, so its sources are not offered as links."""

    url: str
    is_link: bool


class RunFacts(Struct, kw_only=True):
    """`where` has contexts, users and versions by label. `head` is its last record's hash."""

    id: str
    runbook: str
    outcome: str
    started: str
    parent: str | None
    continued_by: list[str]
    where: dict[str, list[str]]
    head: str


class Mark(Struct, frozen=True):
    """A reason not to take the note for the record of a real, finished repair."""

    word: str
    meaning: str


class Incident(Struct, kw_only=True):
    """`time` is that of the last work on it. `began` is the earliest start that is known.

    `dump` is the newest one, if no run has seen a cluster itself.
    """

    title: str
    state: State
    time: str
    dump: Capture | None
    marks: list[Mark]
    is_simulated: bool
    ticket: str | None
    severity: str | None
    impact: str
    began: str | None
    found: str
    ended: str | None
    seconds: int | None
    faults: list[Fault]
    procedures: list[Fault]
    running: list[Running]
    todo: list[Task]
    permanent_fixes: list[Statement]
    remarks: list[Remark]
    timeline: list[Entry]
    writes: list[Write]
    not_applied: list[Statement]
    proposals: list[Proposal]
    undo: list[Statement]
    undo_commands: list[str]
    findings: list[Finding]
    ruled_out: list[Statement]
    unchecked: list[Statement]
    sources: list[Source]
    contacts: list[Statement]
    runs: list[RunFacts]
