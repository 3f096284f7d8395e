"""Watches for evidence of recovery. Only this may call an incident resolved."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from kube.redaction import clean, clean_text
from runbooks.actions.limits import is_redacted
from runbooks.clock import format_age, parse_duration
from runbooks.engine.front import Progress
from runbooks.engine.sitting import BULK_TARGETS, Sitting
from runbooks.engine.tally import Tally, grouped
from runbooks.errors import Unknown
from runbooks.evidence.look import Look
from runbooks.evidence.scope import Scope
from runbooks.format.fixes import Stage
from runbooks.format.steps import Step
from runbooks.journal import events as e
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, render
from runbooks.language.filters import as_text

Result = Literal["seen", "not-seen", "cancelled"]

# Looks are frequent at first, and thin out so as not to load a struggling server.
MIN_PAUSE, MAX_PAUSE, BULK_PAUSE = 1.0, 10.0, 10.0


@dataclass
class _Watch:
    stages: list[e.StageState] = field(default_factory=list)
    good_since: datetime | None = None
    result: Result | None = None


def remember(sitting: Sitting, step: Step, key: str, scope: Scope) -> None:
    """A value that cannot be stored as it is stays unknown: its mask would differ from anything."""
    values = {}
    for name, source in step.remember.items():
        with suppress(Unknown):
            value = evaluate(source, scope)
            if _storable(value) and value == evaluate(source, scope.shown):
                values[name] = value
    sitting.emit(e.Remembered(step.id, key, values))


def verify(
    sitting: Sitting, step: Step, keys: list[str], tally: Tally, *, once: bool = False
) -> set[str]:
    """Moves the targets that recovered, and returns them. With `once`, nothing is waited for."""
    assert step.verify
    began = sitting.clock.now()
    watches = {key: _Watch() for key in keys}
    _watch(sitting, step, watches, began, once)
    seconds = round((sitting.clock.now() - began).total_seconds(), 1)
    results = grouped(
        (key, (w.result or "not-seen", tuple(w.stages))) for key, w in watches.items()
    )
    for (result, stages), same in results:
        sitting.emit(e.Verified(step.id, same, result, list(stages), seconds, step.verify.resolves))
        if result == "seen":
            tally.move(same)
            tally.note("done")
            continue
        # The next step may be a harsher fix, which only a failure that was seen justifies.
        if step.otherwise and result == "not-seen" and not once and _seen_to_fail(step, stages):
            tally.move(same, step.otherwise)
        missing = _missing(step, stages)
        if once:
            tally.note("waiting", f"The manual step `{step.id}` is still to be done. {missing}")
        else:
            ending = "cancelled" if result == "cancelled" else "gave up"
            tally.note("failed", f"Verification {ending} after {format_age(seconds)}. {missing}")
    return {key for key, watch in watches.items() if watch.result == "seen"}


def _watch(
    sitting: Sitting, step: Step, watches: dict[str, _Watch], began: datetime, once: bool
) -> None:
    assert step.verify
    clock, hold = sitting.clock, parse_duration(step.verify.hold)
    limit = parse_duration(step.verify.within) + hold
    if sitting.options.wait is not None:
        limit = min(limit, sitting.options.wait)

    def elapsed() -> float:
        return (clock.now() - began).total_seconds()

    def waiting() -> dict[str, _Watch]:
        return {key: watch for key, watch in watches.items() if not watch.result}

    while True:
        look, last_look = sitting.look(len(waiting())), elapsed() >= limit
        scopes = [_look_at(sitting, step, key, watch, look) for key, watch in waiting().items()]
        sitting.exhibit(step.id, filter(None, scopes))
        for watch in waiting().values():
            if watch.good_since and (look.moment - watch.good_since).total_seconds() >= hold:
                watch.result = "seen"
            elif last_look or (once and not watch.good_since):
                watch.result = "not-seen"
        if not (pending := list(waiting().values())):
            return
        pause = BULK_PAUSE if len(pending) > BULK_TARGETS else MIN_PAUSE + elapsed() / 20
        next_look = min(elapsed() + min(pause, MAX_PAUSE), limit)
        recovered = sum(watch.result == "seen" for watch in watches.values())
        while (left := next_look - elapsed()) > 0:
            progress = Progress(
                step.id, pending[0].stages, elapsed(), limit, recovered, len(watches)
            )
            if not sitting.front.keep_waiting(progress) or sitting.front.interrupted():
                for watch in pending:
                    watch.result = "cancelled"
                return
            clock.sleep(min(max(left, 0.01), 1.0))


def _look_at(sitting: Sitting, step: Step, key: str, watch: _Watch, look: Look) -> Scope | None:
    assert step.verify
    stages = step.verify.stages
    try:
        scope = sitting.scope(key, look, step.id)
    except Unknown as error:
        # The connection may drop while the fix takes effect, so this is no reason to give up.
        texts = [each.see for each in watch.stages] or ["The target can be read"]
        watch.stages = [e.StageState(text, "unknown", clean_text(str(error))) for text in texts]
        watch.good_since = None
        return None
    states = [_state(stage, scope) for stage in stages]
    for index, earlier in enumerate(watch.stages):
        # An optional stage may be a passing state, which it is enough to have seen.
        if stages[index].optional and earlier.seen == "present":
            states[index] = earlier
    watch.stages = states
    good = all(x.optional or s.seen == "present" for x, s in zip(stages, states, strict=True))
    watch.good_since = (watch.good_since or look.moment) if good else None
    return scope


def _state(stage: Stage, scope: Scope) -> e.StageState:
    see = clean_text(render(stage.see, scope))
    try:
        return e.StageState(see, "present" if holds(stage.that, scope.subject, scope) else "absent")
    except Unknown as error:
        return e.StageState(see, "unknown", clean_text(str(error)))


def _seen_to_fail(step: Step, states: tuple[e.StageState, ...]) -> bool:
    """Not if it could only not be read, or looks recovered and has yet to hold."""
    assert step.verify
    pairs = zip(step.verify.stages, states, strict=False)
    return any(state.seen == "absent" and not stage.optional for stage, state in pairs)


def _missing(step: Step, states: tuple[e.StageState, ...]) -> str:
    assert step.verify
    for stage, state in zip(step.verify.stages, states, strict=False):
        if state.seen == "unknown" and (not stage.optional or len(states) == 1):
            return f"Could not check: {state.see.rstrip('.')} ({state.reason})."
        if state.seen == "absent" and not stage.optional:
            return f"Not seen: {state.see.rstrip('.')}."
    return f"It looks recovered, but has not held for {step.verify.hold}."


def _storable(value: object) -> bool:
    """Mappings are left out: they may be parts of objects that hold secrets."""
    if isinstance(value, list):
        return all(map(_storable, value))
    return not isinstance(value, dict) and not is_redacted(as_text(clean(value)))
