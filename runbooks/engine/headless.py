"""The frontend that answers from flags given in advance."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from runbooks.core.errors import UserError, suggest
from runbooks.engine import frontend as f
from runbooks.engine.frontend import Answer, Move
from runbooks.journal.events import Record
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading

_NO = Answer(Move.DECLINE, how="headless")


@dataclass
class Headless:
    """`manual` names the manual steps that count as done, which only a simulation can know.

    With `patient`, a manual step that was printed before a resume is waited for.
    """

    approve: Collection[str] = ()
    acknowledge: Collection[str] = ()
    vouch: Collection[str] = ()
    manual: Collection[str] = ()
    patient: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    _read_only: bool = field(default=False, init=False)

    def show(self, record: Record, state: RunState) -> None:
        self._read_only = state.read_only

    def show_readings(self, step: str, readings: list[Reading]) -> None:
        pass

    def keep_waiting(self, progress: f.Progress) -> bool:
        return True

    def interrupted(self) -> bool:
        return self.stop.is_set()

    def decide(self, request: f.Request) -> Answer:
        match request:
            case f.Review():
                return self._review(request)
            case f.Choice():
                return self._choice(request)
            case f.ManualStep(step=step) if step in self.manual:
                return Answer(how="scenario")
            case f.ManualStep(checked=True):
                return Answer(how="--wait", check_once=not (request.repeated and self.patient))
            case f.Acknowledge(name=name, late=False) if name in self.acknowledge:
                return Answer(text=name, how="--acknowledge")
            case f.Vouch(context=context) if context in self.vouch:
                return Answer(text=request.name, how="--vouch")
            case f.Follow():
                # What was approved was approved for this runbook only.
                self.approve = self.acknowledge = self.manual = ()
                return Answer()
            case f.Proceed():
                return Answer()
        return _NO

    def _review(self, review: f.Review) -> Answer:
        careful = review.preview.disruptive
        if review.step not in self.approve or review.again or (careful and review.unverified):
            return _NO
        if careful and review.can_try_one and not review.verified:
            return Answer(text=review.type_first, how="--approve", first_only=True)
        return Answer(text=review.type_all, how="--approve")

    def _choice(self, choice: f.Choice) -> Answer:
        named = {*self.approve, *self.manual}
        for option in choice.options:
            if named & {option.goto, *option.leads_to}:
                return Answer(text=option.goto, how="--approve")
        return Answer(how="read-only", every_option=True) if self._read_only else _NO


def check_approvals(approve: Collection[str], kinds: Mapping[str, str]) -> None:
    """A misspelt approval would look like a run that chose to stop. `kinds` is by step id."""
    for name in approve:
        if name not in kinds:
            fixes = [step for step, kind in kinds.items() if kind == "fix"]
            raise UserError(f"There is no fix step `{name[:80]}`. {suggest(name, fixes)}")
