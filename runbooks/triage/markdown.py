"""A triage report for a ticket."""

from collections.abc import Iterator

from runbooks import markdown as md
from runbooks.triage.report import Report, Row
from runbooks.triage.summary import clock_warnings, remarks, verdict, where_and_when
from runbooks.wording import count, listing, sentence

MAX_TARGETS = 20


def report_markdown(report: Report, flags: list[str]) -> str:
    parts = [
        "# Fleet triage",
        md.text(f"{where_and_when(report)}."),
        *(md.text(f"Warning: {each}") for each in clock_warnings(report)),
        f"**{md.text(verdict(report))}**",
        *(part for row in report.rows for part in _row(row, flags)),
    ]
    if report.unchecked:
        reasons = report.unchecked_by_reason.items()
        lines = (md.text(f"{sentence(reason)} ({listing(ids)})") for reason, ids in reasons)
        parts += ["## Not checked", md.bullets(lines)]
    return md.document(parts)


def _row(row: Row, flags: list[str]) -> Iterator[str]:
    yield f"## {md.text(row.runbook.title)}"
    reach = f", affecting {row.impact}" if row.impact else ""
    yield f"Runbook {md.code(row.runbook.id)}{reach}."
    yield md.bullets(
        f"{md.code(each.target)}, {each.confidence}\n"
        + md.bullets(map(md.text, (*each.evidence, *remarks(each))))
        for each in row.findings[:MAX_TARGETS]
    )
    if rest := row.findings[MAX_TARGETS:]:
        yield f"And {count(rest, 'more target')}."
    yield md.block(row.command(flags), "sh")
