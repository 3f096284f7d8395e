"""What was wrong: for whom, why, and from when to when."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from runbooks.core.clock import format_time, parse_time
from runbooks.core.model import Stage
from runbooks.core.wording import count, first_few, impact, listing, sentence
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report.note.model import Fault
from runbooks.report.note.records import dump_at, found_in, seen_at
from runbooks.report.note.strands import Strand

MAX_EVIDENCE = 2
MAX_CAUSES = 3
MAX_SUBJECTS = 3

# What a stop at each stage means to the people who use Fleet.
_HARM: dict[Stage, str] = {
    "controllers": "Fleet could not deploy changes",
    "fetched": "Fleet did not fetch new versions of {}",
    "built": "New versions of {} were not deployed",
    "targeted": "Clusters did not get {}",
    "released": "The rollout of {} was held",
    "connected": "Nothing new was deployed to {}",
    "applied": "The new version of {} was not installed",
    "ready": "The workload of {} was not ready",
    "in-sync": "Objects of {} differed from Git",
}
# Nobody made these choices.
_AUTOMATIC = ("the only one that applies", "read-only")


def fault_of(strand: Strand) -> Fault:
    first = strand.runs[0]
    looks = ((run, time) for run in strand.runs for time, _ in found_in(run).values())
    look = min(looks, key=lambda each: each[1], default=(first, first.records[0].time))
    began, ended = min(_starts(strand), default=None), strand.ended
    # People noticed it on the targets of the first runbook. The later ones lead to the cause.
    runbook = next((own for own, _ in strand.found), first.started.runbook)
    shown = [each for (own, _), (_, each) in strand.found.items() if own == runbook]
    runs = [each for each in strand.runs if each.started.runbook == runbook]
    reaches = [each.started.reach for each in runs if each.started.reach]
    subjects = _once(name for each in reaches for name in each.sources)
    subjects = subjects or [each.target.display_name or each.target.name for each in shown]
    return Fault(
        title=runs[0].title,
        subjects=_once(subjects),
        clusters=_once(name for each in reaches for name in each.clusters),
        state=strand.state,
        detail=_detail(strand.latest),
        is_likely=bool(shown) and all(x.verdict == "likely" for _, x in strand.found.values()),
        is_hearsay=strand.latest.hearsay.is_latest,
        stage=next((each.stage for each in shown if each.stage), None),
        symptom=_symptom(shown, strand.is_procedure) or sentence(runs[0].title),
        impact=_impact(shown, reaches),
        cause=_cause(strand),
        choices=_once(text for run in strand.runs for text in _choices(run)),
        remarks=_said(strand, ""),
        began=format_time(began) if began else None,
        found=format_time(seen_at(*look)),
        ended=format_time(ended) if ended else None,
        seconds=_seconds(began, ended),
        dump=dump_at(*look),
        runs=[each.id for each in strand.runs],
    )


def harm(fault: Fault) -> str:
    """Empty if the runbook names no stage."""
    names = fault.clusters if fault.stage == "connected" else fault.subjects
    names = names or fault.subjects
    return _HARM[fault.stage].format(listing(names, MAX_SUBJECTS)) if fault.stage else ""


def _seconds(began: datetime | None, ended: datetime | None) -> int | None:
    return max(int((ended - began).total_seconds()), 0) if began and ended else None


def _starts(strand: Strand) -> Iterator[datetime]:
    """By Fleet's own timestamps. One that lies after the diagnosis says nothing."""
    for time, each in strand.found.values():
        with suppress(ValueError):
            since = parse_time(each.since or "")
            if since.year >= 2000 and since <= seen_at(strand.latest, time):
                yield since


def _symptom(found: list[e.Diagnosed], whole: bool) -> str:
    """What was seen on the first target. The findings have the others."""
    evidence = found[0].evidence if found else []
    return " ".join(map(sentence, evidence if whole else evidence[:MAX_EVIDENCE]))


def _impact(found: list[e.Diagnosed], reaches: list[e.Reach]) -> str:
    kinds = Counter(each.target.kind for each in found)
    counted = ", ".join(count(number, kind) for kind, number in kinds.items())
    # Releases before `reach` only counted for each target, and those numbers overlap.
    affected = found[0].impact if len(found) == 1 else ""
    if reaches:
        clusters = {name for each in reaches for name in each.clusters}
        affected = impact(clusters, max(each.bundles for each in reaches))
    if len(found) > MAX_SUBJECTS:
        return ", ".join(filter(None, [count(found, "target"), affected]))
    return affected or counted


def _cause(strand: Strand) -> str | None:
    """The engineer's own words, then each case in the order in which they were found."""
    cases: dict[tuple[str, str], str] = {}
    for run in strand.runs:
        for each in run.events(e.Diagnosed):
            if each.cause and each.cause.text:
                cases.setdefault((run.started.runbook, each.cause.id), sentence(each.cause.text))
    stated = map(sentence, _said(strand, "cause")[-1:])
    return " ".join([*stated, *first_few(cases.values(), MAX_CAUSES, "cause")]) or None


def _choices(run: RunState) -> Iterator[str]:
    """The last answer at each step, with the step's question if it is one."""
    chosen = (x for x in run.events(e.Decided) if x.decision == "chose" and x.how not in _AUTOMATIC)
    titles = {each.id: each.title for each in run.steps}
    for step, label in {each.step: each.detail for each in chosen}.items():
        title = titles.get(step, "")
        asked = f'To "{title}", the engineer answered' if title.endswith("?") else "Chosen"
        yield f"{asked}: {sentence(label)}"


def _said(strand: Strand, about: e.RemarkTopic) -> list[str]:
    records = sorted((x for run in strand.runs for x in run.records), key=lambda x: x.time)
    events = (each.event for each in records)
    return [x.text for x in events if isinstance(x, e.Remarked) and x.about == about]


def _detail(run: RunState) -> str:
    if run.ended:
        return f"{run.ended.outcome.words.capitalize()}. {run.ended.reason}".strip()
    where = f" at the step `{run.current}`" if run.current else ""
    return f"Unfinished{where}."


def _once(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
