"""Folds the records of an incident's runs into its model. Nothing else is read."""

from collections.abc import Iterator, Sequence

from runbooks.core.clock import format_time, parse_time, skew_warning
from runbooks.core.wording import count, listing, sentence
from runbooks.journal import events as e
from runbooks.journal.history import in_order
from runbooks.journal.state import RunState
from runbooks.report.narration import import_words
from runbooks.report.note import fixes, timeline
from runbooks.report.note.faults import MAX_SUBJECTS, fault_of, harm
from runbooks.report.note.model import (
    OVER,
    Capture,
    Entry,
    Fault,
    Incident,
    Mark,
    Remark,
    RunFacts,
    Running,
    Source,
    State,
)
from runbooks.report.note.records import dump_at, last_work, place, seen_at, statements
from runbooks.report.note.strands import Strand, strands_of
from runbooks.report.note.todo import tasks

MAX_HARMS = 4
# The incident has the first of these that any of its faults has.
_WORST_FIRST: tuple[State, ...] = (
    *("open", "undone", "unknown", "cause-fixed"),
    *("resolved", "recovered", "done", "not-found"),
)


def incident_of(given: Sequence[RunState]) -> Incident:
    runs = in_order(given)
    strands = strands_of(runs)
    told = [(strand, fault_of(strand)) for strand in strands]
    procedures = [fault for strand, fault in told if strand.is_procedure]
    others = [fault for strand, fault in told if not strand.is_procedure]
    # Runs that have found nothing are the subject only if there is no other.
    faults = [x for strand, x in told if strand.found and x in others and x.state != "not-found"]
    faults = faults or ([] if procedures else others)
    main = faults or procedures
    state = min((each.state for each in main), key=_WORST_FIRST.index)
    began = min((each.began for each in faults if each.began), default=None)
    ended = max((each.ended or "" for each in main), default="") if state in OVER else ""
    remarks = _remarks(runs)
    labels = {each.about: each.text for each in remarks}
    marks = list(dict.fromkeys(_marks(runs)))
    cures = (
        (run.started.cure, fault.subjects if len(main) > 1 else [])
        for strand, fault in told
        for run in strand.runs
        if fault in main and strand.found and run.started.cure
    )
    return Incident(
        title=_title(main, runs),
        state=state,
        time=format_time(max(map(last_work, runs))),
        dump=_newest_dump(runs),
        marks=marks,
        is_simulated=any(run.simulated for run in runs),
        ticket=labels.get("ticket"),
        severity=labels.get("severity"),
        impact=" ".join(filter(None, [sentence(labels.get("impact", "")), _impact(main)])),
        began=began,
        found=min(each.found for each in main),
        ended=ended or None,
        seconds=_seconds(began, ended) if all(each.began for each in main) else None,
        faults=faults,
        procedures=procedures,
        running=_running(runs),
        todo=tasks(runs, strands),
        permanent_fixes=statements(cures),
        remarks=remarks,
        timeline=_timeline(told),
        writes=fixes.writes(runs),
        not_applied=statements(x for run in runs for x in fixes.not_applied(run)),
        proposals=[x for run in runs for x in fixes.proposals(run)],
        undo=statements(x for run in runs for x in fixes.undoing(run)),
        undo_commands=[x.command("undo") for x in runs if x.can_undo and not x.simulated],
        findings=[x for run in runs for x in timeline.findings(run)],
        ruled_out=statements(x for run in runs for x in timeline.ruled_out(run)),
        unchecked=statements(x for run in runs for x in timeline.unchecked(run)),
        sources=_sources(runs),
        contacts=statements(x for run in runs for x in _contacts(run, len(runs) > 1)),
        runs=[_facts(run, strands) for run in runs],
    )


def _title(faults: list[Fault], runs: Sequence[RunState]) -> str:
    """No colon follows a name. After one like `db-password`, the next word passes for a secret."""
    subjects = list(dict.fromkeys(name for each in faults for name in each.subjects))
    clusters = list(dict.fromkeys(x for each in faults for x in each.clusters if x not in subjects))
    contexts = dict.fromkeys(run.started.cluster.context for run in runs)
    about = listing(subjects or contexts, MAX_SUBJECTS)
    if clusters:
        few = len(clusters) <= MAX_SUBJECTS
        about += f" on {listing(clusters) if few else count(clusters, 'cluster')}"
    titles = list(dict.fromkeys(each.title for each in faults))
    if len(titles) == 1:
        return f"{about} - {titles[0]}"
    if all(each.state in ("not-found", "unknown") for each in faults):
        return f"{about} - {count(faults, 'check')}"
    is_request = all(run.is_requested for run in runs if run.id in faults[0].runs)
    return f"{about} - {count(faults, 'procedure' if is_request else 'fault')}"


def _impact(faults: list[Fault]) -> str:
    texts = []
    for each in faults:
        if each.state != "not-found" and each.impact:
            what = harm(each) or f"It affected {listing(each.subjects, MAX_SUBJECTS)}"
            texts.append(f"{what} ({each.impact}).")
    texts = list(dict.fromkeys(texts))
    rest = [f"And {count(texts[MAX_HARMS:], 'more fault')}."] if texts[MAX_HARMS:] else []
    unseen = any(each.state == "unknown" for each in faults)
    return " ".join([*texts[:MAX_HARMS], *rest]) or ("Not known." if unseen else "None was found.")


def _seconds(began: str | None, ended: str) -> int | None:
    return int((parse_time(ended) - parse_time(began)).total_seconds()) if began and ended else None


