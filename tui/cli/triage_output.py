"""A triage report as text, JSON or Markdown."""

import math
from collections.abc import Callable
from typing import Any

import click

from runbooks.core.clock import format_time
from runbooks.core.wording import count, listing, run_command
from runbooks.report.findings import (
    MAX_TARGETS,
    clock_warnings,
    contact_lines,
    remarks,
    report_markdown,
    side_notes,
    verdict,
    where_and_when,
)
from runbooks.triage import Finding, Report, Row
from tui.cli.output import print_json, print_table, say
from tui.cli.run_json import cluster_json, delivery_json, target_json

MAX_DETAILED = 3


def _print_text(report: Report, flags: list[str]) -> None:
    say(where_and_when(report), "quiet")
    for warning in clock_warnings(report):
        say(f"Warning: {warning}", "warning")
    if report.rows:
        say()
        print_table(("RUNBOOK", "CONFIDENCE", "TARGET", "AFFECTS"), map(_cells, report.rows))
    for row in report.rows:
        say(f"\n{row.runbook.id} - {row.runbook.title}", "heading")
        if row.in_common:
            say(row.in_common, indent=2)
        for finding in row.findings[:MAX_DETAILED]:
            say(f"{finding.target} ({finding.confidence})", indent=2)
            for line in (*finding.statements, *remarks(finding)):
                say(line, indent=4)
        if rest := row.findings[MAX_DETAILED:]:
            say(f"and {count(rest, 'more target')} (-o json lists them all)", indent=2)
        for line in contact_lines(row):
            say(line, indent=2)
        say(row.command(flags), "command", indent=2)
    for title, lines in side_notes(report).items():
        say(f"\n{title}", "heading")
        for tone, text in lines:
            say(text, tone, indent=2)
    if report.unchecked:
        say("\nCould not check", "heading")
    for reason, runbooks in report.unchecked_by_reason.items():
        named = "" if runbooks == ["*"] else f" ({listing(runbooks, 3)})"
        say(f"{reason.removesuffix('.')}{named}", "warning", indent=2)
    if report.lacks_contexts:
        say(
            "To check more clusters, add --downstream-context NAME or --all-contexts.",
            indent=2,
        )
    say(f"\n{verdict(report)}", "heading")


def _cells(row: Row) -> tuple[str, ...]:
    first, several = row.findings[0].target, len(row.findings) > 1
    target = count(row.findings, "target") if several else first.label
    return row.runbook.id, row.confidence, target, row.impact or "-"


def _print_json(report: Report, flags: list[str]) -> None:
    print_json(
        {
            "findings": [_finding_json(finding, flags) for finding in report.findings],
            "groups": [{"id": row.group, "in_common": row.in_common} for row in report.rows],
            "in_progress": [delivery_json(each) for each in report.in_progress],
            "notices": [
                {
                    "target": target_json(each.target),
                    "message": each.message,
                    "runbook": each.runbook,
                    "cause": each.cause,
                }
                for each in report.notices
            ],
            "unchecked": report.unchecked,
            "clear": sorted(report.clear),
            "not_applicable": report.not_applicable,
            "cluster": cluster_json(report.here),
            "time": format_time(report.time),
            "time_is_guess": report.here.captured_at_is_guess,
            "clock_skew_seconds": report.here.clock_skew,
        }
    )


def _finding_json(finding: Finding, flags: list[str]) -> dict[str, Any]:
    return {
        "runbook": finding.runbook.id,
        "title": finding.runbook.title,
        "confidence": finding.confidence,
        "target": target_json(finding.target),
        "cause": finding.cause,
        "contacts": finding.runbook.contacts,
        "group": finding.group,
        "stage": finding.stage,
        "since": finding.since,
        "evidence": finding.evidence,
        "next": run_command(finding.runbook.id, finding.run_targets, flags),
        "affects": {"clusters": len(finding.clusters), "bundles": len(finding.bundles)},
        "explains": finding.explains,
        "could_be": finding.could_be,
        "unseen": finding.unseen,
        "read_through": finding.read_through or None,
    }


def _print_markdown(report: Report, flags: list[str]) -> None:
    click.echo(report_markdown(report, flags), nl=False)


# Each with the number of findings in a group whose evidence it shows.
PRINTERS: dict[str, tuple[Callable[[Report, list[str]], None], float]] = {
    "table": (_print_text, MAX_DETAILED),
    "json": (_print_json, math.inf),
    "markdown": (_print_markdown, MAX_TARGETS),
}
