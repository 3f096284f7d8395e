"""The top of a note, which is all that most people read. By itself it is the short note."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from runbooks.core.clock import format_age, parse_time
from runbooks.core.wording import count, first_few, listing, sentence
from runbooks.journal.events import write_words
from runbooks.language.filters import excerpt
from runbooks.report import markdown as md
from runbooks.report.note.faults import MAX_SUBJECTS
from runbooks.report.note.model import OVER, Capture, Fault, Incident, State, Task
from runbooks.report.note.versions import deployed_text

SHORT_LINES = 10
MAX_FAULTS = 12
MAX_TASKS = 3
MAX_SOURCES = 4
MAX_QUOTED = 600

STATE_WORDS: dict[State, str] = {
    "open": "open",
    "undone": "undone",
    "unknown": "could not tell",
    "cause-fixed": "cause fixed",
    "resolved": "resolved",
    "recovered": "recovered",
    "done": "done",
    "not-found": "not found",
}

# A label, and Markdown.
Row = tuple[str, str]


def short_note(incident: Incident) -> str:
    """No headings, bullets or backslashes, which chats show in different ways."""
    rows = summary(incident, SHORT_LINES - 1)
    return "\n".join([headline(incident), *(f"{label}: {text}" for label, text in rows)]) + "\n"


def headline(incident: Incident) -> str:
    marks = ", ".join(dict.fromkeys(each.word for each in incident.marks))
    return md.plain(incident.title + (marks and f" ({marks})"))


def summary(incident: Incident, most: int = 100) -> list[Row]:
    """Open faults are the last to be left out."""
    faults, procedures = incident.faults, incident.procedures
    top = [
        (_state_label(incident), md.plain(_state(incident))),
        ("Impact", md.plain(incident.impact)),
        ("Time", _span(incident)),
    ]
    foot = [("Running", md.plain(_running(incident))), ("To do", _todo(incident.todo))]
    middle = list(
        _one_fault(incident, faults[0]) if len(faults) == 1 else _faults(incident, faults)
    )
    requests = [_request(incident, each) for each in procedures]
    if not faults:
        middle, requests = requests, []
        if len(procedures) == 1:
            middle.append(("Before it", md.plain(procedures[0].symptom)))
    top, middle, foot = ([row for row in rows if row[1]] for rows in (top, middle, foot))
    room = min(most - len(top) - len(foot), MAX_FAULTS)
    if len(middle) > room:
        rest = f"{len(middle) - room + 1}, which the full note has."
        middle = [*middle[: room - 1], ("More", rest)]
    return [*top, *middle, *foot, *requests][:most]


def clock(time: str, incident: Incident, *, seconds: bool = False) -> str:
    """The date is left out on the day that the first line names."""
    day, _, hour = time.partition("T")
    shown = hour[: 8 if seconds else 5]
    return shown if _as_of(incident).startswith(day) else f"{day} {shown}"


def task_text(task: Task) -> str:
    return " ".join(filter(None, [md.plain(task.text), task.command and md.code(task.command)]))


def _as_of(incident: Incident) -> str:
    return incident.dump.time if incident.dump else incident.time


def _state_label(incident: Incident) -> str:
    time = f"{_as_of(incident)[:16].replace('T', ' ')} UTC"
    if not incident.dump:
        return f"State at {time}"
    if incident.dump.is_guess:
        return f"State in a dump of unknown time ({time} or later)"
    return f"State in the dump of {time}"


def _when(time: str, dump: Capture | None, incident: Incident) -> str:
    if dump and dump.is_guess:
        return "in a dump of unknown time"
    return f"{'in the dump of' if dump else 'at'} {clock(time, incident)}"


def _state(incident: Incident) -> str:
    main = incident.faults or incident.procedures
    parts = [f"{STATE_WORDS[incident.state].capitalize()}."]
    if len(main) == 1 and len(incident.runs) == 1 and not incident.procedures:
        parts = [*(parts if incident.state == "open" else ()), _quoted(main[0].detail)]
    elif len(incident.faults) > 1 and incident.state not in OVER:
        over = sum(each.state in OVER for each in main)
        parts.append(f"{over} of {count(main, 'fault')} {'is' if over == 1 else 'are'} over.")
    if unseen := [x for each in main if each.is_hearsay for x in each.subjects or [each.title]]:
        parts.append(f"Not checked since the hand-over: {listing(unseen, MAX_SUBJECTS)}.")
    outcomes = Counter(
        write_words(each.outcome) + (" and undone" if each.is_undone else "")
        for each in incident.writes
        if not (each.undoes and each.outcome == "applied")
    )
    made = "; ".join(f"{count(number, 'write')} {words}" for words, number in outcomes.items())
    parts.append(sentence(made) or "fleetmedic wrote nothing.")
    labels = {"Ticket": incident.ticket, "Severity": incident.severity}
    return " ".join([*parts, *(f"{name}: {sentence(x)}" for name, x in labels.items() if x)])


def _span(incident: Incident) -> str:
    if not incident.faults or incident.state in ("not-found", "unknown"):
        return ""
    faults, began, ended = incident.faults, incident.began, incident.ended
    dump = min(faults, key=lambda each: each.found).dump
    found = f"Found {_when(incident.found, dump, incident)}."
    start = f"The start is not known. {found}"
    at_least = "" if all(each.began for each in faults) else "at least "
    if began:
        start = f"Began at {clock(began, incident)}{' or earlier' if at_least else ''}. {found}"
    if ended:
        lasted = at_least + _between(began or incident.found, ended)
        return f"{start} Recovery was seen at {clock(ended, incident)}, after {lasted}."
    still_open = [each for each in faults if each.state == "open"]
    if not still_open:
        return start
    until, dump = max((_last_seen(incident, each) for each in still_open), key=lambda x: x[0])
    if (lasted := _between(began or incident.found, until)) == "0s":
        return start
    at_least = "at least " if dump and dump.is_guess else at_least
    return f"{start} Still open{' in the dump,' if dump else ''} after {at_least}{lasted}."


def _last_seen(incident: Incident, fault: Fault) -> tuple[str, Capture | None]:
    """A dump says nothing about the time since it was saved."""
    return (fault.dump.time, fault.dump) if fault.dump else (incident.time, None)


def _one_fault(incident: Incident, fault: Fault) -> Iterator[Row]:
    if fault.state not in ("not-found", "unknown"):
        yield "Cause", md.plain(_cause(fault))
        yield _evidence(incident, fault), md.plain(_symptom(fault))
    yield "Remark", md.plain(_remarks(fault))


def _faults(incident: Incident, faults: list[Fault]) -> Iterator[Row]:
    for fault in sorted(faults, key=lambda x: (x.state in OVER, x.began or x.found)):
        label = md.plain(f"{listing(fault.subjects, MAX_SUBJECTS) or fault.title},")
        if fault.state in ("not-found", "unknown"):
            yield f"{label} {STATE_WORDS[fault.state]}", md.plain(_quoted(fault.detail))
            continue
        # A cause that needed a choice is a general one, and the evidence has the particulars.
        is_exact = fault.cause and not fault.choices
        seen = "" if is_exact else f"{_evidence(incident, fault)}: {_symptom(fault)}"
        remarks = _remarks(fault) and f"Remark: {_remarks(fault)}"
        parts = [_period(incident, fault), f"Cause: {_cause(fault)}", seen, remarks]
        yield f"{label} {STATE_WORDS[fault.state]}", md.plain(" ".join(filter(None, parts)))


def _evidence(incident: Incident, fault: Fault) -> str:
    """It may say "10s ago", so it needs its time."""
    return f"Evidence {_when(fault.found, fault.dump, incident)}"


def _symptom(fault: Fault) -> str:
    """An error's end says the most, so its middle is what is cut."""
    return sentence(excerpt(fault.symptom)) if fault.symptom else ""


