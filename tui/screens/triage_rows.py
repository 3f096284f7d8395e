"""A triage report as the rows and details of the triage screen."""

from collections.abc import Iterator
from dataclasses import dataclass

from runbooks.core.wording import count, listing, sentence
from runbooks.report.findings import contact_lines, remarks, side_notes
from runbooks.report.narration import BLANK, Line, Tone
from runbooks.triage import Report, Row
from tui.sessions import SessionFactory
from tui.triage_state import TriageState
from tui.widgets.table import Item

MAX_DETAILED = 3

_TONES: dict[str, Tone] = {"confirmed": "bad", "likely": "warning"}
_SIGNS = {"confirmed": "✗", "likely": "!"}


@dataclass(frozen=True)
class FindingsRow(Row):
    """`of_many` is true of a row that expands, and of each `child` under it."""

    affects: str = ""
    of_many: bool = False
    child: bool = False


@dataclass(frozen=True)
class Offer:
    """Any other row. `action` is what `enter` does on it."""

    title: str
    lines: list[Line]
    action: str = ""


def triage_items(
    triage: TriageState, sessions: SessionFactory, words: str, expanded: set[str], marked: set[str]
) -> list[Item]:
    report, items = triage.report, list[Item]()
    for row in report.rows if report else ():
        items += _row_items(row, words, expanded, marked)
    others = list(_other_items(report) if report and not triage.busy else ())
    if triage.warnings:
        offer = Offer("Warnings", [Line("warning", each) for each in triage.warnings])
        others.append(Item("warnings", ("! warning", count(offer.lines, "note")), offer, "warning"))
    if triage.error:
        others += _next_steps(triage.error, sessions)
    elif report and report.here.role in ("no-fleet", "downstream"):
        others += _next_steps(" ".join(sentence(x.reason) for x in report.unchecked[:1]), sessions)
    return items + [item for item in others if item.matches(words)]


def describe_findings(picked: FindingsRow, command: str, sessions: SessionFactory) -> list[Line]:
    lines = [Line("text", picked.in_common)] if picked.in_common else []
    for finding in picked.findings[:MAX_DETAILED]:
        lines.append(Line(_TONES[finding.confidence], f"{finding.target} ({finding.confidence})"))
        lines += [Line("text", f"  {each}") for each in finding.statements]
        lines += [Line("quiet", f"  {each}") for each in remarks(finding)]
    if rest := picked.findings[MAX_DETAILED:]:
        lines.append(Line("quiet", f"and {count(rest, 'more target')}. Press space to list them."))
    if picked.affects:
        lines.append(Line("text", f"It affects {picked.affects}."))
    lines += [Line("result", each) for each in contact_lines(picked)]
    lines += [BLANK, Line("text", picked.runbook.summary.strip()), BLANK]
    if not sessions.simulated:
        lines.append(Line("command", command))
    elif sessions.page:
        lines.append(Line("quiet", f"Alert: {sessions.page}"))
    return lines


def _row_items(row: Row, words: str, expanded: set[str], marked: set[str]) -> Iterator[Item]:
    runbook, wanted = row.runbook, words.lower().split()
    about = f"{runbook.id} {runbook.title}".lower()
    findings = [
        each
        for each in row.findings
        if all(
            word in about or word in f"{each.confidence} {each.target}".lower() for word in wanted
        )
    ]
    if not findings:
        return
    many, is_open = len(findings) > 1, row.group in expanded
    target = findings[0].target.label
    if many:
        target = f"{'▾' if is_open else '▸'} {count(findings, 'target')}"
    impact = row.impact if len(findings) == len(row.findings) else ""
    cells = (f"{_SIGNS[row.confidence]} {row.confidence}", runbook.id, target, impact or "-")
    whole = FindingsRow(runbook, findings, impact, many, in_common=impact and row.in_common)
    yield Item(row.group, cells, whole, _TONES[row.confidence])
    for each in findings if many and is_open else ():
        key = f"{runbook.id} {each.target.key}"
        name = f"{'●' if key in marked else ' '} {each.target.label}"
        picked = FindingsRow(runbook, [each], of_many=True, child=True)
        yield Item(key, (f"  {each.confidence}", "", name), picked, _TONES[each.confidence])


def _other_items(report: Report) -> Iterator[Item]:
    totals = {
        "In progress": ("… waiting", count(report.in_progress, "delivery", "deliveries")),
        "Notices": ("· notice", count(report.notices, "notice")),
    }
    for title, notes in side_notes(report).items():
        yield Item(title, totals[title], Offer(title, notes), "text")
    if reasons := report.unchecked_by_reason:
        lines = []
        for reason, runbooks in reasons.items():
            lines.append(Line("warning", sentence(reason[:1].upper() + reason[1:])))
            if runbooks != ["*"]:
                lines.append(Line("quiet", f"  {listing(runbooks, 8)}"))
        named = {each.runbook for each in report.unchecked}
        which = "any runbook" if "*" in named else count(named, "runbook")
        cells = ("? unknown", f"could not check {which}")
        yield Item("unchecked", cells, Offer("Could not check", lines), "warning")
    if report.clear:
        lines = [Line("good", each) for each in sorted(report.clear)]
        lines += [
            Line("quiet", f"- {k} does not apply: {v}") for k, v in report.not_applicable.items()
        ]
        cells = ("✓ passed", count(report.clear, "runbook"))
        yield Item("clear", cells, Offer("These checks passed", lines), "quiet")


def _next_steps(problem: str, sessions: SessionFactory) -> Iterator[Item]:
    ways = {"switch": "Choose a scenario"}
    if not sessions.simulated:
        ways = {"refresh": "Try again", "switch": "Choose another context"}
        ways["demo"] = "Try the demo, which needs no cluster"
    for action, label in ways.items():
        yield Item(
            action, ("→ next", label), Offer("Why", [Line("bad", problem)], action), "command"
        )
