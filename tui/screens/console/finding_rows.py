"""The rows of the triage screen that are findings, or were until lately."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from kube.objects import Ref
from runbooks.core.clock import format_age, parse_time
from runbooks.core.wording import count, listing
from runbooks.live.chronicle import Former, key_of
from runbooks.live.picture import Picture
from runbooks.report.findings import contact_lines, remarks
from runbooks.report.narration import BLANK, Line, Tone
from runbooks.triage import Finding, Row
from tui.sessions import SessionFactory
from tui.triage_state import TriageState
from tui.widgets.table import Item

MAX_DETAILED = 3

_TONES: dict[str, Tone] = {"confirmed": "bad", "likely": "warning"}
_SIGNS = {"confirmed": "✗", "likely": "!"}


@dataclass(frozen=True)
class FindingsRow(Row):
    """`of_many` is true of a row that expands, and of each `child` under it."""

    of_many: bool = False
    child: bool = False


@dataclass(frozen=True)
class Offer:
    """Any other row. `action` is what `enter` does on it. It is about the objects in `about`."""

    title: str
    lines: list[Line]
    action: str = ""
    about: tuple[Ref, ...] = ()


def finding_items(
    triage: TriageState, words: str, expanded: set[str], marked: set[str]
) -> Iterator[Item]:
    wanted = words.lower().split()
    for row in triage.report.rows if triage.report else ():
        if not (findings := _matching(row, wanted)):
            continue
        many, is_open = len(findings) > 1, row.group in expanded
        is_whole = len(findings) == len(row.findings)
        shown = FindingsRow(row.runbook, findings, many, in_common=row.in_common * is_whole)
        target = findings[0].target.short
        if many:
            target = f"{'▾' if is_open else '▸'} {count(findings, 'target')}"
        verdict, since = f"{_SIGNS[shown.confidence]} {shown.confidence}", _since(findings, triage)
        reach = _affects(row if is_whole else shown, short=True)
        cells = (verdict, row.runbook.id, target, since, reach, row.runbook.title)
        yield Item(row.group, cells, shown, _TONES[shown.confidence])
        for each in findings if many and is_open else ():
            key = f"{row.runbook.id} {each.target.key}"
            name = f"{'●' if key in marked else ' '} {each.target.short}"
            child = FindingsRow(row.runbook, [each], of_many=True, child=True)
            own = (f"  {each.confidence}", "", name, _since([each], triage))
            yield Item(key, own, child, _TONES[each.confidence])


def former_items(picture: Picture) -> Iterator[Item]:
    """A row that is gone as a whole keeps its key, so that the cursor stays on it."""
    groups, current = defaultdict(list), {row.group for row in picture.report.rows}
    for each in sorted(picture.former, key=lambda each: each.time, reverse=True):
        groups[each.is_gone, each.finding.group].append(each)
    for (is_gone, group), formers in sorted(groups.items(), key=lambda each: each[0][0]):
        runbook, first = formers[0].finding.runbook, formers[0]
        target = count(formers, "target") if formers[1:] else first.finding.target.short
        ago = format_age((picture.report.time - first.time).total_seconds(), 1)
        cells = ("✓ gone" if is_gone else "? unknown", runbook.id, target, ago, "", runbook.title)
        about = tuple(each.finding.target.ref for each in formers)
        offer = Offer(runbook.title, list(_former_lines(formers, picture)), "trace", about)
        key = f"{group} {is_gone}" if group in current else group
        current.add(group)
        yield Item(key, cells, offer, "good" if is_gone else "warning")


def describe_findings(
    picked: FindingsRow, triage: TriageState, command: str, sessions: SessionFactory
) -> list[Line]:
    lines = [Line("text", picked.in_common)] if picked.in_common else []
    for finding in picked.findings[:MAX_DETAILED]:
        start = _start([finding], triage)
        since = f", since {start:%Y-%m-%d %H:%M:%S} UTC" if start else ""
        name = f"{finding.target.kind} {finding.target.short}"
        lines.append(Line(_TONES[finding.confidence], f"{name} ({finding.confidence}{since})"))
        lines += [Line("text", f"  {each}") for each in finding.statements]
        lines += [Line("quiet", f"  {each}") for each in remarks(finding)]
    if rest := picked.findings[MAX_DETAILED:]:
        lines.append(Line("quiet", f"and {count(rest, 'more target')}. Press space to list them."))
    if (affects := _affects(picked)) != "-":
        lines.append(Line("text", f"It affects {affects}."))
    lines += [Line("result", each) for each in contact_lines(picked)]
    lines += [BLANK, Line("text", picked.runbook.summary.strip()), BLANK]
    if not sessions.simulated:
        lines.append(Line("command", command))
    elif sessions.page:
        lines.append(Line("quiet", f"Alert: {sessions.page}"))
    return lines


def _matching(row: Row, wanted: list[str]) -> list[Finding]:
    """A finding also goes by the names of the bundles and clusters that it affects."""
    about = f"{row.runbook.id} {row.runbook.title}".lower()

    def has(finding: Finding, word: str) -> bool:
        own = f"{finding.confidence} {finding.target} {finding.target.short}".lower()
        return word in own or any(word in x.name for x in (*finding.bundles, *finding.clusters))

    return [x for x in row.findings if all(word in about or has(x, word) for word in wanted)]


def _affects(row: Row, *, short: bool = False) -> str:
    if any(each.is_everywhere for each in row.findings):
        return "all of Fleet"
    return (row.impact.partition(",")[0] if short else row.impact) or "-"


def _start(findings: list[Finding], triage: TriageState) -> datetime | None:
    starts = (triage.picture.start_of(x) if triage.picture else x.since for x in findings)
    try:
        return parse_time(min(filter(None, starts)))
    except ValueError:
        return None


def _since(findings: list[Finding], triage: TriageState) -> str:
    start, report = _start(findings, triage), triage.report
    if not (start and report) or report.here.captured_at_is_guess:
        return "-"
    return format_age((report.time - start).total_seconds(), 1)


def _former_lines(formers: list[Former], picture: Picture) -> Iterator[Line]:
    first, names = formers[0], listing(each.finding.target.short for each in formers)
    if first.is_gone:
        yield Line("good", f"Since {first.time:%H:%M:%S} UTC it is no longer found on {names}.")
    else:
        doubt = f"Since {first.time:%H:%M:%S} UTC it could not be checked on {names}."
        doubt += " Its delivery was not seen to pass that stage." * first.is_hidden
        yield Line("warning", f"{doubt} It may still be there.")
    refs = [key_of(each.finding)[1] for each in formers[:MAX_DETAILED]]
    if undelivered := [x for ref in refs for x in picture.standing.of(ref) if x.stop]:
        number = count(undelivered, "delivery has", "deliveries have")
        yield Line("warning", f"{number} not finished. Press enter for the trace.")
    yield from (BLANK, Line("quiet", "It said:"))
    yield from (Line("quiet", f"  {each}") for each in first.finding.statements)
