"""The rows of the triage screen that are no findings, and the overview beside them."""

from collections.abc import Iterator
from contextlib import suppress

from runbooks.browsing.deliveries import version_cell
from runbooks.browsing.details import by_stage
from runbooks.core.clock import format_age, parse_time, skew_warning
from runbooks.core.names import BUNDLES
from runbooks.core.wording import count, listing, sentence
from runbooks.live.picture import Picture
from runbooks.report.deliveries import alike, group_lines
from runbooks.report.findings import side_notes
from runbooks.report.narration import Line
from runbooks.triage import Report
from runbooks.triage.deliveries import Delivery
from tui.screens.console.finding_rows import Offer, former_items
from tui.sessions import SessionFactory
from tui.triage_state import TriageState
from tui.widgets.table import Item

MAX_WAITING = 5
MAX_SOURCES = 12


def other_items(triage: TriageState, sessions: SessionFactory) -> Iterator[Item]:
    report, warnings = triage.report, list(triage.warnings)
    if picture := triage.picture:
        yield from _waiting(picture.report)
        yield from former_items(picture)
        yield from _checks(picture.report)
    if report and report.here.clock_skew:
        warnings.insert(0, skew_warning(report.here.clock_skew))
    if warnings:
        offer = Offer("Warnings", [Line("warning", each) for each in warnings])
        yield Item("warnings", ("! warning", count(warnings, "note")), offer, "warning")
    if triage.error:
        yield from _next_steps(triage.error, sessions)
    elif report and report.here.role in ("no-fleet", "downstream") and _needs_fleet(report):
        yield from _next_steps(" ".join(sentence(x.reason) for x in report.unchecked[:1]), sessions)


def overview(picture: Picture) -> Iterator[Line]:
    """Each source with its clusters by stage. Those with a problem come first."""
    sources = [
        (min(each.rank for each in positions), ref.resource == BUNDLES, ref, positions)
        for ref, positions in picture.standing.by_source.items()
        if ref.resource != BUNDLES or any(each.stop for each in positions)
    ]
    for *_, ref, positions in sorted(sources, key=lambda each: each[:3])[:MAX_SOURCES]:
        yield Line("heading", f"{ref.name}  {version_cell(positions[0].source)}".rstrip(" -"))
        yield from by_stage(positions)
    if rest := sources[MAX_SOURCES:]:
        yield Line("quiet", f"And {count(rest, 'more source')}. Press 5 to list them.")


def _needs_fleet(report: Report) -> bool:
    """A team's runbook can be about any cluster, and its finding shows that this one was meant."""
    return all(each.runbook.about_fleet for each in report.findings)


def _waiting(report: Report) -> Iterator[Item]:
    by_source: dict[str, list[Delivery]] = {}
    # What has waited longest is the most likely to be stuck.
    for each in sorted(report.in_progress, key=lambda each: each.since or ""):
        by_source.setdefault(each.source.key, []).append(each)
    for key, deliveries in list(by_source.items())[:MAX_WAITING]:
        groups, source = alike(deliveries), deliveries[0].source
        first, clusters = groups[0][0], {each.cluster for each in deliveries if each.cluster}
        lines = [line for group in groups[:3] for line in group_lines(group, report.time)]
        what = f"{'held' if first.state == 'held' else 'not yet'} {first.stage}"
        where = count(clusters, "cluster") if clusters else "-"
        cells = ("… waiting", what.replace("held released", "held"), source.label)
        offer = Offer(f"In progress: {source}", lines, "trace", (source.ref,))
        yield Item(f"waiting {key}", (*cells, _age(groups[0], report), where), offer, "text")
    if rest := list(by_source)[MAX_WAITING:]:
        offer = Offer("In progress", [Line("text", listing(rest, 50))], "tab('Deployments')")
        yield Item("waiting", ("… waiting", count(rest, "more source")), offer, "text")


def _age(group: list[Delivery], report: Report) -> str:
    with suppress(ValueError):
        start = parse_time(min(each.since for each in group if each.since))
        return format_age((report.time - start).total_seconds(), 1)
    return "-"


def _checks(report: Report) -> Iterator[Item]:
    if notices := side_notes(report).get("Notices"):
        about = tuple(each.target.ref for each in report.notices)
        cells = ("· notice", count(report.notices, "notice"))
        yield Item("Notices", cells, Offer("Notices", notices, about=about), "text")
    if _needs_fleet(report) or report.here.role != "no-fleet":
        yield from _unchecked(report)
    if report.clear:
        lines = [Line("good", each) for each in sorted(report.clear)]
        lines += [
            Line("quiet", f"- {k} does not apply: {v}") for k, v in report.not_applicable.items()
        ]
        cells = ("✓ passed", count(report.clear, "runbook"))
        yield Item("clear", cells, Offer("These checks passed", lines), "quiet")


def _unchecked(report: Report) -> Iterator[Item]:
    lines = []
    for reason, runbooks in report.unchecked_by_reason.items():
        lines.append(Line("warning", sentence(reason[:1].upper() + reason[1:])))
        if runbooks != ["*"]:
            lines.append(Line("quiet", f"  {listing(runbooks, 8)}"))
    if named := {each.runbook for each in report.unchecked}:
        which = "everything" if "*" in named else count(named, "runbook")
        cells = ("? unknown", f"could not check {which}")
        yield Item("unchecked", cells, Offer("Could not check", lines), "warning")


def _next_steps(problem: str, sessions: SessionFactory) -> Iterator[Item]:
    ways = {"switch": "Choose a scenario"}
    if not sessions.simulated:
        ways = {"refresh": "Try again", "switch": "Choose another context"}
        ways["demo"] = "Try the demo, which needs no cluster"
    for action, label in ways.items():
        yield Item(
            action, ("→ next", label), Offer("Why", [Line("bad", problem)], action), "command"
        )
