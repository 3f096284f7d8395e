"""The hand-over file: the runs of one incident, for a colleague's audit file.

Its first line says what follows. The others are records, in a chain that starts at that line. It
is no audit file on purpose: only `import` opens it, and that marks every record.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from hashlib import sha256
from typing import IO, NamedTuple

import msgspec
from msgspec.structs import replace

from kube.text.documents import DocumentError, decode
from kube.text.redaction import without_controls
from runbooks.core.errors import UserError
from runbooks.core.redaction import redact_fields
from runbooks.core.wording import count
from runbooks.journal import events as e
from runbooks.journal import lines
from runbooks.journal.chain import checked_head
from runbooks.journal.events import Record
from runbooks.journal.file import Journal
from runbooks.journal.history import in_order, stored_runs
from runbooks.journal.state import RunState

MAX_BYTES = 20 * 1024 * 1024
MAX_RECORDS = 50_000
MAX_RUNS = 100
MAX_TARGETS = 5000
# Each of these events costs a pass over a run's targets.
MAX_MOVES = 1000
_MOVES = (e.StepStarted, e.StepEnded, e.Decided, e.WentBack, e.Resumed, e.Revised)
_NEVER_CARRIED = (e.DrillBegan, e.Quizzed, e.DrillScored, e.TornLine)
_ASIDES = (e.Remarked, e.Imported)

_AGAIN = "Ask for the file again, as an attachment."
# What a chat or a ticket puts around pasted text.
_FENCE = re.compile(r"(`{3,}\w*)?")


class _Header(msgspec.Struct, rename={"version": "fleetmedic-handover"}):
    version: int
    records: int = 0


class Handover(NamedTuple):
    """`head` is the hash of the last record, which covers the whole file."""

    runs: list[RunState]
    head: str


def pack(runs: Sequence[RunState]) -> tuple[str, str]:
    """The file's text and its head. Raises UserError for what `unpack` would refuse."""
    if simulated := next((each for each in runs if each.simulated), None):
        raise UserError(f"Run {simulated.id} was simulated, so nobody can go on with it.")
    records = [_carried(record) for run in in_order(runs) for record in run.records]
    header = msgspec.json.encode(_Header(lines.VERSION, len(records)))
    parts, head = [header + b"\n"], sha256(header).hexdigest()
    for record in records:
        sealed, line = lines.seal(replace(record, prev=head))
        parts.append(line)
        head = sealed.hash
    data = b"".join(parts)
    _checked(data, "The hand-over file")
    return data.decode(), head


def unpack(file: IO[bytes], name: str, head: str | None = None) -> Handover:
    """Raises UserError. Every record of the result is marked as imported."""
    # An empty variable in a script must not pass for a check.
    head = "" if head is None else checked_head(head.strip() or "none", "`export --handover`")
    handover = _checked(file.read(MAX_BYTES + 1), name)
    if not handover.head.startswith(head):
        raise UserError(
            f"{name} has the head {handover.head[:16]}, not {head[:16]}. It was changed on the way,"
            " or comes from another export. Ask the sender for the file and its head again."
        )
    return handover


def take_in(journal: Journal, handover: Handover, now: datetime, *, checked: bool) -> list[str]:
    """Appends the records that the audit file lacks, and returns the runs that got some."""
    ids = [run.id for run in handover.runs]
    with ExitStack() as held:
        for each in ids:
            held.enter_context(journal.holding(each))
        local = {run.id: run for run in stored_runs(journal.path, ids)}
        news = {run.id: _news(run, local.get(run.id)) for run in handover.runs}
        changed = [each for each in ids if news[each]]
        journal.append_all([record for each in changed for record in news[each]])
        for each in changed:
            time = max(now, news[each][-1].time)
            journal.append(each, time, e.Imported(handover.head, checked))
    return changed


def _news(theirs: RunState, ours: RunState | None) -> list[Record]:
    """A run may go to and fro. Only remarks can be added to it in two places at once."""
    if not ours:
        return theirs.records
    known = [_carried(each) for each in ours.records]
    here, there = _work(known), _work(theirs.records)
    common = min(len(here), len(there))
    if here[:common] != there[:common]:
        raise UserError(
            f"Run {ours.id} has gone on both here and in the hand-over file, so the two cannot be"
            " joined. Nothing was imported. Read the file with --dry-run, or import it into another"
            " --audit-file."
        )
    asides = {_identity(each) for each in known if isinstance(each.event, _ASIDES)}
    news, passed = [], 0
    for record in theirs.records:
        is_aside = isinstance(record.event, _ASIDES)
        passed += not is_aside
        if _identity(record) not in asides if is_aside else passed > common:
            news.append(record)
    return news


def _work(records: list[Record]) -> list[bytes]:
    return [_identity(each) for each in records if not isinstance(each.event, _ASIDES)]


def _identity(record: Record) -> bytes:
    return msgspec.json.encode([record.time, record.login, record.event])


def _carried(record: Record) -> Record:
    """Without what only holds on one machine, and must never steer another."""
    event = record.event
    if isinstance(event, e.RunStarted | e.Resumed):
        event = replace(event, cluster=replace(event.cluster, kubeconfig=""))
    elif isinstance(event, e.RunEnded):
        event = replace(event, next="")
    time, login = record.time.astimezone(UTC), without_controls(record.login)[:200]
    return Record(lines.VERSION, record.run, time, login, redact_fields(event), imported=True)


