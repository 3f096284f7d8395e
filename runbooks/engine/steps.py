"""Works one step for the targets that have reached it. Fixes are in `fixing`."""

from collections.abc import Callable
from contextlib import suppress

from kube.objects import ref_of
from kube.shell import with_kubeconfig
from runbooks.core.errors import Unknown
from runbooks.core.model import Seen
from runbooks.core.paths import items_of
from runbooks.engine import asking
from runbooks.engine.fixing import Fixing
from runbooks.engine.frontend import ManualStep
from runbooks.engine.recheck import is_over
from runbooks.engine.run import Run
from runbooks.engine.tally import StepOutcome, grouped
from runbooks.engine.verify import remember, verify
from runbooks.format.flow import following
from runbooks.format.steps import END, Branch, Handover, Step
from runbooks.journal import events as e
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, render, render_command
from runbooks.probes.detection import is_object
from runbooks.probes.evidence import exhibits_of
from runbooks.probes.scope import Scope

# Explanations differ between targets only in their names, so a few stand for all.
MAX_EXPLANATIONS = 2
MAX_COMMANDS = 6

Scopes = dict[str, Scope]


def work(sitting: Run, step: Step, keys: list[str]) -> e.StepEnded:
    tally = StepOutcome(sitting, step)
    if scopes := _scopes(sitting, step, keys, tally):
        if step.explain:
            texts = grouped((key, render(step.explain, scope)) for key, scope in scopes.items())
            for text, same in texts[:MAX_EXPLANATIONS]:
                sitting.emit(e.Said(step.id, same, text))
        sitting.exhibit(step.id, scopes.values())
        _KINDS[step.kind](sitting, step, scopes, tally)
    return tally.ended()


def _scopes(sitting: Run, step: Step, keys: list[str], tally: StepOutcome) -> Scopes:
    """The targets that can be read and that the step is for."""
    look, scopes, unseen = sitting.look(len(keys)), {}, []
    for key in keys:
        try:
            scope = sitting.scope(key, look, step.id)
        except Unknown as error:
            unseen.append((key, ("The target could not be read.", str(error))))
            tally.note("failed", str(error))
            continue
        try:
            begun = _only_check_is_left(sitting, step, key, scope)
            if begun or holds(step.when, scope.subject, scope) or tally.touring(key):
                scopes[key] = scope
                continue
            tally.note("skipped", "it does not apply")
        except Unknown as error:
            unseen.append((key, ("Skipped: whether it applies could not be seen.", str(error))))
            tally.note("skipped", f"could not tell whether it applies: {error}")
        tally.move([key], following(sitting.runbook, step))
    for (text, reason), same in grouped(unseen):
        sitting.emit(e.Probed(step.id, same, "unknown", text, reason))
    return scopes


def _only_check_is_left(sitting: Run, step: Step, key: str, scope: Scope) -> bool:
    """Work that was done for this step can make its `when` false, and must still be verified."""
    if step.manual and step.verify and step.id in sitting.state.targets[key].remembered:
        return is_over(sitting, key, scope)
    return step.id in sitting.state.steps_written(key)


def _pass_on(_: Run, step: Step, scopes: Scopes, tally: StepOutcome) -> None:
    tally.move(scopes)
    tally.note("done")


def _probe(sitting: Run, step: Step, scopes: Scopes, tally: StepOutcome) -> None:
    outcomes = grouped((key, _outcome(step, scope)) for key, scope in scopes.items())
    sitting.exhibit(step.id, scopes.values())
    for (seen, text, reason), keys in outcomes:
        commands = [each.command for each in exhibits_of(scopes[keys[0]].everything_read())]
        sitting.emit(e.Probed(step.id, keys, seen, text, reason, commands[-MAX_COMMANDS:]))
        branch = step.branches.get(seen, Branch(text))
        if branch.handover:
            _hand_over(sitting, step, branch.handover, {key: scopes[key] for key in keys}, tally)
        else:
            tally.move(keys, branch.goto, end=branch.end)
        tally.note("done", text if branch.end else "")


