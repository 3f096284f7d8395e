"""The Plan and Guard stages: what a fix would write for one target, and whether it may."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal

from kube.objects import Object, is_object, ref_of
from runbooks.actions.kinds import body_for
from runbooks.actions.limits import Refusal
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.core.paths import items_of
from runbooks.core.wording import run_command, sentence
from runbooks.engine.plans import Plan, plan_for
from runbooks.engine.recheck import is_over
from runbooks.engine.run import Run
from runbooks.engine.verify import is_verified
from runbooks.format.fixes import Fix
from runbooks.format.steps import Step
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, render
from runbooks.probes.scope import Scope
from runbooks.probes.view import Unproven, View

Needless = Literal["recovered", "fixed-by-hand", "does-not-apply"]

# These change by themselves, and make no new risk.
_AGE_OR_TIME = re.compile(r"(?<![\w.-])(\d+[smhd])+(?![\w-])|\d{4}-\d\d-\d\dT[\d:.]+Z")

_NO_UNDO = {
    "delete": "A deleted object cannot be brought back.",
    "restart": "A restart is final.",
    "release_fields": "A manager only gets a field back by writing it again.",
}


@dataclass(frozen=True)
class Objection:
    """Why a fix is refused. `acknowledge` or `unproven` is set if the engineer may overrule it."""

    reason: str
    goto: str | None = None
    acknowledge: str = ""
    guard: str = ""
    unproven: Unproven | None = field(default=None, compare=False)


@dataclass
class Prepared:
    """With neither plans nor an objection, `settled` says why there is nothing to write.

    `warnings` are by their kind, which stays the same while a text's details change.
    """

    scope: Scope | None = None
    plans: list[Plan] = field(default_factory=list)
    objection: Objection | None = None
    settled: str = ""
    needless: Needless | None = None
    warnings: dict[str, str] = field(default_factory=dict)


def prepare(run: Run, step: Step, key: str, view: View) -> Prepared:
    """A refused target has plans only in a read-only run, which shows the diff regardless."""
    assert step.fix
    result = Prepared()
    try:
        result.scope = scope = run.scope(key, view, step.id)
        if scope.obj is None:
            raise Refusal(
                "This is a downstream cluster, and a fix starts from the management cluster."
                f" There, run: {command_on_management(run)}"
            )
        result.needless = _needless(run, step, key, scope, result.warnings)
        if result.needless:
            result.settled = "It has recovered after the manual step, so this fix is not needed."
            return result
        result.objection = _objection(run, step, key, scope, result.warnings)
        if result.objection and not run.state.read_only:
            return result
        result.warnings |= _warnings(step, scope)
        pending = step.fix.pending
        if pending and holds(pending.when, scope.subject, scope):
            result.settled = render(pending.say, scope)
            return result
        result.plans = plans_of(step.fix, key, scope)
        result.settled = "Nothing to change: it is already as this fix would leave it."
    except Refusal as refusal:
        result.objection = result.objection or Objection(str(refusal))
    except Unknown as error:
        result.objection = result.objection or _unseen("The fix could not be planned", error)
    return result


def risk_digest(text: str) -> str:
    return sha256(_AGE_OR_TIME.sub("", text).encode(errors="replace")).hexdigest()[:16]


def command_on_management(run: Run) -> str:
    endpoint = run.session.clusters.management.endpoint
    file = ["--kubeconfig", endpoint.kubeconfig] if endpoint.kubeconfig else []
    flags = ["--context", "MANAGEMENT", "--downstream-context", endpoint.context_to_type, *file]
    return run_command(run.state.started.runbook, flags=flags)


def _needless(
    run: Run, step: Step, key: str, scope: Scope, warnings: dict[str, str]
) -> Needless | None:
    """Whether the reason for the fix has gone. A fix that has begun is always finished."""
    steps_written = run.state.steps_written(key)
    if step.id in steps_written or run.studying:
        return None
    if not steps_written and is_over(run, key, scope):
        target = run.state.targets[key]
        if target.done_by_hand and is_verified(step, scope):
            return "fixed-by-hand"
        if not target.repair_begun:
            return "recovered"
        # The manual step was one half of a repair, and may only have hidden the incident.
        warnings["hidden"] = (
            "The incident is no longer detected. This fix finishes the manual step."
        )
    return None if holds(step.when, scope.subject, scope) else "does-not-apply"


def _objection(
    run: Run, step: Step, key: str, scope: Scope, warnings: dict[str, str]
) -> Objection | None:
    """One that can be acknowledged comes last, so that nobody accepts a risk to no purpose."""
    risks = []
    for guard in step.guards:
        try:
            if holds(guard.that, scope.subject, scope):
                continue
        except Unknown as error:
            return _unseen(f"Could not check that {guard.checks.rstrip('.')}", error)
        reason = render(guard.otherwise, scope)
        objection = Objection(reason, guard.goto, guard.acknowledge or "", guard.checks)
        if not guard.acknowledge:
            return objection
        risk = guard.acknowledge, risk_digest(objection.reason)
        if risk in run.state.targets[key].accepted:
            warnings[f"accepted: {guard.checks}"] = f"Acknowledged: {objection.reason}"
        else:
            risks.append(objection)
    return next(iter(risks), None)


def _unseen(what: str, error: Unknown) -> Objection:
    advice = "Nothing is written on a guess."
    if isinstance(error, NoDownstream):
        advice = "Name that cluster's context with --downstream-context."
    elif isinstance(error, Unproven):
        advice = "If you are sure that it is, say so with --vouch CONTEXT."
    unproven = error if isinstance(error, Unproven) else None
    return Objection(f"{what}: {sentence(str(error))} {advice}", unproven=unproven)


def _warnings(step: Step, scope: Scope) -> dict[str, str]:
    """A risk that cannot be ruled out is still a warning."""
    warnings = {}
    for notice in step.warnings:
        try:
            if holds(notice.when, scope.subject, scope):
                warnings[notice.say] = render(notice.say, scope)
        except Unknown as error:
            warnings[notice.say] = f"Could not be ruled out ({error}): {render(notice.say, scope)}"
    return warnings


def plans_of(fix: Fix, key: str, scope: Scope) -> list[Plan]:
    named = evaluate(fix.object, scope)
    if named is None or not all(map(is_object, items_of(named))):
        raise Refusal(f"The object to change (`{fix.object}`) does not exist. Probe again.")
    plans = []
    for seen in items_of(named):
        reader = _origin(seen, scope)
        obj = reader.get(ref_of(seen))
        if not obj or seen["metadata"].get("uid") not in (None, obj["metadata"].get("uid")):
            raise Refusal(f"{seen['kind']} {ref_of(seen).path} has gone or been replaced.")
        if fix.release_fields:
            managers = {"managedFields": reader.managed_fields(ref_of(obj))}
            obj = obj | {"metadata": obj["metadata"] | managers}
        if plan := plan_for(reader, obj, body_for(fix, obj, scope), [key]):
            plan.no_undo = render(fix.no_undo, scope) or _NO_UNDO.get(fix.action, "")
            plan.follow_up = render(fix.follow_up, scope.about(obj))
            plans.append(plan)
    return plans


def _origin(obj: Object, scope: Scope) -> CachedReader:
    """The cluster that a probe read it from. Its uid is checked there before anything else."""
    for reading in scope.readings:
        if any(each is obj for each in items_of(reading.value)):
            return scope.reader(reading.side)
    return scope.reader("management")
