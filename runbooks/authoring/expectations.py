"""Compares a triage report or a run with what a scenario expects, and describes each difference."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import ndiff
from fnmatch import fnmatchcase

from msgspec import UNSET

from runbooks.actions.fields import path_text, value_at, value_text
from runbooks.core.model import Change
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.language.expressions import NOT_CHECKED
from runbooks.report.findings import remarks
from runbooks.report.narration import narrate
from runbooks.simulation.model import Expect, ExpectedRun, ExpectedUpgrade, ExpectedWrite
from runbooks.triage import Finding, Report
from runbooks.triage.report import ALL_RUNBOOKS
from runbooks.upgrade import UpgradeCheck

# The engine's earlier words, which teams' scenarios may quote, and today's.
_REWORDED = (
    ("Not seen", "Failed"),
    ("Not seen", "Could not check"),
    ("not seen", "could not check"),
    ("Seen:", "Passed:"),
    ("Go on with", "Continue with"),
    ("Probe again", "Try this step again"),
    ("whether it applies could not be seen", "could not check whether this step applies"),
)

_SHARED_TEXT = re.compile(r"\buse: |\{\{ shared\.")

# What `unexpected` says. In a scenario it can only be the runbook's own mistake.
_BROKEN = "a field has an unexpected type or form"


class LibraryChange(str):
    """A difference that a change to another part of the library can cause. It only warns."""


def triage_differences(
    report: Report, expect: Expect, built_in: Collection[str] = (), unrelated: Collection[str] = ()
) -> Iterator[str]:
    """The author does not control the `built_in` runbooks, nor think of the `unrelated`."""
    wanted = [f"{each.runbook} {each.target}" for each in expect.findings]
    others = {*built_in, *unrelated}
    extras = [f for f in report.findings if f.runbook.id in others and _name(f) not in wanted]
    for extra in extras:
        finder = "the built-in library" if extra.runbook.id in built_in else "triage"
        yield LibraryChange(f"{finder} also finds {_name(extra)}")
    findings = [each for each in report.findings if each not in extras]
    found = list(map(_name, findings))
    folded = {runbook for each in extras for runbook in each.explains}
    pairs = zip(wanted, expect.findings, strict=True)
    expected = {name: one for name, one in pairs if name in found or one.runbook not in folded}
    wanted = [name for name in wanted if name in expected]
    if wanted != found:
        surplus = (f for f, name in zip(findings, found, strict=True) if name not in wanted)
        why = [f"{f.runbook.id} says: {' '.join([*f.evidence, *remarks(f)])}" for f in surplus]
        missed = {each.runbook for each in expect.findings}
        missed -= {each.runbook.id for each in report.findings}
        why += _why_not_found(missed, report)
        yield "\n".join([_difference("findings", wanted, found), *why[:3]])
    else:
        for name, finding in zip(wanted, findings, strict=True):
            one, evidence = expected[name], " ".join(finding.statements)
            kind = LibraryChange if one.runbook in built_in else str
            if one.cause not in ("", cause := finding.cause.id if finding.cause else "none"):
                is_added = any(x.is_added and x.id == one.cause for x in finding.runbook.cases)
                yield (str if is_added else kind)(
                    f"{name}: expected the cause {one.cause}, got {cause}"
                )
            if one.confidence not in (None, finding.confidence):
                yield " ".join([f"{name}: not {one.confidence}.", *remarks(finding)])
            if not _mentions(evidence, one.evidence) or NOT_CHECKED in evidence:
                yield kind(f"{name}: expected evidence with `{one.evidence}`, got: {evidence}")
    yield from _notice_differences(report, expect)
    unchecked = sorted({each.runbook for each in report.unchecked if not each.downstream})
    on_any_side = {each.runbook for each in report.unchecked}
    if expect.unchecked and not on_any_side.issuperset(expect.unchecked):
        yield _difference("unchecked", sorted(expect.unchecked), unchecked)
    if unchecked and expect.unchecked == []:
        reasons = (f"{x.runbook}: {x.reason}" for x in report.unchecked if not x.downstream)
        kind = LibraryChange if built_in and {*unchecked} <= {*built_in, ALL_RUNBOOKS} else str
        yield kind("\n".join(["expected every check to be made, but:", *reasons]))
    yield from (f"{x.runbook}: {x.reason}" for x in report.unchecked if _BROKEN in x.reason)


def _notice_differences(report: Report, expect: Expect) -> Iterator[str]:
    """Other notices may be there too."""
    found = [
        f"{x.runbook} {x.target.ref.path} {x.cause.id if x.cause else ''}" for x in report.notices
    ]
    for each in expect.notices:
        wanted = f"{each.runbook} {each.target} {each.cause}"
        if not any(x == wanted or (not each.cause and x.startswith(wanted)) for x in found):
            yield _difference("notices", [wanted], found)


def upgrade_differences(check: UpgradeCheck, expected: ExpectedUpgrade) -> Iterator[str]:
    wanted = sorted(f"{risk} {path}" for risk, paths in expected.risks.items() for path in paths)
    found = sorted(f"{risk.id} {each.ref.path}" for risk in check.risks for each in risk.objects)
    if wanted != found:
        why = (f"could not check {', '.join(v)}: {k}" for k, v in check.unchecked.items())
        yield "\n".join([_difference("risks", wanted, found), *why])
    for risk in check.risks:
        if NOT_CHECKED in (text := " ".join([risk.effect, risk.action, *risk.evidence])):
            yield f"{risk.id} could not fill in its text: {text}"


def run_differences(
    state: RunState,
    expected: ExpectedRun,
    built_in: Collection[str] = (),
    written: str = "",
    added: str = "",
) -> Iterator[str]:
    """`written` is the runbook's own file. What is not in it may come from a shared one.

    `added` is the text of its extensions, for which the author always answers.
    """
    outcome = state.ended.outcome.value if state.ended else "unfinished"
    if outcome != expected.outcome:
        yield f"outcome: expected {expected.outcome}, got {outcome}"
    if expected.path is not None and (path := steps_taken(state)) != expected.path:
        yield _difference("path", expected.path, path)
    if expected.writes is not None:
        yield from _write_differences(state, expected.writes)
    told = transcript(state)
    borrows = built_in and _SHARED_TEXT.search(written)
    for text in (each for each in expected.says if not _mentions(told, each)):
        is_ours = expected.runbook in built_in or (borrows and not _mentions(written, text))
        yield (LibraryChange if is_ours and not _mentions(added, text) else str)(
            f"the run never says: {text}"
        )
    if _BROKEN in told:
        yield f"an expression failed: {_BROKEN}"


def steps_taken(state: RunState) -> list[str]:
    """Without those whose `when` did not hold."""
    return [each.step for each in state.events(e.StepEnded) if each.result != "skipped"]


def transcript(state: RunState) -> str:
    return "\n".join(line.text for record in state.records for line in narrate(record, state))


def _name(finding: Finding) -> str:
    return f"{finding.runbook.id} {finding.target.ref.path}"


def _why_not_found(runbooks: set[str], report: Report) -> Iterator[str]:
    for name in sorted(runbooks):
        if name in report.not_applicable:
            yield f"{name} does not apply: {report.not_applicable[name]}"
        elif name in report.clear:
            yield f"{name}: `detect` matches no object"
        yield from (
            f"could not check {name}: {x.reason}" for x in report.unchecked if x.runbook == name
        )
        folded = (each.runbook.id for each in report.findings if name in each.explains)
        yield from (f"{name} is shown as a symptom of {cause}" for cause in folded)


def _mentions(text: str, part: str) -> bool:
    forms = (part, *(part.replace(old, new) for old, new in _REWORDED))
    return any(" ".join(each.split()) in " ".join(text.split()) for each in forms)


def _write_differences(state: RunState, expected: list[ExpectedWrite]) -> Iterator[str]:
    made = [write.intent for write in state.writes.values() if write.outcome == "applied"]
    pairs = list(zip(expected, made, strict=False))
    if len(made) != len(expected) or not all(_is_write(*pair) for pair in pairs):
        found = [f"{x.step} {x.change.object.kind}/{x.change.object.name}" for x in made]
        yield _difference("writes", [f"{x.step} {x.object}" for x in expected], found)
        return
    for one, intent in pairs:
        for path, value in one.fields.items():
            if (after := _written(intent.change, path)) != (UNSET if value is None else value):
                fields = ", ".join(path_text(field.path) for field in intent.change.fields[:8])
                yield (
                    f"{one.object} {path}: expected {value_text(value)}, got {value_text(after)}."
                    f" It wrote: {fields}"
                )


def _is_write(expected: ExpectedWrite, intent: e.WriteIntended) -> bool:
    obj = intent.change.object
    names = (f"{obj.kind}/{obj.name}", obj.key)
    kind, _, rest = expected.object.partition("/")
    pattern = f"{kind.partition('.')[0]}/{rest}"
    return expected.step == intent.step and any(fnmatchcase(name, pattern) for name in names)


def _written(change: Change, path: str) -> object:
    """The value written at a path, as the diff spells it, or at a key below one."""
    plain = path.replace('"', "")
    for field in change.fields:
        spelt = path_text(field.path).replace('"', "")
        if plain == spelt:
            return field.after
        if plain.startswith(f"{spelt}."):
            return value_at(field.after, tuple(plain.removeprefix(f"{spelt}.").split(".")))
    return "(not written)"


def _difference(what: str, expected: Sequence[str], found: Sequence[str]) -> str:
    lines = (line for line in ndiff(list(expected), list(found)) if not line.startswith("?"))
    return "\n".join([f"{what} (- expected, + got):", *lines])
