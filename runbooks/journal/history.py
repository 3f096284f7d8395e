"""Finds runs in an audit file. Lines are searched as bytes, so years of them open at once."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from stat import S_ISREG

from runbooks.core.clock import format_time
from runbooks.core.errors import UserError
from runbooks.journal import events as e
from runbooks.journal import lines
from runbooks.journal.file import Bookmark
from runbooks.journal.state import RunState

LAST = "last"
MAX_IN_A_NOTE = 300


@dataclass
class RunSummary:
    """`outcome` is None for a run that is still going, or was interrupted."""

    id: str
    time: datetime
    started: e.RunStarted
    outcome: e.Outcome | None = None
    writes: set[int] = field(default_factory=set)
    score: e.DrillScored | None = None
    imported: bool = False

    @property
    def name(self) -> str:
        started = self.started
        return f"drill {self.drill}".strip() if started.is_drill else started.runbook

    @property
    def drill(self) -> str:
        """A drill's scenario. Its record does not name that before the score."""
        named = self.started.scenario if self.started.scenario != self.started.runbook else ""
        return self.score.scenario if self.score else named

    @property
    def state(self) -> str:
        if self.started.is_drill and self.score:
            return f"scored {self.score.points} of {self.score.out_of}"
        return self.outcome.words if self.outcome else "unfinished"


def list_runs(path: Path) -> list[RunSummary]:
    """Oldest first. `writes` are those that were applied or may have been."""
    runs: dict[str, RunSummary] = {}
    kinds = b"run-started|run-ended|resumed|write-intended|write-ended|drill-scored"
    found = _lines(contents(path), b'"event":{"type":"(?:%s)"' % kinds)
    for record in filter(None, map(lines.decode, found)):
        if isinstance(record.event, e.RunStarted):
            runs[record.run] = RunSummary(record.run, record.time, record.event)
        if run := runs.get(record.run):
            _summarise(run, record.event)
            run.imported |= bool(record.imported)
    return list(runs.values())


def load_run(path: Path, name: str) -> RunState:
    """`name` is an id, a unique prefix or `last`."""
    data = contents(path)
    return _fold(data, [_resolve(_starts(data), name.strip(), path)], path)[0]


def stored_runs(path: Path, ids: Collection[str]) -> list[RunState]:
    """Those of these runs that the file has."""
    data = contents(path)
    return _fold(data, [run for run in _starts(data) if run in ids], path)


def load_incident(
    path: Path, names: Iterable[str] = (), since: datetime | None = None
) -> list[RunState]:
    """The named runs, those that were worked on since then, and all that are linked to them."""
    data = contents(path)
    parents = _starts(data)
    ids = [_resolve(parents, name.strip(), path) for name in names]
    if since:
        ids += [run for run in _worked_on(data, since) if run in parents]
    linked = defaultdict(list)
    for run, parent in parents.items():
        if parent in parents:
            linked[run].append(parent)
            linked[parent].append(run)
    ids = list(dict.fromkeys(ids))
    for run in ids:
        if len(ids) > MAX_IN_A_NOTE:
            raise UserError(
                f"These are {len(ids)} runs, and a note has at most {MAX_IN_A_NOTE}."
                " Give a later --since, or name the runs."
            )
        ids += [each for each in dict.fromkeys(linked[run]) if each not in ids]
    return _fold(data, ids, path)


