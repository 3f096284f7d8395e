"""Runs detection again: before a first write, on resume, and before "resolved"."""

from contextlib import suppress

from runbooks.core.errors import Unknown
from runbooks.engine.run import Run, TargetGone, grouped
from runbooks.fleet.controllers import OUT_OF_DATE, stopped_controllers
from runbooks.journal import events as e
from runbooks.probes import detection
from runbooks.probes.detection import Detection
from runbooks.probes.scope import Scope


def detect_again(run: Run, key: str, scope: Scope, *, named: bool = False) -> Detection:
    """Absent only if it was looked for as well as at first, and the server answered every read."""
    runbook, view, scope = run.runbook, scope.view, run.with_additions(scope)
    absent = Detection(scope, "absent", runbook.rules[0])
    try:
        doubts = detection.check_requirements(runbook, view) if scope.obj else []
    except detection.NotApplicable:
        return absent
    with_context = run.state.targets[key].diagnosis.downstream
    if with_context is None:
        with_context = bool(run.state.started.downstream)
    found = detection.judge(runbook, scope, doubts, named=named, with_context=with_context)
    if found.verdict == "absent" and (faults := view.management.faults()):
        return Detection(scope, "unknown", found.rule, [Unknown(faults[0])])
    return found


def is_over(run: Run, key: str, scope: Scope) -> bool:
    """Not while an early sign is left, as when somebody else's repair is still under way."""
    if run.state.targets[key].diagnosis.verdict in ("absent", "requested"):
        # There was no incident: a read-only run studies a healthy target, or it is a procedure.
        return False
    return detect_again(run, key, scope, named=True).verdict == "absent"


def drop_recovered(run: Run) -> None:
    """Leaves a target whose repair has begun to its verification."""
    state = run.state
    keys = [key for key, each in state.targets.items() if each.cursor and not _begun(run, key)]
    view, recovered = run.view(len(keys)), []
    for key in keys:
        with suppress(Unknown):
            if is_over(run, key, run.scope(key, view)):
                recovered.append(key)
    if recovered:
        run.emit(e.Dropped(recovered))


def reopen_dropped(run: Run) -> None:
    """A target stays dropped only while it is seen to be well, or no longer exists."""
    dropped = {key: each for key, each in run.state.targets.items() if each.dropped}
    view, back = run.view(len(dropped)), []
    for key, each in dropped.items():
        try:
            found = detect_again(run, key, run.scope(key, view), named=True)
        except TargetGone:
            continue
        except Unknown as error:
            back.append((key, (each.dropped_at, f"Could not check it again: {error}.")))
            continue
        if found.found:
            back.append((key, (each.dropped_at, "The incident has come back.")))
        elif found.unseen:
            back.append((key, (each.dropped_at, f"Could not check it again: {found.unseen[0]}.")))
    for (step, reason), keys in grouped(back):
        run.emit(e.Reopened(step, keys, reason))


def doubt_all_clear(run: Run) -> None:
    """Without Fleet's controllers no status changes, so finding nothing shows nothing."""
    state = run.state
    on_fleet = run.runbook.about_fleet and state.here.role == "management"
    if on_fleet and state.outcome() is e.Outcome.NOT_PRESENT:
        view = run.view()
        with suppress(Unknown):
            for path in stopped_controllers(view.management, view.clusters.workspace):
                run.emit(e.Unchecked("Fleet's status", OUT_OF_DATE.format(path)))


def _begun(run: Run, key: str) -> bool:
    """The engineer may have done a manual step since it was shown."""
    target = run.state.targets[key]
    shown = target.cursor & target.remembered.keys()
    awaited = any(step.manual and step.verify and step.id in shown for step in run.runbook.steps)
    return bool(run.state.steps_written(key) or target.done_by_hand or awaited)