def _outcome(step: Step, scope: Scope) -> tuple[Seen, str, str]:
    assert step.probe
    seen: Seen
    try:
        seen, reason = "present" if holds(step.probe.that, scope.subject, scope) else "absent", ""
    except Unknown as error:
        seen, reason = "unknown", str(error)
    branch = step.branches.get(seen)
    return seen, render(branch.say, scope) if branch else f"{step.heading}: not seen.", reason


def _handover(sitting: Run, step: Step, scopes: Scopes, tally: StepOutcome) -> None:
    assert step.handover
    _hand_over(sitting, step, step.handover, scopes, tally)
    tally.note("done")


def _hand_over(sitting: Run, step: Step, to: Handover, scopes: Scopes, tally: StepOutcome) -> None:
    tally.move(scopes, END)
    keys = [key for key in scopes if not tally.touring(key)]
    catalog, objects = sitting.bench.catalog, []
    for key in keys:
        with suppress(Unknown):
            objects += items_of(evaluate(to.target or "target", scopes[key]))
    resources = (
        catalog.working(to.runbook).runbook.target_resources if to.runbook in catalog else []
    )
    refs = [ref_of(obj) for obj in objects if is_object(obj)]
    paths = sorted({ref.path for ref in refs if ref.resource in resources})
    if keys:
        sitting.emit(e.HandedOver(step.id, keys, to.runbook, paths))


def _manual(sitting: Run, step: Step, scopes: Scopes, tally: StepOutcome) -> None:
    manual = step.manual
    assert manual

    def instructions(scope: Scope) -> tuple[str, tuple[str, ...], str]:
        file = sitting.bench.site.management.endpoint.kubeconfig
        commands = (with_kubeconfig(render_command(each, scope), file) for each in manual.commands)
        return (
            render(manual.do, scope),
            tuple(filter(None, commands)),
            render(manual.snippet, scope),
        )

    repeated = any(each.step == step.id for each in sitting.state.events(e.Instructed))
    done = [key for key, scope in scopes.items() if _only_check_is_left(sitting, step, key, scope)]
    if done:
        text = (
            "The incident is no longer detected. Do not repeat this step: only its check is left."
        )
        sitting.emit(e.NothingToChange(step.id, done, text))
    todo = ((key, instructions(scope)) for key, scope in scopes.items() if key not in done)
    for (text, commands, snippet), keys in grouped(todo):
        sitting.emit(e.Instructed(step.id, keys, text, list(commands), snippet))
    if sitting.studying:
        tally.move(scopes)
        tally.note("shown")
        return
    for key, scope in scopes.items():
        # After a resume the work may be done already, and "before" must still be before it.
        if step.id not in sitting.state.targets[key].remembered:
            remember(sitting, step, key, scope)
    answer = asking.ask_or_decline(sitting, ManualStep(step.id, bool(step.verify), repeated))
    if answer is None:
        tally.note("waiting", f"The manual step `{step.id}` is still to be done.")
        return
    if not answer.check_once:
        sitting.emit(e.Decided(step.id, "did", how=answer.how))
        if sitting.bench.did_manual:
            sitting.bench.did_manual(step.id)
    if step.verify:
        verify(sitting, step, list(scopes), tally, once=answer.check_once)
    else:
        _pass_on(sitting, step, scopes, tally)


def _verify(sitting: Run, step: Step, scopes: Scopes, tally: StepOutcome) -> None:
    if sitting.studying:
        tally.move(scopes)
        tally.note("shown", "a read-only run has nothing to verify")
    else:
        verify(sitting, step, list(scopes), tally)


def _fix(sitting: Run, step: Step, scopes: Scopes, tally: StepOutcome) -> None:
    Fixing(sitting, step, list(scopes), tally).work()


_KINDS: dict[str, Callable[[Run, Step, Scopes, StepOutcome], None]] = {
    "explain": _pass_on,
    "probe": _probe,
    "ask": asking.ask_input,
    "choose": asking.choose,
    "manual": _manual,
    "handover": _handover,
    "verify": _verify,
    "fix": _fix,
}