def in_order(runs: Iterable[RunState]) -> list[RunState]:
    """Oldest first. Whatever the clocks said, a run comes after the one that handed over to it."""
    waiting, ordered = sorted(runs, key=lambda each: each.records[0].time), []
    while waiting:
        ids = {each.id for each in waiting}
        ordered.append(next((x for x in waiting if x.started.parent not in ids), waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


def contents(path: Path) -> bytes:
    """The file's bytes. A file that does not exist yet is empty.

    They are copied, since the system kills a process whose mapped file is cut.
    """
    try:
        if not S_ISREG(path.stat().st_mode):  # Opening a pipe would wait forever.
            raise ValueError
        with path.open("rb") as file:
            end = Bookmark.at_end(file.fileno())
            if why := lines.why_foreign(file.peek(16)[:16]):
                raise UserError(f"{path} {why}")
            data = file.read(end.size)
            if len(data) < end.size or not end.is_in(file.fileno()):
                raise UserError(
                    f"The audit file {path} was truncated while it was read. If it was rotated,"
                    " name the earlier file with --audit-file."
                )
            return data
    except FileNotFoundError:
        return b""
    except (OSError, ValueError, MemoryError) as error:
        other = "it is too large" if isinstance(error, MemoryError) else "it is not a plain file"
        cause = getattr(error, "strerror", None) or other
        raise UserError(f"The audit file {path} cannot be read: {cause}. Check the path.") from None


def _summarise(run: RunSummary, event: e.Event) -> None:
    match event:
        case e.RunEnded():
            run.outcome = event.outcome
        case e.Resumed():
            run.outcome = None
        case e.WriteIntended():
            run.writes.add(event.write)
        case e.WriteEnded() if event.outcome in ("applied", "unknown"):
            run.writes.add(event.write)
        case e.WriteEnded():
            run.writes.discard(event.write)
        case e.DrillScored():
            run.score = event


def _fold(data: bytes, ids: Sequence[str], path: Path) -> list[RunState]:
    runs: dict[str, list[e.Record]] = {run: [] for run in ids}
    for line in _lines(data, b'"run":"(?:%s)","time"' % "|".join(ids).encode()) if ids else ():
        # A torn line is no record, and was never acted on.
        if not lines.stated_hash(line):
            continue
        if not (record := lines.decode(line)):
            raise _unreadable(next(run for run in ids if f'"{run}"'.encode() in line), path)
        runs.get(record.run, []).append(record)
    states = []
    for run, records in runs.items():
        if not (records and isinstance(records[0].event, e.RunStarted)):
            raise _unreadable(run, path)
        try:
            states.append(RunState(records))
        except LookupError:
            raise _unreadable(run, path) from None
    return states


def _unreadable(run: str, path: Path) -> UserError:
    return UserError(
        f"Run {run} in {path} cannot be read. It is damaged, or from a newer fleetmedic."
        " Run `fleetmedic audit verify`."
    )


def _starts(data: bytes) -> dict[str, str]:
    """Each run's id, oldest first, with that of the run which handed over to it."""
    parents: dict[str, str] = {}
    for line in filter(lines.stated_hash, _lines(data, b'"event":{"type":"run-started"')):
        if run := re.search(rb'"run":"(\w+)"', line):
            parent = re.search(rb'"parent":"(\w+)"', line)
            parents.setdefault(run[1].decode(), parent[1].decode() if parent else "")
    return parents


def _worked_on(data: bytes, since: datetime) -> list[str]:
    """A remark on last week's run does not make it part of tonight's incident."""
    start = format_time(since).removesuffix("Z").encode()
    kinds = rb"run-started|resumed|step-started|write-ended|verified|run-ended"
    pattern = rb'"run":"(\w+)","time":"([^"]+)","login":"[^"]*","event":{"type":"(?:%s)"' % kinds
    return [found[1].decode() for found in re.finditer(pattern, data) if found[2] >= start]


def _resolve(runs: Iterable[str], name: str, path: Path) -> str:
    ids = list(runs)
    matching = ids[-1:] if name == LAST else sorted({i for i in ids if name and i.startswith(name)})
    if len(matching) == 1:
        return matching[0]
    if matching:
        raise UserError(
            f"Several runs start with `{name}`: {', '.join(matching[:8])}. Give more of the id."
        )
    demo = " For a demo's run, add --simulated to `export`, `remark`, `learn` or `audit`."
    if not ids:
        raise UserError(
            f"{path} contains no runs yet. Start one with `fleetmedic run ID`."
            f"{demo} For a colleague's, use `fleetmedic import FILE`."
        )
    raise UserError(f"There is no run `{name[:40]}` in {path}. See `fleetmedic audit list`.{demo}")


def _lines(data: bytes, pattern: bytes) -> list[bytes]:
    found, end = [], -1
    for position in [each.start() for each in re.finditer(pattern, data)]:
        if position > end:
            end = data.find(b"\n", position)
            if end < 0:
                end = len(data)
            found.append(data[data.rfind(b"\n", 0, position) + 1 : end])
    return found
