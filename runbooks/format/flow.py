"""Where each step can lead. Steps only lead forward, so every run ends."""

from collections.abc import Iterator

from runbooks.core.strict import KeyPath
from runbooks.format.runbook import Runbook
from runbooks.format.steps import END, AddedStep, Step, anchors


def destination(runbook: Runbook, step: Step, goto: str | None = None) -> list[str]:
    """The step that follows, or none at the end."""
    way = goto or step.then or following(runbook, step)
    return [] if way == END else [way]


def following(runbook: Runbook, step: Step) -> str:
    """The next step in the file. A step whose `when` is false leads there, whatever its `then`.

    The runbook's own steps lead to each other as if nothing was added. A step that is added after
    one is an errand: it leads nowhere, since its target already has the step that follows.
    """
    later, (before, after) = runbook.steps_after(step), anchors(step)
    if before or after:
        return later[0].id if before else END
    return next((each.id for each in later if not isinstance(each, AddedStep)), END)


def next_steps(runbook: Runbook, step: Step, ways: list[str], *, done: bool) -> list[str]:
    """The `ways` that a step has chosen, with the added steps that lie on them."""
    if isinstance(step, AddedStep):
        return ways
    errands = [each.id for each in runbook.steps if done and anchors(each)[1] == step.id]
    return [*errands, *(entrance(runbook, way) for way in ways)]


def entrance(runbook: Runbook, step_id: str) -> str:
    """Where every way to this step leads: the first step that is added before it, if any."""
    return next((each.id for each in runbook.steps if anchors(each)[0] == step_id), step_id)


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
            ways = [goto for path, goto in jumps(step) if path != ("then",)]
            if step.when:
                ways.append(following(runbook, step))
            if _goes_on(step):
                ways += destination(runbook, step)
            found.update(next_steps(runbook, step, ways, done=True))
    return found - {END}


def _goes_on(step: Step) -> bool:
    if step.probe:
        leaving = [each.goto or each.end or each.handover for each in step.branches.values()]
        return not (step.probe.unknown and all(leaving))
    return step.kind not in ("choose", "handover")
