"""What the engine asks of whoever drives it: the TUI, a headless run, a drill or a test.

The engine calls its frontend on its own thread and waits. That only passes on intent: every
guard, and the check of a typed name, stays in the engine. All text it is given is redacted.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from runbooks.journal.events import Previewed, Record, StageState, StepResult
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading


class Move(StrEnum):
    ON = "on"
    DECLINE = "decline"
    BACK = "back"
    AGAIN = "again"
    SKIP = "skip"
    STOP = "stop"


@dataclass(frozen=True)
class Answer:
    """Any request may be answered with any move. `how` is recorded with the decision."""

    move: Move = Move.ON
    text: str = ""
    how: str = ""
    # To a Review: write to the first target only. The rest get a review of their own.
    first_only: bool = False
    # To a ManualStep: nobody said that it was done, so look once and do not wait.
    check_once: bool = False
    # To a Choice in a read-only run: walk every option.
    every_option: bool = False


class Proceed(Struct, frozen=True):
    """A step has ended. If targets are `waiting` at it, ON leaves them there and SKIP moves them.

    `step` is empty after the diagnosis, before the first step.
    """

    step: str
    result: StepResult
    waiting: int
    last: bool


class Question(Struct, frozen=True):
    """Answer with `text`. `problem` says what was wrong with the last answer."""

    step: str
    input: str
    prompt: str
    suggestion: str = ""
    choices: list[str] = []
    problem: str = ""


class Alternative(Struct, frozen=True):
    goto: str
    label: str
    # The fix and manual steps that only this alternative leads to.
    leads_to: list[str]


class Choice(Struct, frozen=True):
    """Answer with an option's `goto` as `text`."""

    step: str
    options: list[Alternative]


class Review(Struct, frozen=True):
    """ON writes. If `type_all` is set, `text` must equal it, or `type_first` with `first_only`.

    `again` is true when the change differs from one that was approved a moment ago. `verified`
    and `unverified` count the targets that have had this fix already.
    """

    step: str
    preview: Previewed
    targets: int
    can_try_one: bool = False
    type_all: str = ""
    type_first: str = ""
    again: bool = False
    verified: int = 0
    unverified: int = 0


class ManualStep(Struct, frozen=True):
    """The instructions have been shown. ON means that the engineer has done it.

    `checked` is false if no probe follows. `repeated` is true if they were also shown earlier.
    """

    step: str
    checked: bool
    repeated: bool = False


class Acknowledge(Struct, frozen=True):
    """ON accepts a risk that would otherwise stop the run. `text` must equal `name`.

    `late` is true if the risk was not there at the step's first preview.
    """

    step: str
    name: str
    risk: str
    late: bool = False


class Vouch(Struct, frozen=True):
    """Nothing shows whether `context` is this Fleet Cluster. `text` must equal `name`."""

    step: str
    name: str
    context: str
    server: str


class Follow(Struct, frozen=True):
    """The run has ended by handing over. ON starts the linked run."""

    step: str
    runbook: str
    title: str


Request = Proceed | Question | Choice | Review | ManualStep | Acknowledge | Vouch | Follow


class Progress(Struct, frozen=True):
    """A verification in progress. `stages` are those of the first target in `waiting_for`.

    `errors` are what Fleet reports about those targets now.
    """

    step: str
    stages: list[StageState]
    elapsed: float
    limit: float
    recovered: int
    targets: int
    waiting_for: list[str] = []
    errors: list[str] = []


class Frontend(Protocol):
    def show(self, record: Record, state: RunState) -> None:
        """`record` is on disk, and `state` includes it. The engine goes on changing `state`."""

    def show_readings(self, step: str, readings: list[Reading]) -> None: ...

    def keep_waiting(self, progress: Progress) -> bool:
        """Called about once a second while verifying. False cancels the wait."""

    def interrupted(self) -> bool:
        """Asked before each write. True ends the run there, resumable."""

    def decide(self, request: Request) -> Answer: ...
