"""Where each step can lead. Steps only lead forward, so every run ends."""

from collections.abc import Iterator

from runbooks.core.strict import KeyPath
from runbooks.format.runbook import Runbook
from runbooks.format.steps import END, Step


def destination(runbook: Runbook, step: Step, goto: str | None = None) -> list[str]:
    """The step that follows, or none at the end."""
    way = goto or step.then or following(runbook, step)
    return [] if way == END else [way]


def following(runbook: Runbook, step: Step) -> str:
    """The next step in the file. A step whose `when` is false leads there, whatever its `then`."""
    return next((each.id for each in runbook.steps_after(step)), END)


def jumps(step: Step) -> Iterator[tuple[KeyPath, str]]:
    """Each step id that this step names, with its key."""
    named: list[tuple[KeyPath, str | None]] = [
        (("then",), step.then),
        (("otherwise",), step.otherwise),
        *((("guards", n, "goto"), guard.goto) for n, guard in enumerate(step.guards)),
        *((("choose", n, "goto"), option.goto) for n, option in enumerate(step.choose or ())),
        *((("probe", key, "goto"), branch.goto) for key, branch in step.branches.items()),
    ]
    return ((path, goto) for path, goto in named if goto)


def reachable(runbook: Runbook, start: str) -> set[str]:
    found = {start}
    for step in runbook.steps:
        if step.id in found:
            found.update(goto for path, goto in jumps(step) if path != ("then",))
            if step.when:
                found.add(following(runbook, step))
            if _goes_on(step):
                found.update(destination(runbook, step))
    return found - {END}


def _goes_on(step: Step) -> bool:
    if step.probe:
        leaving = [each.goto or each.end or each.handover for each in step.branches.values()]
        return not (step.probe.unknown and all(leaving))
    return step.kind not in ("choose", "handover")
