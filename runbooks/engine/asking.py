"""The steps that only ask: for an input, or for one of several ways to go on."""

from contextlib import suppress

from runbooks.core.errors import Unknown, suggest
from runbooks.core.paths import items_of
from runbooks.engine.frontend import Alternative, Answer, Choice, Move, Question, Request
from runbooks.engine.inputs import checked
from runbooks.engine.run import Navigate, Run
from runbooks.engine.tally import StepOutcome
from runbooks.format.flow import reachable
from runbooks.format.steps import Option, Step
from runbooks.journal import events as e
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, fill, render
from runbooks.language.filters import as_text
from runbooks.probes.scope import Scope


def ask_or_decline(run: Run, request: Request) -> Answer | None:
    """None if the engineer declines. Other moves raise Navigate."""
    try:
        return run.ask(request)
    except Navigate as leave:
        if leave.answer.move is not Move.DECLINE:
            raise
        run.emit(e.Decided(request.step, "declined", how=leave.answer.how))
        return None


def ask_input(run: Run, step: Step, scopes: dict[str, Scope], outcome: StepOutcome) -> None:
    assert step.ask
    wanted, scope = run.runbook.inputs[step.ask], next(iter(scopes.values()))
    suggestion, choices = "", []
    with suppress(Unknown):
        suggestion = as_text(fill(wanted.suggest, scope.redacted))
    with suppress(Unknown):
        offered = items_of(wanted.choices and evaluate(wanted.choices, scope.redacted))
        choices = [as_text(each) for each in offered]
    earlier = run.state.inputs.get(step.ask, "")
    # Someone who comes back to the question wants to change the answer.
    text, problem = "" if _answered_before(run, step) else earlier, ""
    while True:
        if not text:
            prompt = wanted.ask
            question = Question(step.id, step.ask, prompt, earlier or suggestion, choices, problem)
            if (answer := ask_or_decline(run, question)) is None:
                advice = problem or f"Give it with --set {step.ask}=VALUE."
                outcome.note("waiting", f"The input `{step.ask}` is needed. {advice}")
                return
            text = answer.text
        try:
            value = checked(wanted, text)
            if choices and value not in choices:
                raise ValueError(f"that is not one of the choices. {suggest(value, choices)}")
        except ValueError as error:
            text, problem = "", f"Refused: {error}"
            continue
        if value != earlier:
            run.emit(e.Answered(step.ask, value))
        outcome.move(scopes)
        outcome.note("done")
        return


def choose(run: Run, step: Step, scopes: dict[str, Scope], outcome: StepOutcome) -> None:
    options = [o for o in step.choose or () if any(_offered(o, s) for s in scopes.values())]
    if not options:
        outcome.note("failed", "None of this step's alternatives applies here.")
        return
    scope = next(iter(scopes.values()))
    reach = {option.goto: reachable(run.runbook, option.goto) for option in options}
    alternatives = [
        Alternative(o.goto, render(o.label, scope), _only_via(run, o.goto, reach)) for o in options
    ]
    answer: Answer | None = Answer(text=options[0].goto, how="the only one that applies")
    if len(options) > 1:
        answer = ask_or_decline(run, Choice(step.id, alternatives))
    everything = bool(answer and answer.every_option and run.studying)
    chosen = [each for each in alternatives if everything or (answer and each.goto == answer.text)]
    if not (answer and chosen):
        ways = "; ".join(f"{(a.leads_to or [a.goto])[0]} ({a.label})" for a in alternatives)
        outcome.note("waiting", f"Choose a way on, with --approve: {ways}.")
        return
    run.emit(e.Decided(step.id, "chose", "; ".join(each.label for each in chosen), answer.how))
    outcome.move(scopes, *(each.goto for each in chosen))
    outcome.note("done")


def _answered_before(run: Run, step: Step) -> bool:
    return any(x.step == step.id and x.result == "done" for x in run.state.events(e.StepEnded))


def _offered(option: Option, scope: Scope) -> bool:
    """In doubt it is offered: its fix has guards of its own."""
    try:
        return holds(option.when, scope.subject, scope)
    except Unknown:
        return True


def _only_via(run: Run, goto: str, reach: dict[str, set[str]]) -> list[str]:
    others = {each for way, steps in reach.items() if way != goto for each in steps}
    own = reach[goto] - others | {goto}
    return [s.id for s in run.runbook.steps if s.id in own and s.kind in ("fix", "manual")]
