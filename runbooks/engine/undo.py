"""Takes a run's writes back, newest first, through the same stages as a fix."""

from functools import partial
from itertools import groupby

from runbooks.actions.limits import Refusal
from runbooks.actions.reversal import reversal
from runbooks.core.errors import Unknown
from runbooks.core.wording import first_few, sentence
from runbooks.engine.lost_writes import reader_for
from runbooks.engine.pipeline import Pipeline
from runbooks.engine.plans import Plan, plan_for
from runbooks.engine.run import Navigate, Run
from runbooks.journal import events as e
from runbooks.journal.events import Outcome
from runbooks.journal.state import WriteState


def take_back(run: Run) -> e.RunEnded:
    writes = run.state.standing_writes[::-1]
    if not writes:
        return e.RunEnded(Outcome.UNDONE, "No write of this run is in effect.")
    final = [write.intent.change for write in writes if write.intent.change.no_undo]
    texts = (f"The change to {each.object} cannot be undone. {each.no_undo}" for each in final)
    stays = " ".join(first_few(texts, 3, "such change"))
    undoable = [write for write in writes if not write.intent.change.no_undo]
    if not undoable:
        return e.RunEnded(Outcome.REFUSED, stays)
    try:
        for step, same in groupby(undoable, key=lambda write: write.intent.step):
            # An earlier fix is only taken back once the later one has been.
            if ended := _undo_step(run, step, list(same)):
                return ended
    except Navigate:
        return e.RunEnded(Outcome.STOPPED, "The undo was stopped.", _again(run))
    return e.RunEnded(
        Outcome.UNDONE, f"The fields hold their earlier values again. {stays}".strip()
    )


def _undo_step(run: Run, step: str, writes: list[WriteState]) -> e.RunEnded | None:
    """None once all of these writes are seen to be taken back."""
    pipeline, refusal = Pipeline(run, step), ""
    plans: dict[Plan, WriteState] = {}
    for write in writes:
        targets = write.intent.change.targets
        try:
            if plan := _plan(run, write):
                plans[pipeline.preview(plan, partial(_replan, run, write))] = write
            else:
                run.emit(e.NothingToChange(step, targets, "The fields are back already."))
        except Refusal as error:
            refusal = refusal or str(error)
            run.emit(e.Refused(step, targets, str(error)))
    if plans and not _approved(run, pipeline, step, list(plans)):
        why = "is only shown, as we are read-only" if run.state.read_only else "was not approved"
        return e.RunEnded(Outcome.STOPPED, f"The undo of `{step}` {why}.", _again(run))
    for plan, write in plans.items():
        sent = pipeline.apply(plan, partial(_replan, run, write), lambda: None)
        if sent == "changed":
            refusal = refusal or f"{write.intent.change.object} changed after the preview."
        elif sent != "applied":
            return e.RunEnded(Outcome.UNRESOLVED, pipeline.last_failure(), _again(run))
        elif not _is_back(run, write):
            reason = (
                f"The undo was accepted, but {write.intent.change.object} is not seen as before."
            )
            return e.RunEnded(Outcome.UNRESOLVED, reason)
    return e.RunEnded(Outcome.REFUSED, refusal) if refusal else None


def _approved(run: Run, pipeline: Pipeline, step: str, plans: list[Plan]) -> bool:
    state = run.state
    fix = next(p for p in reversed(state.events(e.Previewed)) if p.step == step and not p.undo)
    changes = [plan.change() for plan in plans]
    warnings = ["The incident may come back.", *(text for plan in plans for text in plan.warnings)]
    dry_run = not state.read_only
    run.emit(e.Previewed(step, changes, fix.risk, dry_run, fix.disrupts, warnings, undo=True))
    review = pipeline.review_of(state.events(e.Previewed)[-1], plans)
    return dry_run and bool(pipeline.confirm(review))


def _plan(run: Run, write: WriteState) -> Plan | None:
    """None if the fields are back."""
    change = write.intent.change
    try:
        reader = reader_for(run, change)
        obj = reader.get(change.object.ref)
    except Unknown as error:
        raise Refusal(f"{change.object} could not be read: {sentence(str(error))}") from None
    if not obj or obj["metadata"].get("uid") != change.object.uid:
        raise Refusal(f"{change.object} has been deleted or replaced since, so there is no undo.")
    body = reversal(change, obj)
    plan = plan_for(reader, obj, body, change.targets) if body else None
    if plan:
        plan.undoes, plan.no_undo = write.intent.write, "Run the runbook again to redo the fix."
    return plan


def _replan(run: Run, write: WriteState, _: bool) -> Plan | None:
    try:
        return _plan(run, write)
    except Refusal:
        return None


def _is_back(run: Run, write: WriteState) -> bool:
    try:
        return _plan(run, write) is None
    except Refusal:
        return False


def _again(run: Run) -> str:
    return run.state.command("undo")