def _newest_dump(runs: Sequence[RunState]) -> Capture | None:
    dumps = [dump for run in runs if (dump := dump_at(run, last_work(run)))]
    return max(dumps, key=lambda each: each.time) if len(dumps) == len(runs) else None


def _remarks(runs: Sequence[RunState]) -> list[Remark]:
    records = sorted((each for run in runs for each in run.records), key=lambda each: each.time)
    return [
        Remark(format_time(x.time), x.login, x.event.about, x.event.text)
        for x in records
        if isinstance(x.event, e.Remarked)
    ]


def _marks(runs: Sequence[RunState]) -> Iterator[Mark]:
    for run in runs:
        if run.simulated:
            yield Mark(
                "simulated", f"This is the scenario `{run.started.scenario}`, not a cluster."
            )
        if captured := run.here.captured_at:
            when = "an unknown time" if run.here.captured_at_is_guess else captured
            yield Mark("from a dump", f"It shows the cluster as captured at {when}.")
        if run.here.clock_skew:
            yield Mark("clocks differ", skew_warning(run.here.clock_skew))
        if not run.ended:
            yield Mark("unfinished", "A run was interrupted or is still running.")
    if all(each.mode == "read-only" for run in runs for each in _starts(run)):
        yield Mark("read-only", "Fixes were shown, and none was sent.")
    if imported := [run for run in runs if run.hearsay.is_there]:
        imports = [each for run in imported for each in run.own_events(e.Imported)]
        check = import_words(min(imports, key=lambda x: x.checked)) if imports else ""
        yield Mark("handed over", f"Some records come from a hand-over file. {check}".strip())


def _running(runs: Sequence[RunState]) -> list[Running]:
    """The latest look at each source, in whichever dump of its cluster."""
    looks: dict[tuple[str, ...], Running] = {}
    records = ((seen_at(run, x.time), run, x) for run in runs for x in run.records)
    for time, run, record in sorted(records, key=lambda each: each[0]):
        event, where = record.event, (place(run)[0], run.started.scenario)
        if isinstance(event, e.RunStarted | e.RunEnded):
            for source in dict.fromkeys(each.source for each in event.deployed):
                own = [each for each in event.deployed if each.source == source]
                dump = dump_at(run, record.time)
                looks[*where, source] = Running(format_time(time), False, own, dump)
        elif isinstance(event, e.WriteIntended) or getattr(event, "decision", "") == "did":
            for key in {(*where, each.source) for each in run.started.deployed} & looks.keys():
                looks[key].is_outdated = True
    return list(looks.values())


def _timeline(told: list[tuple[Strand, Fault]]) -> list[Entry]:
    entries, seen = [], set[str]()
    for strand, fault in told:
        subject = listing(fault.subjects, 2) if len(told) > 1 else ""
        if fault.began:
            text = f"By Fleet's own timestamps, it began: {sentence(harm(fault) or fault.title)}"
            entries.append(Entry(fault.began, subject, text))
        for run in (each for each in strand.runs if each.id not in seen):
            seen.add(run.id)
            entries += timeline.entries(run, subject)
    return sorted(entries, key=lambda each: each.time)


def _sources(runs: Sequence[RunState]) -> list[Source]:
    own = {url for run in runs if not run.records[0].imported for url in run.started.sources}
    urls = dict.fromkeys(url for run in runs for url in run.started.sources)
    return [Source(url, url in own) for url in urls]


def _contacts(run: RunState, among_several: bool) -> Iterator[tuple[str, list[str]]]:
    """Anybody could have written a hand-over file, and with it whom to call."""
    doubt = " (from a hand-over file)" if run.records[0].imported else ""
    about = [run.started.runbook] if among_several else []
    return ((line + doubt, about) for each in run.started.contacts for line in each.lines)


def _starts(run: RunState) -> list[e.RunStarted | e.Resumed]:
    return [run.started, *run.events(e.Resumed)]


def _facts(run: RunState, strands: list[Strand]) -> RunFacts:
    started = run.started
    places = [each.cluster for each in _starts(run)]
    digests = [started.digest, *(each.digest for each in run.events(e.Revised))]
    downstream = [name for each in _starts(run) for name in each.downstream]
    where: dict[str, list[str]] = {
        "Context": [each.context for each in places],
        "Server": [each.server for each in places],
        "Role of the cluster": [each.role for each in places],
        "User": [each.user or "unknown" for each in places],
        "Local account": [each.login for each in run.records],
        "Downstream contexts": downstream,
        "Read through Rancher": [each.read_through for each in run.events(e.Diagnosed)],
        "Workspace": [started.namespace],
        "Fleet": [each.fleet or "unknown" for each in places],
        "Kubernetes": [each.kubernetes or "unknown" for each in places],
        "fleetmedic": [started.fleetmedic],
        "Runbook": [f"{started.runbook} {digest[:12]}" for digest in digests],
        "Extended by": started.extensions,
    }
    following = (x.id for own in strands if run in own.runs for x in own.continuations(run))
    return RunFacts(
        id=run.id,
        runbook=started.runbook,
        outcome=run.ended.outcome.value if run.ended else "unfinished",
        started=format_time(run.records[0].time),
        parent=started.parent or None,
        continued_by=list(dict.fromkeys(following)),
        where={label: list(dict.fromkeys(filter(None, texts))) for label, texts in where.items()},
        head=run.records[-1].hash,
    )
