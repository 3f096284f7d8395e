"""A trace in words. Deliveries that stand at the same place for the same reason are one entry."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from runbooks.core.clock import format_age, parse_time
from runbooks.core.model import Stage, with_display_name
from runbooks.core.wording import count, listing, run_command, sentence
from runbooks.fleet.route import OWNERS, State
from runbooks.fleet.stages import STAGES
from runbooks.report import markdown as md
from runbooks.report.narration import Line, Tone, cluster_text
from runbooks.triage.deliveries import Delivery
from runbooks.triage.trace import Trace

MAX_GROUPS = 20
MAX_IN_PROGRESS = 5
MAX_TARGETS = 3

# Worst first.
STATE_TONES: dict[State, Tone] = {
    "failed": "bad",
    "unknown": "warning",
    "held": "warning",
    "progressing": "text",
    "delivered": "good",
}


def trace_lines(trace: Trace, flags: list[str]) -> Iterator[Line]:
    yield Line("quiet", cluster_text(trace.here))
    doubt = "" if trace.is_whole else " Could not check whether there are more."
    yield Line("heading", f"{trace.subject}: {tally(trace.deliveries)}{doubt}")
    yield from (Line("warning", each) for each in trace.notes)
    groups = alike(trace.deliveries)
    for group in groups[:MAX_GROUPS]:
        yield from group_lines(group, trace.time)
        if len(groups) == 1:
            yield stages_line(group[0], {each.stage for each in trace.unchecked})
        if runbook := group[0].runbook:
            targets = list(dict.fromkeys(each.target for each in group if each.target))
            named = targets if len(targets) <= MAX_TARGETS else []
            yield Line("command", run_command(runbook, named, flags))
    if rest := groups[MAX_GROUPS:]:
        yield Line("quiet", f"And {count(rest, 'more group')}. `-o json` lists every delivery.")
    if trace.unchecked:
        yield Line("heading", "Could not check")
    yield from (Line("warning", f"{each.stage}: {each.reason}") for each in trace.unchecked)


def trace_markdown(trace: Trace, flags: list[str]) -> str:
    return md.from_lines("Fleet trace", trace_lines(trace, flags))


def tally(deliveries: Sequence[Delivery]) -> str:
    states = Counter(each.state for each in deliveries)
    if not states:
        return "no delivery was found."
    if states.keys() == {"delivered"}:
        return f"delivered ({count(deliveries, 'delivery', 'deliveries')})."
    return f"{states_text(states)}."


def states_text(states: Counter[State]) -> str:
    words = {"unknown": "could not be checked"}
    return ", ".join(f"{states[x]} {words.get(x, x)}" for x in STATE_TONES if states[x])


def progress_lines(deliveries: Sequence[Delivery], now: datetime) -> Iterator[Line]:
    """For triage, where a finding matters more."""
    groups = alike(deliveries)
    for group in groups[:MAX_IN_PROGRESS]:
        heading, *details = group_lines(group, now)
        yield Line("text", heading.text)
        yield from (Line("quiet", f"  {each.text}") for each in details)
    if rest := groups[MAX_IN_PROGRESS:]:
        yield Line("quiet", f"And {count(rest, 'more group')}. `fleetmedic trace NAME` shows one.")


def alike(deliveries: Sequence[Delivery]) -> list[list[Delivery]]:
    """The worst state first, and in it the largest group."""
    groups = defaultdict(list)
    for each in deliveries:
        reason = ("",) if each.state == "delivered" else (each.message, each.runbook)
        groups[each.state, each.stage, *reason].append(each)
    return sorted(groups.values(), key=lambda x: (list(STATE_TONES).index(x[0].state), -len(x)))


def group_lines(group: Sequence[Delivery], now: datetime) -> Iterator[Line]:
    first = group[0]
    bundles = list(dict.fromkeys(each.bundle or each.source.name for each in group))
    labels = (with_display_name(x.cluster, x.cluster_display_name) for x in group if x.cluster)
    clusters = list(dict.fromkeys(labels))
    where = f" on {_some(clusters, 'cluster')}" if clusters else ""
    what = f"{_some(bundles, 'bundle')}{where}"
    if first.state == "delivered":
        yield Line("heading", f"Delivered: {what}")
    else:
        state = "Could not check" if first.state == "unknown" else f"{first.state.capitalize()} at"
        yield Line("heading", f'{state} the stage "{first.stage}": {what}')
        yield Line(STATE_TONES[first.state], sentence(first.message))
        yield from (Line("text", each) for each in first.evidence)
    facts = [_commits(group), _start(group, now)]
    if first.state == "failed":
        facts.append(f"This stage belongs to {OWNERS[first.stage]}.")
    if any(facts):
        yield Line("text", " ".join(filter(None, facts)))


def _some(names: list[str], noun: str) -> str:
    return listing(names) if len(names) <= 3 else f"{count(names, noun)} ({listing(names, 3)})"


def _commits(group: Sequence[Delivery]) -> str:
    """Only if they are all about the same one."""
    (wanted, running), *others = {(each.wanted, each.running) for each in group}
    if others or not wanted:
        return ""
    if wanted == running:
        return f"Commit {wanted[:8]} is applied."
    has = f"The cluster has {running[:8]}." if running else "It is not seen to run."
    return f"Commit {wanted[:8]} is wanted. {has}"


def _start(group: Sequence[Delivery], now: datetime) -> str:
    with suppress(ValueError):
        since = min(each.since for each in group if each.since)
        return f"Since {since} ({format_age((now - parse_time(since)).total_seconds())})."
    return ""


def stages_line(delivery: Delivery, unchecked: Container[Stage]) -> Line:
    """Each stage with its result, up to the one that has not passed."""
    marks = []
    for stage in STAGES:
        if stage == delivery.stage and delivery.state != "delivered":
            marks.append(f"{stage} ({delivery.state})")
            break
        marks.append(f"{stage} (could not check)" if stage in unchecked else stage)
    return Line("quiet", f"Stages: {' > '.join(marks)}")
