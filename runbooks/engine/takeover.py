"""Going on with a run from a hand-over file, which anybody could have written.

The file says which runbook and which objects to look at. Everything that leads to a write is
worked out again, from this machine's runbook and from the cluster.
"""

from contextlib import suppress

from msgspec.structs import replace

from kube.objects import Object, is_object, uid_of
from kube.patches import apply_write
from runbooks.actions.fields import overlap, path_text
from runbooks.actions.kinds import body_for
from runbooks.actions.limits import Refusal
from runbooks.actions.reversal import reversal
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, UserError
from runbooks.core.model import Change
from runbooks.core.paths import items_of
from runbooks.engine.diagnosis import diagnosed
from runbooks.engine.overrides import risk_digest
from runbooks.engine.plan import Plan, plan_for
from runbooks.engine.recheck import detect_again
from runbooks.engine.run import Run
from runbooks.format.fixes import NO_UNDO, Fix
from runbooks.format.runbook import Runbook
from runbooks.journal import events as e
from runbooks.journal.naming import short_names
from runbooks.journal.progress import WriteState
from runbooks.journal.state import RunState
from runbooks.language.expressions import evaluate, render
from runbooks.probes.detection import judge
from runbooks.probes.scope import Scope

NOT_DETECTED = "not-detected"
FROM_THE_FILE = (
    "The earlier values come from a hand-over file, and could not be checked. Read the diff."
)
_BY_HAND = "Nothing is undone on the word of a hand-over file. Change it by hand if you mean to."


def check_claims(state: RunState, runbook: Runbook) -> None:
    """Raises UserError if a resume must not begin."""
    for each in state.targets.values():
        if each.target.resource not in ("", *runbook.target_resources):
            raise UserError(
                f"Run {state.id} came from a hand-over file, and {runbook.id} is not a runbook for"
                f" its target {each.target}. Start a new run."
            )
    if state.undoing and any(each.imported for each in state.standing_writes):
        raise UserError(
            f"The hand-over file says that an undo of run {state.id} has begun."
            f" To go on with it: {state.command('undo')}"
        )


def look_again(run: Run) -> None:
    """Each target gets a new diagnosis, and starts at the first step.

    One that no longer shows the incident keeps its place, if a repair is still to be verified.
    """
    keys = [key for key in run.state.targets if run.state.hearsay.covers(key)]
    view = run.view(len(keys))
    for key in keys:
        target = run.state.targets[key].target
        try:
            step = min(run.state.targets[key].cursor, default="")
            scope = run.scope(key, view, step)
            if run.runbook.is_procedure:
                found = judge(run.runbook, scope, [])
            else:
                found = detect_again(run, key, scope, named=True)
        except Unknown as error:
            run.emit(e.Diagnosed(target, "unknown", unseen=[str(error)]))
            continue
        if found.found or found.verdict == "requested" or not _is_being_repaired(run, key):
            event = diagnosed(found, run.session.catalog)
            run.emit(event if event.target.key == key else replace(event, target=target))
    if kept := [key for key in keys if run.state.hearsay.covers(key)]:
        text = (
            f"The incident is not detected on {short_names(kept, run.state)} now. The hand-over"
            " file says that a repair has begun, so the run goes on from there."
        )
        run.emit(e.Said("", kept, text))


def unconfirmed(run: Run, key: str, scope: Scope) -> Refusal | None:
    """Only a finding, or a target that the engineer has named, may lead to a fix."""
    state, target = run.state, run.state.targets[key]
    begun_here = any(each.stands and not each.imported for each in target.writes)
    if not state.hearsay.is_there or state.read_only:
        return None
    if not state.hearsay.covers(key) and (
        begun_here or run.runbook.is_procedure or detect_again(run, key, scope).found
    ):
        return None
    reason = (
        "This target comes from a hand-over file, and fleetmedic has not confirmed the incident on"
        " it here. The fix may finish a repair, or may not be needed at all."
    )
    is_accepted = (NOT_DETECTED, risk_digest(reason)) in target.accepted
    return None if is_accepted else Refusal(reason, None, NOT_DETECTED, NOT_DETECTED)


def imported_undo(
    run: Run, write: WriteState, reader: CachedReader, obj: Object
) -> tuple[Plan | None, str]:
    """The plan, unless the fields are back already, and what it sets off. Raises Refusal.

    It may only take back what that fix could have written. Else a file could have any field of any
    object set to a value of its choice.
    """
    step, change = write.intent.step, write.intent.change
    runbook, key = run.state.started.runbook, change.targets[0]
    steps = run.runbook.steps if runbook in run.session.catalog else []
    if not (fix := next((each.fix for each in steps if each.id == step), None)):
        raise Refusal(f"There is no runbook {runbook} with a fix `{step}` here. {_BY_HAND}")
    if run.state.targets[key].target.resource not in run.runbook.target_resources:
        raise Refusal(f"{runbook} is not a runbook for {key}. {_BY_HAND}")
    scope = run.scope(key, run.view(to_write=True), step, hearsay=True)
    if reason := render(fix.no_undo, scope) or NO_UNDO.get(fix.action):
        raise Refusal(f"The fix `{step}` cannot be undone. {reason}")
    if not _is_object_of(fix, change, reader, scope):
        raise Refusal(f"The fix `{step}` does not change {change.object}. {_BY_HAND}")
    if not (body := reversal(change, obj)):
        return None, ""
    if not (undo := plan_for(reader, obj, body, change.targets)):
        raise Refusal(f"The fix `{step}` makes no such change. {_BY_HAND}")
    earlier = apply_write(obj, undo.write) or {}
    again = plan_for(reader, earlier, body_for(fix, earlier, scope), [key])
    for field in undo.fields:
        own = again.fields if again and again.write.method == undo.write.method else []
        if not any(overlap(field, each) and len(field.path) >= len(each.path) for each in own):
            raise Refusal(f"The fix `{step}` does not change {path_text(field.path)}. {_BY_HAND}")
    return undo, render(fix.on_undo, scope.about(earlier))


def _is_object_of(fix: Fix, change: Change, reader: CachedReader, scope: Scope) -> bool:
    """After the write, the step may no longer name its object. The server then shows who wrote."""
    named: list[Object] = []
    with suppress(Unknown):
        named = list(filter(is_object, items_of(evaluate(fix.object, scope))))
    if any(uid_of(each) == change.object.uid for each in named):
        return True
    managers = [] if fix.object == "target" else reader.managed_fields(change.object.ref)
    return any(each.get("manager") == "fleetmedic" for each in managers)


def _is_being_repaired(run: Run, key: str) -> bool:
    each = run.state.targets[key]
    had_it = each.diagnosis.verdict in ("confirmed", "likely", "unknown")
    begun = run.state.steps_written(key) or each.done_by_hand or each.cursor & {*each.remembered}
    return bool(had_it and begun and (each.cursor or each.resolved) and not each.absent)
