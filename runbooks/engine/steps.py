"""Takes the targets through the steps, as the engineer moves on, back, again or past them."""

from collections.abc import Callable
from contextlib import suppress

from kube.objects import is_object, ref_of
from runbooks.core.errors import Unknown
from runbooks.core.model import Seen
from runbooks.core.paths import items_of
from runbooks.core.wording import sentence
from runbooks.engine import questions
from runbooks.engine.fix_step import run_fix
from runbooks.engine.frontend import Answer, ManualStep, Move, Proceed
from runbooks.engine.recheck import is_over
from runbooks.engine.run import Navigate, Run, StepOutcome, grouped
from runbooks.engine.verify import remember, verify
from runbooks.format.flow import following
from runbooks.format.steps import END, AddedStep, Branch, Handover, Step
from runbooks.journal import events as e
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, render
from runbooks.probes.causes import instructions
from runbooks.probes.readings import distinct
from runbooks.probes.scope import Scope

# Explanations differ between targets only in their names, so a few stand for all.
MAX_EXPLANATIONS = 2
MAX_COMMANDS = 6

Scopes = dict[str, Scope]


def run_steps(run: Run) -> None:
    """Returns when no target can move, or the engineer stops."""
    state = run.state
    if state.next_step() and not state.trail:
        answer = run.frontend.decide(Proceed("", "done", waiting=0, last=False))
        if answer.move is Move.STOP:
            _stop(run, "", answer)
            return
    while ready := state.next_step():
        step, keys = run.runbook.step(ready[0]), ready[1]
        try:
            run.stop_if_interrupted()
            run.emit(e.StepStarted(step.id, keys))
            ended = _run_step(run, step, keys)
            run.emit(ended)
            run.stop_if_interrupted()
            waiting = len(_waiting(run, step))
            run.ask(Proceed(step.id, ended.result, waiting, last=not state.next_step()))
        except Navigate as navigate:
            if navigate.answer.move in (Move.STOP, Move.DECLINE):
                _stop(run, step.id, navigate.answer)
                return
            _turn(run, step, navigate.answer)


def _stop(run: Run, step: str, answer: Answer) -> None:
    if run.state.next_step():
        run.emit(e.Decided(step, "stopped", how=answer.how))


def _turn(run: Run, step: Step, answer: Answer) -> None:
    if answer.move is not Move.SKIP:
        steps = [step_id for step_id, _ in run.state.trail]
        back = answer.move is Move.BACK and len(steps) > 1
        run.emit(e.WentBack(steps[-2] if back else step.id))
    elif keys := _waiting(run, step):
        run.emit(e.Decided(step.id, "skipped", how=answer.how))
        outcome = StepOutcome(run, step)
        outcome.pass_over(keys)
        outcome.note("skipped", "the engineer skipped it")
        run.emit(outcome.ended())


def _waiting(run: Run, step: Step) -> list[str]:
    return [key for key, each in run.state.targets.items() if step.id in each.cursor]


def _run_step(run: Run, step: Step, keys: list[str]) -> e.StepEnded:
    outcome = StepOutcome(run, step)
    if scopes := _scopes(run, step, keys, outcome):
        if step.explain:
            texts = grouped((key, render(step.explain, scope)) for key, scope in scopes.items())
            for text, same in texts[:MAX_EXPLANATIONS]:
                run.emit(e.Said(step.id, same, text))
        run.show_readings(step.id, scopes.values())
        _KINDS[step.kind](run, step, scopes, outcome)
    return outcome.ended()


def _scopes(run: Run, step: Step, keys: list[str], outcome: StepOutcome) -> Scopes:
    """The targets that can be read and that the step is for."""
    view, scopes, unseen = run.view(len(keys)), {}, []
    for key in keys:
        try:
            scope = run.scope(key, view, step.id)
        except Unknown as error:
            unseen.append((key, ("The target could not be read.", str(error))))
            outcome.note("failed", str(error))
            continue
        try:
            begun = _only_check_is_left(run, step, key, scope)
            if begun or holds(step.when, scope.subject, scope) or outcome.touring(key):
                scopes[key] = scope
                continue
            outcome.note("skipped", "it does not apply")
        except Unknown as error:
            unseen.append(
                (key, ("Skipped: could not check whether this step applies.", str(error)))
            )
            outcome.note("skipped", f"could not check whether it applies: {error}")
        outcome.pass_over([key], following(run.runbook, step))
    for (text, reason), same in grouped(unseen):
        run.emit(e.Probed(step.id, same, "unknown", text, reason))
    return scopes


def _only_check_is_left(run: Run, step: Step, key: str, scope: Scope) -> bool:
    """Work that was done for this step can make its `when` false, and must still be verified."""
    if step.manual and step.verify and step.id in run.state.targets[key].remembered:
        return is_over(run, key, scope)
    return step.id in run.state.steps_written(key)