def _checked(raw: bytes, name: str) -> Handover:
    if len(raw) > MAX_BYTES:
        raise _too_large(name, f"{MAX_BYTES >> 20} MiB")
    runs: dict[str, list[Record]] = {}
    head = ""
    for record in _records(raw, name):
        runs.setdefault(record.run, []).append(record)
        head = record.hash
    if len(runs) > MAX_RUNS:
        raise _too_large(name, count(MAX_RUNS, "run"))
    return Handover([_folded(records, name) for records in runs.values()], head)


def _records(raw: bytes, name: str) -> Iterator[Record]:
    try:
        text = decode(raw, name)
    except DocumentError:
        raise UserError(f"{name} is not text. If it is an archive, unpack it first.") from None
    rows = enumerate((each.strip() for each in text.split("\n")), 1)
    filled = ((number, row.encode()) for number, row in rows if not _FENCE.fullmatch(row))
    _, first = next(filled, (1, b""))
    wanted, head, found = _header(first, text, name).records, sha256(first).hexdigest(), 0
    if wanted > MAX_RECORDS:
        raise _too_large(name, f"{MAX_RECORDS} records")
    for number, line in filled:
        if found == wanted:
            raise UserError(f"{name}:{number}: this follows the last record. Remove it.")
        if fault := _fault(line, head):
            raise UserError(f"{name}:{number}: {fault} {_AGAIN}")
        if not (record := lines.decode(line)):
            raise UserError(
                f"{name}:{number}: this release cannot read the record. Upgrade fleetmedic to the"
                " sender's version."
            )
        found, head = found + 1, record.hash
        yield record
    if not found or found < wanted:
        raise UserError(f"{name} is cut off after {found} of {count(wanted, 'record')}. {_AGAIN}")


def _header(line: bytes, text: str, name: str) -> _Header:
    try:
        header = msgspec.json.decode(line, type=_Header)
    except (msgspec.MsgspecError, RecursionError):
        if not line:
            why = f"is empty. {_AGAIN}"
        elif line.startswith(lines.START):
            why = "has no first line of a hand-over file. To read an audit file, use --audit-file."
        elif "fleetmedic-handover" in text:
            why = f"has been reformatted, or has other text before its first line. {_AGAIN}"
        else:
            why = (
                "is not a hand-over file, which `fleetmedic export RUN --handover FILE` writes."
                " If it is an archive, unpack it first."
            )
        raise UserError(f"{name} {why}") from None
    if header.version != lines.VERSION:
        raise UserError(f"{name} is from a newer fleetmedic. Upgrade to the sender's version.")
    return header


def _fault(line: bytes, head: str) -> str:
    if not (stated := lines.stated_hash(line)):
        return "this is not a whole record. The file was cut off, wrapped or reformatted."
    if stated != lines.true_hash(line):
        return "the record was edited, or damaged on the way."
    if lines.stated_prev(line) != head:
        return "a line before this one was edited, removed, added or moved."
    return ""


def _folded(records: list[Record], name: str) -> RunState:
    for kinds, most, noun in ((e.Diagnosed, MAX_TARGETS, "targets"), (_MOVES, MAX_MOVES, "steps")):
        if sum(isinstance(each.event, kinds) for each in records) > most:
            raise _too_large(name, f"{most} {noun} in a run")
    try:
        if not (why := _why_impossible(records)):
            return RunState(map(_carried, records))
    except (LookupError, RecursionError):
        why = "its records do not fit together"
    raise UserError(f"{name} holds a run that fleetmedic cannot have recorded: {why}. {_AGAIN}")


def _why_impossible(records: list[Record]) -> str:
    started, targets, writes = records[0].event, set[str](), 0
    if not isinstance(started, e.RunStarted):
        return "it has no start"
    if not re.fullmatch("[0-9a-f]{8}", records[0].run):
        return "its id is not valid"
    if not re.fullmatch("[a-z0-9][a-z0-9-]{0,62}", started.runbook):
        return "the id of its runbook is not valid"
    if started.scenario or started.mode == "simulated":
        return "it was simulated"
    for number, record in enumerate(records):
        if not (record.time.tzinfo and 2000 <= record.time.year < 3000):
            return "a time is not valid"
        match event := record.event:
            case e.RunStarted() | e.Revised() if not event.steps:
                return "it has no steps"
            case e.RunStarted() if number:
                return "it starts twice"
            case e.Diagnosed():
                targets.add(event.target.key)
            case e.WriteIntended(change=change):
                writes += 1
                if event.write != writes or not 0 <= event.undoes < writes:
                    return "its writes are not numbered in order"
                if not (change.targets and targets.issuperset(change.targets)):
                    return "a write is not for one of its targets"
                if not all(field.path for field in change.fields):
                    return "a write has a field without a name"
            case _ if isinstance(event, _NEVER_CARRIED):
                return "it has records of a drill"
    return ""


def _too_large(name: str, limit: str) -> UserError:
    return UserError(f"{name} is over the limit of {limit}. Hand over fewer runs at a time.")
