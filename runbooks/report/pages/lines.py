"""A runbook in plain lines, for `show` and the library's preview."""

from collections.abc import Iterator

from runbooks.catalog import Entry
from runbooks.catalog.proofs import proof_text
from runbooks.core.wording import sentence
from runbooks.format.common import listed
from runbooks.format.runbook import Runbook
from runbooks.format.steps import Step
from runbooks.report.narration import Line
from runbooks.report.pages.placeholders import with_placeholders

_KINDS = {"probe": "check", "ask": "question", "choose": "choice", "manual": "by hand"}


def describe(entry: Entry) -> Iterator[Line]:
    """Teaching text and quizzes are left out, as during an incident."""
    runbook = entry.runbook
    # No colon after an id: the redactor takes `expired-token: text` for a secret.
    yield Line("heading", f"{runbook.id} - {runbook.title}")
    yield Line("text", runbook.summary.strip())
    yield from (Line("quiet", f"{label}: {text}") for label, text in facts(entry).items())
    steps = [line for pair in enumerate(runbook.steps, 1) for line in _step(runbook, *pair)]
    evidence = (text for rule in runbook.rules for text in listed(rule.evidence))
    sections = {
        "Evidence": [Line("text", f"- {with_placeholders(text)}") for text in evidence],
        "Not this incident": [
            Line(
                "text",
                f"- {sentence(each.sign)}" + (f" See {each.runbook}." if each.runbook else ""),
            )
            for each in runbook.look_alikes
        ],
        "Steps": steps,
        "Permanent cure": [Line("text", runbook.cure.strip())] if runbook.cure else [],
        "Sources": [Line("quiet", each) for each in runbook.sources],
    }
    for title, lines in sections.items():
        if lines:
            yield Line("heading", title)
            yield from lines


def facts(entry: Entry) -> dict[str, str]:
    runbook, requires = entry.runbook, entry.runbook.requires
    needs = [
        {True: "Rancher", False: "Fleet without Rancher", None: ""}[requires.rancher],
        f"Fleet {' or '.join(listed(requires.fleet))}" if requires.fleet else "",
        *requires.resources,
    ]
    found = {
        "Target": ", ".join(runbook.target_resources),
        "Versions": runbook.versions.strip(),
        "Requires": ", ".join(filter(None, needs)),
        "Fix first": ", ".join(runbook.after),
        "Also explains": ", ".join(runbook.causes),
        "Proven on": proof_text(entry),
        "Origin": entry.origin,
    }
    return {label: text for label, text in found.items() if text}


def _step(runbook: Runbook, number: int, step: Step) -> Iterator[Line]:
    kind = f"fix, {step.fix.risk} risk" if step.fix else _KINDS.get(step.kind, step.kind)
    title = f"{number}. {step.heading} [{step.id}] ({kind})"
    yield Line("warning" if step.fix else "text", title)
    for detail in filter(None, _details(runbook, step)):
        lines = with_placeholders(detail).splitlines()
        yield Line("quiet", "\n".join(f"   {line}" for line in lines if line.strip()))


def _details(runbook: Runbook, step: Step) -> Iterator[str]:
    yield step.explain
    if step.ask:
        yield f"{runbook.inputs[step.ask].ask} (input `{step.ask}`, for --set)"
    yield from (f"- {option.label}" for option in step.choose or ())
    if step.manual:
        yield step.manual.do
    if step.guards:
        yield f"Only if: {'; '.join(dict.fromkeys(guard.checks for guard in step.guards))}."
    if step.fix:
        yield step.fix.disrupts and f"Disrupts: {step.fix.disrupts}"
        yield step.fix.no_undo and f"No undo: {step.fix.no_undo}"
    if step.verify:
        yield f"Waits to see: {'; '.join(stage.see for stage in step.verify.stages)}."
    handovers = (step.handover, *(branch.handover for branch in step.branches.values()))
    yield from (f"May hand over to {each.runbook}." for each in handovers if each)
