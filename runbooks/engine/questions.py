"""The steps that only ask: for an input, which is checked, or for one of several ways to go on."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from kube.text.redaction import redact_text
from runbooks.core.errors import Unknown, UserError, suggest
from runbooks.core.paths import items_of
from runbooks.engine.frontend import Alternative, Answer, Choice, Question
from runbooks.engine.run import Run, StepOutcome
from runbooks.format.flow import reachable
from runbooks.format.runbook import Input, Runbook
from runbooks.format.steps import AddedStep, Option, Step
from runbooks.journal import events as e
from runbooks.language import patterns
from runbooks.language.addresses import is_loopback
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, fill, render
from runbooks.language.filters import as_text
from runbooks.probes.scope import Scope

MAX_LENGTH = 1000
COMMIT_LENGTH = 40

_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_HOST = rf"(?i:{_LABEL}(?:\.{_LABEL})*\.?|\[[0-9a-f:.]+\])(?::\d{{1,5}})?"
_YES_OR_NO = {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"}
_FORMS = {
    "bool": ("yes|no", "yes or no"),
    "commit": (r"[0-9a-f]{7,40}|[0-9a-f]{64}", "the id of a commit, as `git rev-parse` prints it"),
    "image": (
        rf"(?:{_HOST}/)?[a-z0-9][a-z0-9._/-]*(?::\w[\w.-]{{0,127}})?(?:@sha256:[0-9a-f]{{64}})?",
        "an image, such as registry.example.com/team/app:v1.2.3",
    ),
    "name": (rf"{_LABEL}(?:\.{_LABEL})*", "a name of lower-case letters, digits, dots and dashes"),
    "number": (r"-?\d{1,15}", "a whole number"),
    "quantity": (r"\d{1,15}(?:\.\d{1,9})?(?:[KMGT]i|[mkMGT])?", "a quantity, such as 512Mi"),
}


def ask_input(run: Run, step: Step, scopes: dict[str, Scope], outcome: StepOutcome) -> None:
    assert step.ask
    wanted, scope = run.runbook.inputs[step.ask], next(iter(scopes.values()))
    suggestion = ""
    with suppress(Unknown):
        suggestion = as_text(fill(wanted.suggest, scope.redacted))
    choices, offers = _texts(wanted.choices, scope), _texts(wanted.offers, scope)
    if wanted.type == "bool":
        # As in a review, the safe answer comes first.
        choices = ["no", "yes"]
    earlier = run.state.inputs.get(step.ask, "")
    if told := run.state.hearsay.inputs.get(step.ask):
        offers.append(f"The hand-over file says: {told[:MAX_LENGTH]}")
    # Someone who comes back to the question wants to change the answer.
    text, problem = "" if _answered_before(run, step) else earlier, ""
    while True:
        if not text:
            prompt = "\n".join([wanted.ask, *offers])
            question = Question(step.id, step.ask, prompt, earlier or suggestion, choices, problem)
            if (answer := run.ask_or_decline(question)) is None:
                advice = problem or f"Give it with --set {step.ask}=VALUE."
                advice += f" {offers[-1]}" if told else ""
                outcome.note("waiting", f"The input `{step.ask}` is needed. {advice}")
                return
            text = answer.text
        try:
            value = checked(wanted, text)
            if wanted.type == "commit":
                value = _whole_commit(value, [*choices, *offers])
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


def _texts(source: str | None, scope: Scope) -> list[str]:
    with suppress(Unknown):
        return [as_text(each) for each in items_of(source and evaluate(source, scope.redacted))]
    return []


def _whole_commit(typed: str, offers: list[str]) -> str:
    """Fleet would look for a tag with the name of a shortened id. Raises ValueError."""
    if len(typed) >= COMMIT_LENGTH:
        return typed
    known = {each.partition(" ")[0] for each in offers if each.startswith(typed)}
    if len(known) != 1:
        raise ValueError(
            f"{typed} is the start of {'several commits' if known else 'no commit'} that Fleet"
            f" shows. Write the whole id, which `git rev-parse {typed}` prints."
        )
    return known.pop()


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
        answer = run.ask_or_decline(Choice(step.id, alternatives))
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
    return any(x.step == step.id and x.result == "done" for x in run.state.own_events(e.StepEnded))


def _offered(option: Option, scope: Scope) -> bool:
    """In doubt it is offered: its fix has guards of its own."""
    try:
        return holds(option.when, scope.subject, scope)
    except Unknown:
        return True


def _only_via(run: Run, goto: str, reach: dict[str, set[str]]) -> list[str]:
    others = {each for way, steps in reach.items() if way != goto for each in steps}
    own = reach[goto] - others | {goto}
    steps = (x for x in run.runbook.steps if x.id in own and not isinstance(x, AddedStep))
    return [step.id for step in steps if step.kind in ("fix", "manual")]


def checked_inputs(runbook: Runbook, given: Mapping[str, str]) -> dict[str, str]:
    """What `--set` gave. Raises UserError."""
    values = {}
    for name, text in given.items():
        if name not in runbook.inputs:
            advice = suggest(name, runbook.inputs)
            raise UserError(f"{runbook.id} has no input `{name[:80]}`. {advice}")
        try:
            values[name] = checked(runbook.inputs[name], text)
        except ValueError as problem:
            raise UserError(f"--set {name} is refused: {problem}") from None
    return values


def checked(wanted: Input, text: str) -> str:
    """Raises ValueError with the reason. The value is never quoted, as it may hold a secret."""
    value = text.strip()
    if not value or len(value) > MAX_LENGTH or not value.isprintable():
        raise ValueError(f"write one line of 1 to {MAX_LENGTH} printable characters.")
    if wanted.type == "url":
        value = _url(value)
    elif wanted.type == "commit":
        value = value.lower()
    elif wanted.type == "bool":
        value = _YES_OR_NO.get(value.lower(), value)
    if redact_text(value) != value:
        raise ValueError("it looks like a secret, and fleetmedic takes none. Leave that part out.")
    if (form := _FORMS.get(wanted.type)) and not re.fullmatch(form[0], value, re.ASCII):
        raise ValueError(f"write {form[1]}.")
    if wanted.pattern and not patterns.search(f"^(?:{wanted.pattern})$", value):
        raise ValueError(f"it must match {wanted.pattern}")
    return value


def _url(value: str) -> str:
    if is_loopback(value):
        raise ValueError(
            "that is a loopback address, which every pod would take for itself."
            " Write the address that other machines use."
        )
    if not re.fullmatch(rf"(?i:https)://{_HOST}(?:/[\w./~%-]*)?", value, re.ASCII):
        raise ValueError("write https:// and a host, such as https://rancher.example.com.")
    try:
        if urlsplit(value).port == 0:
            raise ValueError
    except ValueError:
        raise ValueError("its host or port is not valid. Check it.") from None
    return "https" + value[len("https") :].rstrip("/")