def _period(incident: Incident, fault: Fault) -> str:
    ended = fault.ended and clock(fault.ended, incident)
    if not fault.began:
        found = f"Start not known, found {_when(fault.found, fault.dump, incident)}"
        return f"{found}, over at {ended}." if ended else f"{found}."
    began = clock(fault.began, incident)
    if ended:
        return f"{began} to {ended} ({format_age(fault.seconds or 0)})."
    until, dump = _last_seen(incident, fault)
    lasted = _between(fault.began, until)
    if dump:
        lasted = f"{'at least ' * dump.is_guess}{lasted} {_when(until, dump, incident)}"
    return f"Since {began} ({lasted})."


def _cause(fault: Fault) -> str:
    hedge = "The finding is likely, not confirmed." if fault.is_likely else ""
    parts = [_quoted(fault.cause or "Not known"), *map(_quoted, fault.choices[-2:]), hedge]
    return " ".join(filter(None, parts))


def _remarks(fault: Fault) -> str:
    latest = [_quoted(each) for each in fault.remarks[-2:]]
    more = [f"The timeline has {len(fault.remarks) - 2} more."] if fault.remarks[2:] else []
    return " ".join([*latest, *more])


def _request(incident: Incident, procedure: Fault) -> Row:
    when = clock(procedure.ended or procedure.found, incident)
    what = f"{procedure.title}, for {listing(procedure.subjects, MAX_SUBJECTS)}"
    remarks = _remarks(procedure) and f" Remark: {_remarks(procedure)}"
    since = "at" if procedure.ended else "since" if procedure.state == "open" else "after"
    return "Request", md.plain(f"{what}, {STATE_WORDS[procedure.state]} {since} {when}.{remarks}")


def _running(incident: Incident) -> str:
    said = (
        f"{deployed_text(each.deployed)}, seen {_when(each.time, each.dump, incident)}"
        + (", before the last change." if each.is_outdated else ".")
        for each in incident.running
    )
    return " ".join(first_few(said, MAX_SOURCES, "source"))


def _todo(tasks: list[Task]) -> str:
    rest = tasks[MAX_TASKS:]
    more = [f"The full note has {len(rest)} more."] if rest else []
    texts = list(map(task_text, tasks[:MAX_TASKS]))
    if len(texts) > 1:
        texts = [f"({number}) {text}" for number, text in enumerate(texts, 1)]
    return " ".join([*texts, *more]) or "Nothing urgent."


def _between(start: str, end: str) -> str:
    return format_age((parse_time(end) - parse_time(start)).total_seconds())


def _quoted(text: str) -> str:
    return sentence(textwrap.shorten(text, MAX_QUOTED, placeholder=" ..."))
