"""What became of each target in one step."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from runbooks.engine.run import Run
from runbooks.format.flow import destination, following
from runbooks.format.steps import END, Step
from runbooks.journal import events as e

T = TypeVar("T", bound=Hashable)

# The step is reported by the last of these that any target met.
_GRAVITY: tuple[e.StepResult, ...] = (
    "skipped",
    "done",
    "shown",
    "waiting",
    "declined",
    "failed",
    "refused",
)


class StepOutcome:
    """A target that is not moved waits at the step, from where the run can be resumed."""

    def __init__(self, run: Run, step: Step) -> None:
        self._run, self._step = run, step
        self._moves: dict[str, list[str]] = {}
        self._ends: dict[str, e.TargetEnd] = {}
        self._reasons: dict[e.StepResult, str] = {}

    def move(self, keys: Iterable[str], *gotos: str | None, end: e.TargetEnd | None = None) -> None:
        runbook, step = self._run.runbook, self._step
        for key in keys:
            if self.touring(key):
                self._moves[key] = destination(runbook, step, following(runbook, step))
                continue
            ways = [END] if end else gotos or [None]
            self._moves[key] = [each for way in ways for each in destination(runbook, step, way)]
            if end:
                self._ends[key] = end

    def touring(self, key: str) -> bool:
        """A healthy target in a read-only run is shown every step, in order."""
        return self._run.state.targets[key].diagnosis.verdict == "absent"

    def note(self, result: e.StepResult, reason: str = "") -> None:
        self._reasons[result] = self._reasons.get(result) or reason

    def ended(self) -> e.StepEnded:
        result: e.StepResult = next((x for x in _GRAVITY[::-1] if x in self._reasons), "done")
        reason = self._reasons.get(result, "")
        return e.StepEnded(self._step.id, result, self._moves, self._ends, reason)


def grouped(pairs: Iterable[tuple[str, T]]) -> list[tuple[T, list[str]]]:
    """Targets with the same thing to say share one record."""
    groups: dict[T, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(value, []).append(key)
    return list(groups.items())
