"""The sentences that sum up a report or a finding, wherever it is shown."""

from runbooks.catalog import UNEXPLAINED
from runbooks.clock import format_time, skew_warning
from runbooks.narration import whereabouts_text
from runbooks.triage.report import Finding, Report
from runbooks.wording import count, listing, sentence


def where_and_when(report: Report) -> str:
    when = "" if report.here.captured_at else f", at {format_time(report.time)}"
    return whereabouts_text(report.here) + when


def clock_warnings(report: Report) -> list[str]:
    return [skew_warning(report.here.clock_skew)] if report.here.clock_skew else []


def verdict(report: Report) -> str:
    """Never "healthy": only that these runbooks found nothing."""
    if report.findings:
        found = count(report.findings, "finding")
        return f"{found}, and some checks could not be made." if report.unchecked else f"{found}."
    clear = f"{count(report.clear, 'runbook')} found nothing"
    if report.exit_code:
        return f"Could not tell: {clear}, but some checks could not be made."
    return f"{clear}; some downstream clusters were not seen." if report.unchecked else f"{clear}."


def remarks(finding: Finding) -> list[str]:
    """What goes with the evidence: what was not seen, what it may be, and what it explains."""
    lines = [f"Not seen: {sentence(reason)}" for reason in finding.unseen]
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