def _pass_on(_: Run, step: Step, scopes: Scopes, outcome: StepOutcome) -> None:
    outcome.move(scopes)
    outcome.note("done")


def _probe(run: Run, step: Step, scopes: Scopes, outcome: StepOutcome) -> None:
    outcomes = grouped((key, _outcome(step, scope)) for key, scope in scopes.items())
    run.show_readings(step.id, scopes.values())
    for (seen, text, reason), keys in outcomes:
        commands = [each.command for each in distinct(scopes[keys[0]].everything_read())]
        run.emit(e.Probed(step.id, keys, seen, text, reason, commands[-MAX_COMMANDS:]))
        branch = step.branches.get(seen, Branch(text))
        if branch.handover:
            _hand_over(run, step, branch.handover, {key: scopes[key] for key in keys}, outcome)
        else:
            outcome.move(keys, branch.goto, end=branch.end)
        outcome.note("done", text if branch.end else "")


def _outcome(step: Step, scope: Scope) -> tuple[Seen, str, str]:
    assert step.probe
    seen: Seen
    try:
        seen, reason = "present" if holds(step.probe.that, scope.subject, scope) else "absent", ""
    except Unknown as error:
        seen, reason = "unknown", str(error)
    branch = step.branches.get(seen)
    return seen, render(branch.say, scope) if branch else sentence(step.heading), reason


def _handover(run: Run, step: Step, scopes: Scopes, outcome: StepOutcome) -> None:
    assert step.handover
    _hand_over(run, step, step.handover, scopes, outcome)
    outcome.note("done")


def _hand_over(run: Run, step: Step, to: Handover, scopes: Scopes, outcome: StepOutcome) -> None:
    outcome.pass_over(scopes, END)
    keys = [key for key in scopes if not outcome.touring(key)]
    catalog, objects = run.session.catalog, []
    for key in keys:
        with suppress(Unknown):
            objects += items_of(evaluate(to.target or "target", scopes[key]))
    resources = (
        catalog.working(to.runbook).runbook.target_resources if to.runbook in catalog else []
    )
    refs = [ref_of(obj) for obj in objects if is_object(obj)]
    paths = sorted({ref.path for ref in refs if ref.resource in resources})
    if keys:
        run.emit(e.HandedOver(step.id, keys, to.runbook, paths))


def _manual(run: Run, step: Step, scopes: Scopes, outcome: StepOutcome) -> None:
    manual = step.manual
    assert manual

    repeated = any(each.step == step.id for each in run.state.events(e.Instructed))
    done = [key for key, scope in scopes.items() if _only_check_is_left(run, step, key, scope)]
    if done:
        text = (
            "The incident is no longer detected. Do not repeat this step: only its check is left."
        )
        run.emit(e.NothingToChange(step.id, done, text))
    todo = (
        (key, instructions(manual, scope, run.with_additions(scope)))
        for key, scope in scopes.items()
        if key not in done
    )
    for (text, commands, snippet), keys in grouped(todo):
        run.emit(e.Instructed(step.id, keys, text, list(commands), snippet))
    if run.studying:
        outcome.move(scopes)
        outcome.note("shown")
        return
    # An added step must not become the `before` and `fixed_at` of the runbook's own checks.
    for key, scope in () if isinstance(step, AddedStep) else scopes.items():
        # After a resume the work may be done already, and "before" must still be before it.
        if step.id not in run.state.targets[key].remembered:
            remember(run, step, key, scope)
    answer = run.ask_or_decline(ManualStep(step.id, bool(step.verify), repeated))
    if answer is None:
        outcome.note("waiting", f"The manual step `{step.id}` is still to be done.")
        return
    if not answer.check_once:
        run.emit(e.Decided(step.id, "did", how=answer.how))
        if run.session.did_manual:
            run.session.did_manual(step.id)
    if step.verify:
        verify(run, step, list(scopes), outcome, once=answer.check_once)
    else:
        _pass_on(run, step, scopes, outcome)


def _verify(run: Run, step: Step, scopes: Scopes, outcome: StepOutcome) -> None:
    if run.studying:
        outcome.move(scopes)
        outcome.note("shown", "a read-only run has nothing to verify")
    else:
        verify(run, step, list(scopes), outcome)


_KINDS: dict[str, Callable[[Run, Step, Scopes, StepOutcome], None]] = {
    "explain": _pass_on,
    "probe": _probe,
    "ask": questions.ask_input,
    "choose": questions.choose,
    "manual": _manual,
    "handover": _handover,
    "verify": _verify,
    "fix": run_fix,
}
