"""What a fix needs when only a case that an extension adds has led to it."""

from runbooks.engine.run import Run
from runbooks.format.conditions import Condition
from runbooks.format.fixes import Guard
from runbooks.probes.detection import Detection, judge
from runbooks.probes.scope import Scope

ADDED_CAUSE = "added-cause"

_NOT_MADE_FOR_IT = Guard(
    checks="the fix was written for this cause",
    that=[Condition(expr="false")],
    otherwise=(
        "The runbook finds this incident only through a case that an extension adds. This fix was"
        " written and tested for the runbook's own causes, and may not suit that one."
    ),
    acknowledge=ADDED_CAUSE,
)


def needs_additions(found: Detection, alone: Scope) -> bool:
    """Whether the runbook by itself, as the scope `alone` has it, would not work on this target."""
    if found.scope is alone or found.verdict in ("absent", "requested"):
        return False
    return _verdict(alone) not in (found.verdict, "confirmed", "likely")


def guards_for_additions(run: Run, key: str, alone: Scope) -> list[Guard]:
    """Asked before each write, since the error may have changed since the diagnosis."""
    if run.state.targets[key].diagnosis.by_addition:
        return [_NOT_MADE_FOR_IT]
    whole = run.with_additions(alone)
    if whole is alone:
        return []
    found = judge(whole.runbook, whole, [], named=True)
    return [_NOT_MADE_FOR_IT] if needs_additions(found, alone) else []


def _verdict(scope: Scope) -> str:
    return judge(scope.runbook, scope, [], named=True).verdict
