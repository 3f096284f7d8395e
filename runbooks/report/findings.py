"""A triage report in words: the sentences that sum it up, and Markdown for a ticket."""

from collections.abc import Iterator

from runbooks.catalog import UNEXPLAINED
from runbooks.core.clock import format_time, skew_warning
from runbooks.core.wording import count, first_few, listing, sentence
from runbooks.report import markdown as md
from runbooks.report.deliveries import progress_lines
from runbooks.report.narration import Line, cluster_text, read_through
from runbooks.triage.report import Finding, Report, Row

MAX_TARGETS = 20
MAX_NOTICES = 5


def where_and_when(report: Report) -> str:
    when = "" if report.here.captured_at else f", at {format_time(report.time)}"
    return cluster_text(report.here) + when


def clock_warnings(report: Report) -> list[str]:
    return [skew_warning(report.here.clock_skew)] if report.here.clock_skew else []


def verdict(report: Report) -> str:
    """Never "healthy": only that these runbooks found nothing."""
    if report.findings:
        found = count(report.findings, "finding")
        return f"{found}, and some checks could not be made." if report.unchecked else f"{found}."
    clear = f"{count(report.clear, 'runbook')} found nothing"
    if report.in_progress:
        clear += f", and {count(report.in_progress, 'delivery is', 'deliveries are')} in progress"
    if report.exit_code:
        return f"Could not tell: {clear}, but some checks could not be made."
    if any(not each.downstream for each in report.unchecked):
        return f"{clear}; some optional checks could not be made."
    return (
        f"{clear}; some downstream clusters could not be checked."
        if report.unchecked
        else f"{clear}."
    )


def side_notes(report: Report) -> dict[str, list[Line]]:
    """By heading, what is no finding and does not change the exit code."""
    notices = (f"{each.target}: {each.message}" for each in report.notices)
    sections = {
        "In progress": list(progress_lines(report.in_progress, report.time)),
        "Notices": [Line("text", each) for each in first_few(notices, MAX_NOTICES, "notice")],
    }
    return {title: lines for title, lines in sections.items() if lines}


def remarks(finding: Finding) -> list[str]:
    """What could not be checked, what the finding may be, and what it explains."""
    lines = [f"Could not check: {sentence(reason)}" for reason in finding.unseen]
    if finding.read_through:
        lines.append(read_through(finding.read_through))
    if finding.could_be:
        causes = listing(finding.could_be, 8)
        lines.append(f"It could be: {causes}. A --downstream-context would tell.")
    symptoms = (
        count(number, "unready object") if runbook == UNEXPLAINED else f"{runbook} ({number})"
        for runbook, number in finding.explains.items()
    )
    if finding.explains:
        lines.append(f"It also explains: {listing(symptoms)}.")
    return lines


def contact_lines(row: Row) -> list[str]:
    return [line for each in row.runbook.contacts for line in each.lines]


def report_markdown(report: Report, flags: list[str]) -> str:
    parts = [
        "# Fleet triage",
        md.text(f"{where_and_when(report)}."),
        *(md.text(f"Warning: {each}") for each in clock_warnings(report)),
        f"**{md.text(verdict(report))}**",
        *(part for row in report.rows for part in _row(row, flags)),
    ]
    for title, notes in side_notes(report).items():
        parts += [f"## {title}", *(md.prose(each.text) for each in notes)]
    if report.unchecked:
        reasons = report.unchecked_by_reason.items()
        lines = (md.text(f"{sentence(reason)} ({listing(ids)})") for reason, ids in reasons)
        parts += ["## Could not check", md.bullets(lines)]
    return md.document(parts)


def _row(row: Row, flags: list[str]) -> Iterator[str]:
    yield f"## {md.text(row.runbook.title)}"
    reach = f", affecting {row.impact}" if row.impact else ""
    yield f"Runbook {md.code(row.runbook.id)}{reach}. {md.text(row.in_common)}".rstrip()
    yield md.bullets(
        f"{md.code(each.target)}, {each.confidence}\n"
        + md.bullets(map(md.text, (*each.statements, *remarks(each))))
        for each in row.findings[:MAX_TARGETS]
    )
    if rest := row.findings[MAX_TARGETS:]:
        yield f"And {count(rest, 'more target')}."
    yield from map(md.prose, contact_lines(row))
    yield md.block(row.command(flags), "sh")
