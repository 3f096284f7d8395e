"""What a drill was about and how it went, for the screen and as Markdown."""

from collections.abc import Iterator

from runbooks.core.wording import count, sentence
from runbooks.journal import events as e
from runbooks.report import markdown
from runbooks.report.narration import Line
from runbooks.training.drill import RECOVERY_WORTH, Drill
from runbooks.training.questions import WORTH, QuizQuestion
from runbooks.triage import Row

MAX_FINDINGS = 3
MAX_COMMANDS = 8

_MARKS = {"good": "✓ ", "bad": "✗ ", "warning": "! "}


def debrief(drill: Drill) -> list[Line]:
    score, row = drill.score, drill.row
    return [
        Line("heading", f"Score: {score.points} of {score.out_of}"),
        Line("text", f"The page: {drill.scenario.page.strip()}"),
        Line("text", f"What happened: {sentence(drill.scenario.title)}"),
        *(_evidence(row) if row else ()),
        Line("heading", "Your answers"),
        # The evidence above is the reason for the cause.
        *_answer(drill.cause, explained=not row),
        *(line for each in drill.course.questions for line in (Line("text", ""), *_answer(each))),
        *(Line("bad", f"Not reached: {text} (0 of {WORTH})") for text in drill.unreached),
        *(_work(drill) if row else ()),
        *(_lessons(row) if row else ()),
        Line("heading", "To repeat this attempt"),
        Line("command", drill.command),
    ]


def debrief_markdown(drill: Drill) -> str:
    parts = [f"# Drill: {markdown.text(drill.scenario.name)} (simulated)"]
    for tone, text in debrief(drill):
        if tone == "heading":
            parts.append(f"## {markdown.text(text)}")
        elif tone == "command":
            parts.append(markdown.block(text, "sh"))
        else:
            parts.append(_MARKS.get(tone, "") + markdown.text(text))
    return markdown.document(parts)


def _evidence(row: Row) -> Iterator[Line]:
    yield Line("heading", "The evidence that decided it")
    for finding in row.findings[:MAX_FINDINGS]:
        yield Line("text", " ".join([f"{finding.target}:", *map(sentence, finding.statements)]))
    if len(row.findings) > MAX_FINDINGS:
        yield Line("quiet", f"And {count(len(row.findings) - MAX_FINDINGS, 'more target')}.")
    yield from (Line("command", x.command) for x in row.findings[0].readings[:MAX_COMMANDS])


def _answer(question: QuizQuestion, *, explained: bool = True) -> Iterator[Line]:
    given = question.given
    hints = f", {count(question.hints, 'hint')}" if question.hints else ""
    marks = f"({question.points} of {question.worth}{hints})"
    yield Line("good" if given and given.right else "bad", f"{question.text} {marks}")
    if not given:
        yield Line("quiet", "You gave no answer.")
    elif not given.right:
        yield Line("quiet", f"You said: {sentence(given.text)} {given.why.strip()}")
        yield from (Line("quiet", each.text) for each in question.trials.get(given, ()))
    why = question.answer.why.strip() if explained else ""
    yield Line("text", f"The answer: {sentence(question.answer.text)} {why}".strip())


def _work(drill: Drill) -> Iterator[Line]:
    yield Line("heading", "Your work")
    for state in drill.course.runs.values():
        yield Line("text", f"Runbook {state.started.runbook}: {state.outcome().words}.")
        titles = {step.id: step.title for step in state.steps}
        done = (each.step for each in state.events(e.Decided) if each.decision == "did")
        yield from (Line("text", f"By hand: {sentence(titles[x])}") for x in dict.fromkeys(done))
        writes = state.standing_writes
        yield from (Line("command", each.intent.change.command) for each in writes[:MAX_COMMANDS])
        if len(writes) > MAX_COMMANDS:
            yield Line("quiet", f"And {count(len(writes) - MAX_COMMANDS, 'more write')}.")
    if drill.recovered:
        marks = f" ({RECOVERY_WORTH} of {RECOVERY_WORTH})" if drill.can_recover else ""
        yield Line("good", f"The incident was resolved.{marks}")
    elif drill.can_recover:
        yield Line("bad", f"The incident was not resolved. (0 of {RECOVERY_WORTH})")


def _lessons(row: Row) -> Iterator[Line]:
    runbook = row.runbook
    yield Line("heading", "To remember")
    yield Line("text", runbook.summary.strip())
    if runbook.cure:
        yield Line("text", f"The permanent fix: {runbook.cure.strip()}")
    for each in runbook.look_alikes:
        other = f" See {each.runbook}." if each.runbook else ""
        yield Line("quiet", f"Not to be confused with: {sentence(each.sign)}{other}")
