"""Watches for evidence of recovery. Only this may call an incident resolved."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from kube.objects import is_object, ref_of
from kube.text.redaction import redact
from runbooks.actions.limits import is_redacted
from runbooks.core.clock import format_age, parse_duration
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.redaction import redact_fields
from runbooks.core.status import errors_of
from runbooks.core.wording import first_few, listing, sentence
from runbooks.engine.doorbell import Doorbell
from runbooks.engine.frontend import Progress
from runbooks.engine.recheck import detect_again
from runbooks.engine.run import BULK_TARGETS, Run, StepOutcome, TargetGone, grouped
from runbooks.format.fixes import Notice, Stage
from runbooks.format.flow import destination
from runbooks.format.steps import Step
from runbooks.journal import events as e
from runbooks.language.conditions import holds, obstacles
from runbooks.language.expressions import evaluate, render
from runbooks.language.filters import as_text, excerpt, without_environment
from runbooks.probes.detection import is_missing
from runbooks.probes.scope import Scope
from runbooks.probes.view import View

Result = Literal["seen", "not-seen", "cancelled"]

# Without a change to wake it. Looks thin out, so as not to load a struggling server.
MIN_PAUSE, MAX_PAUSE, BULK_PAUSE = 1.0, 10.0, 10.0
# An error must last this long to end the wait, as Fleet may be about to clear an old one.
HOPELESS_SECONDS = 5
# How long the last check waits for a status that lags behind the recovery.
CLOSING_SECONDS = 30
MAX_ERRORS = 3

INCIDENT_IS_GONE = "The runbook no longer detects the incident"


@dataclass(frozen=True)
class _Goal:
    """What to wait for. With `closing`, detection must also find nothing."""

    step: Step
    closing: bool
    limit: float
    hold: float = 0
    stages: list[Stage] = field(default_factory=list)
    stop_if: list[Notice] = field(default_factory=list)
    fail_if: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class _Sight:
    """One look at one target. `missing` is the first required stage that does not hold.

    With `has_failed`, what makes waiting `hopeless` is a failure that the runbook has a step for.
    """

    stages: tuple[e.StageState, ...] = ()
    missing: e.StageState | None = None
    seen_to_fail: bool = False
    errors: tuple[str, ...] = ()
    hopeless: str = ""
    has_failed: bool = False


@dataclass
class _Watch:
    sight: _Sight = _Sight()
    good_since: datetime | None = None
    hopeless_since: datetime | None = None
    result: Result | None = None


def remember(run: Run, step: Step, key: str, scope: Scope) -> None:
    """A value that cannot be stored as it is stays unknown: its mask would differ from anything."""
    values = {}
    for name, source in step.remember.items():
        with suppress(Unknown):
            value = evaluate(source, scope)
            if _storable(value) and value == evaluate(source, scope.redacted):
                values[name] = value
    run.emit(e.Remembered(step.id, key, values))


def is_verified(step: Step, scope: Scope) -> bool:
    """Whether what the step is meant to bring about is there already."""
    assert step.verify
    required = (stage for stage in step.verify.stages if not stage.optional)
    return all(_state(stage, scope).seen == "present" for stage in required)


def verify(
    run: Run, step: Step, keys: list[str], outcome: StepOutcome, *, once: bool = False
) -> set[str]:
    """Moves the targets that recovered, and returns them. With `once`, nothing is waited for."""
    assert step.verify
    wanted, hold = step.verify, parse_duration(step.verify.hold)
    # A repair of several steps may leave the incident in sight until the last one.
    closing = wanted.resolves and not destination(run.runbook, step)
    limit = parse_duration(wanted.within) + hold
    goal = _Goal(step, closing, limit, hold, wanted.stages, wanted.stop_if, wanted.fail_if)
    recovered = set()
    for sight, ended in _watch(run, goal, keys, once):
        run.emit(ended)
        if ended.result == "seen":
            recovered.update(ended.targets)
            outcome.move(ended.targets)
            outcome.note("done")
        elif once:
            todo = f"The manual step `{step.id}` is still to be done."
            outcome.note("waiting", f"{todo} {_why_not(sight, goal)}")
        else:
            # The next step may be a harsher fix, which only a failure that was seen justifies.
            failed = ended.result == "not-seen" and sight.seen_to_fail
            failed = failed and (sight.has_failed or not ended.gave_up)
            if step.otherwise and failed:
                outcome.pass_over(ended.targets, step.otherwise)
            how = "was cancelled" if ended.result == "cancelled" else "gave up"
            took = f"Verification {how} after {format_age(ended.seconds)}."
            outcome.note("failed", f"{took} {_why_not(sight, goal)}")
    return recovered


def confirm_recovery(run: Run) -> None:
    """The last look before a run ends, since an earlier verification may be hours old."""
    state = run.state
    resolved = ((key, each.verified_by) for key, each in state.targets.items() if each.resolved)
    known = {step.id: step for step in run.runbook.steps}
    for step_id, keys in grouped(resolved):
        # A changed runbook may no longer have the step.
        step = known.get(step_id, run.runbook.steps[0])
        # A procedure has no detection to repeat, so what it brought about must still be there.
        stages = step.verify.stages if step.verify and run.runbook.is_procedure else []
        goal = _Goal(step, closing=True, limit=CLOSING_SECONDS, stages=stages)
        for sight, ended in _watch(run, goal, keys, once=False):
            if ended.result != "seen":
                run.emit(e.Reopened(step.id, ended.targets, _why_not(sight, goal)))
            elif destination(run.runbook, step) and state.events(e.Verified)[-1] != ended:
                run.emit(ended)


def _watch(run: Run, goal: _Goal, keys: list[str], once: bool) -> list[tuple[_Sight, e.Verified]]:
    clock, watches = run.clock, {key: _Watch() for key in keys}
    began, cap = clock.now(), math.inf if run.options.wait is None else run.options.wait

    def elapsed() -> float:
        return (clock.now() - began).total_seconds()

    def waiting() -> dict[str, _Watch]:
        return {key: watch for key, watch in watches.items() if not watch.result}

    with Doorbell(clock) as doorbell:
        while pending := waiting():
            view, looked_at = run.view(len(pending)), elapsed()
            with doorbell.check(view):
                scopes = [_look_at(run, goal, key, watch, view) for key, watch in pending.items()]
            run.show_readings(goal.step.id, filter(None, scopes))
            # A recovery that comes late gets the time to show that it holds.
            is_holding = any(watch.good_since for watch in pending.values())
            limit = min(goal.limit + goal.hold * is_holding, cap)
            for watch in pending.values():
                watch.result = _result(watch, goal, view.moment, looked_at >= limit, once)
            pause = BULK_PAUSE if len(pending) > BULK_TARGETS else MIN_PAUSE + elapsed() / 20
            next_look = min(elapsed() + min(pause, MAX_PAUSE), limit)
            while (pending := waiting()) and (left := next_look - elapsed()) > 0:
                progress = redact_fields(_progress(goal, watches, pending, elapsed(), limit))
                if not run.frontend.keep_waiting(progress) or run.frontend.interrupted():
                    for watch in pending.values():
                        watch.result = "cancelled"
                elif doorbell.wait(min(max(left, 0.01), 1.0)):
                    break
    alike = grouped((key, (w.sight, w.result or "not-seen")) for key, w in watches.items())
    seconds = round(elapsed(), 1)
    return [(sight, _ended(goal, same, sight, result, seconds)) for (sight, result), same in alike]


def _result(
    watch: _Watch, goal: _Goal, now: datetime, last_look: bool, once: bool
) -> Result | None:
    def has_lasted(since: datetime | None, seconds: float) -> bool:
        return since is not None and (now - since).total_seconds() >= seconds

    if has_lasted(watch.good_since, goal.hold):
        return "seen"
    over = last_look or has_lasted(watch.hopeless_since, HOPELESS_SECONDS)
    return "not-seen" if over or (once and not watch.good_since) else None


def _progress(
    goal: _Goal, watches: dict[str, _Watch], pending: dict[str, _Watch], spent: float, limit: float
) -> Progress:
    sights = [watch.sight for watch in pending.values()]
    errors = first_few((text for each in sights for text in each.errors), MAX_ERRORS, "error")
    recovered = sum(watch.result == "seen" for watch in watches.values())
    stages = list(sights[0].stages)
    return Progress(goal.step.id, stages, spent, limit, recovered, len(watches), [*pending], errors)


def _ended(
    goal: _Goal, keys: list[str], sight: _Sight, result: Result, seconds: float
) -> e.Verified:
    resolves = goal.closing or bool(goal.step.verify and goal.step.verify.resolves)
    return e.Verified(
        goal.step.id,
        keys,
        result,
        list(sight.stages),
        seconds,
        resolves,
        steps_follow=resolves and not goal.closing,
        errors=list(sight.errors),
        gave_up=sight.hopeless if result == "not-seen" else "",
    )


def _look_at(run: Run, goal: _Goal, key: str, watch: _Watch, view: View) -> Scope | None:
    scope = None
    try:
        scope = run.scope(key, view, goal.step.id, hearsay=True)
        watch.sight = _sight(run, goal, key, scope, watch.sight)
    except Unknown as error:
        # The connection may drop while the fix takes effect, so this is no reason to give up.
        reason = str(error)
        texts = [each.see for each in watch.sight.stages] or ["The target can be read"]
        stages = tuple(e.StageState(text, "unknown", reason) for text in texts)
        gone = sentence(reason) if isinstance(error, TargetGone) else ""
        watch.sight = _Sight(stages, missing=stages[-1], hopeless=gone)
    watch.good_since = None if watch.sight.missing else watch.good_since or view.moment
    watch.hopeless_since = (watch.hopeless_since or view.moment) if watch.sight.hopeless else None
    return scope


def _sight(run: Run, goal: _Goal, key: str, scope: Scope, earlier: _Sight) -> _Sight:
    states, required = [], []
    for index, stage in enumerate(goal.stages):
        state = _state(stage, scope)
        # An optional stage may be a passing state, which it is enough to have seen.
        if stage.optional and any(x.seen == "present" for x in earlier.stages[index : index + 1]):
            state = earlier.stages[index]
        states.append(state)
        required += [] if stage.optional else [state]
    detects = goal.closing and not run.runbook.is_procedure
    if detects and all(each.seen == "present" for each in required):
        # An early sign is no relapse while what the step brought about is still there.
        strict = not goal.stages and not (goal.step.verify and is_verified(goal.step, scope))
        states.append(_detection_state(run, key, scope, named=strict))
        required.append(states[-1])
    missing = next((each for each in required if each.seen != "present"), None)
    sight = _Sight(tuple(states), missing, any(each.seen == "absent" for each in required))
    if not missing:
        return sight
    # Whoever resumes after such an end has dealt with it, and now waits for Fleet's next try.
    is_retry = goal.step.id in run.state.targets[key].given_up
    stop = "" if is_retry else _first_that_holds(goal.stop_if, scope)
    failure = "" if stop else _first_that_holds(goal.fail_if, scope)
    errors = _errors(goal.step, scope)
    return replace(sight, errors=errors, hopeless=stop or failure, has_failed=bool(failure))


def _state(stage: Stage, scope: Scope) -> e.StageState:
    see = render(stage.see, scope)
    try:
        if holds(stage.that, scope.subject, scope):
            return e.StageState(see, "present")
    except Unknown as error:
        return e.StageState(see, "unknown", str(error))
    names = (dig(each, "metadata", "name") for each in obstacles(stage.that, scope.subject, scope))
    waits_for = listing(dict.fromkeys(str(name) for name in names if name))
    return e.StageState(see, "absent", waits_for and f"waiting for {waits_for}")


def _detection_state(run: Run, key: str, scope: Scope, *, named: bool) -> e.StageState:
    found = detect_again(run, key, scope, named=named)
    if found.verdict == "unknown":
        return e.StageState(INCIDENT_IS_GONE, "unknown", str(found.unseen[0]))
    evidence = " ".join(found.evidence()).rstrip(".")
    return e.StageState(INCIDENT_IS_GONE, "absent" if found.found else "present", evidence)


def _errors(step: Step, scope: Scope) -> tuple[str, ...]:
    """What the status of the target says, and that of the objects which the fix changes."""
    objects = [scope.obj]
    with suppress(Unknown):
        objects += items_of(step.fix and evaluate(step.fix.object, scope))
    errors: dict[str, str] = {}
    for obj in objects:
        if obj and is_object(obj) and not is_missing(obj):
            for each in errors_of(obj):
                what = f"{obj['kind']} {ref_of(obj).name} has {each.get('type')}={each['status']}"
                errors.setdefault(excerpt(without_environment(each["message"])), what)
    return tuple(f"{what}: {message}" for message, what in errors.items())


def _first_that_holds(notices: list[Notice], scope: Scope) -> str:
    for notice in notices:
        with suppress(Unknown):
            if holds(notice.when, scope.subject, scope):
                return render(notice.say, scope)
    return ""


def _why_not(sight: _Sight, goal: _Goal) -> str:
    if sight.hopeless:
        return f"Waiting cannot help. {sight.hopeless}"
    if not (stage := sight.missing):
        return f"It looks recovered, but has not held for {format_age(goal.hold)}."
    what = stage.see.rstrip(".") + (f" ({stage.reason})" if stage.reason else "")
    verdict = "Could not check" if stage.seen == "unknown" else "Failed"
    return " ".join([f"{verdict}: {what}.", *map(sentence, sight.errors[:1])])


def _storable(value: object) -> bool:
    """Mappings are left out: they may be parts of objects that hold secrets."""
    if isinstance(value, list):
        return all(map(_storable, value))
    return not isinstance(value, dict) and not is_redacted(as_text(redact(value)))
