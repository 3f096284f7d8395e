"""Finds runs in an audit file. Lines are searched as bytes, so years of them open at once."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from stat import S_ISREG

from runbooks.core.errors import UserError
from runbooks.journal import events as e
from runbooks.journal import lines
from runbooks.journal.file import Bookmark
from runbooks.journal.state import RunState

LAST = "last"


@dataclass
class RunSummary:
    """`outcome` is None for a run that is still going, or was interrupted."""

    id: str
    time: datetime
    started: e.RunStarted
    outcome: e.Outcome | None = None
    writes: set[int] = field(default_factory=set)
    score: e.DrillScored | None = None

    @property
    def state(self) -> str:
        return self.outcome.words if self.outcome else "unfinished"


def list_runs(path: Path) -> list[RunSummary]:
    """Oldest first. `writes` are those that were applied or may have been."""
    runs: dict[str, RunSummary] = {}
    kinds = b"run-started|run-ended|resumed|write-intended|write-ended|drill-scored"
    found = _lines(contents(path), b'"event":{"type":"(?:%s)"' % kinds)
    for record in filter(None, map(lines.decode, found)):
        if isinstance(record.event, e.RunStarted):
            runs[record.run] = RunSummary(record.run, record.time, record.event)
        elif run := runs.get(record.run):
            _summarise(run, record.event)
    return list(runs.values())


def load_run(path: Path, name: str) -> RunState:
    """`name` is an id, a unique prefix or `last`."""
    data = contents(path)
    run = _resolve(data, name.strip(), path)
    found = _lines(data, b'"run":"%s","time"' % re.escape(run.encode()))
    # A torn line is no record, and was never acted on.
    records = [lines.decode(line) for line in found if lines.stated_hash(line)]
    unreadable = UserError(
        f"Run {run} in {path} cannot be read. It is damaged, or from a newer fleetmedic."
        " Run `fleetmedic audit verify`."
    )
    own = [record for record in records if record and record.run == run]
    if None in records or not own or not isinstance(own[0].event, e.RunStarted):
        raise unreadable
    try:
        return RunState(own)
    except LookupError:
        raise unreadable from None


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


def _resolve(data: bytes, name: str, path: Path) -> str:
    starts = filter(lines.stated_hash, _lines(data, b'"event":{"type":"run-started"'))
    named = (re.search(rb'"run":"(\w+)"', line) for line in starts)
    ids = [found[1].decode() for found in named if found]
    matching = ids[-1:] if name == LAST else sorted({i for i in ids if name and i.startswith(name)})
    if len(matching) == 1:
        return matching[0]
    if matching:
        raise UserError(
            f"Several runs start with `{name}`: {', '.join(matching[:8])}. Give more of the id."
        )
    if not ids:
        raise UserError(
            f"{path} contains no runs yet. Start one with `fleetmedic run ID`."
            " For a demo's run, `export` and `audit` need --simulated."
        )
    raise UserError(f"There is no run `{name[:40]}` in {path}. See `fleetmedic audit list`.")


def _lines(data: bytes, pattern: bytes) -> list[bytes]:
    found, end = [], -1
    for position in [each.start() for each in re.finditer(pattern, data)]:
        if position > end:
            end = data.find(b"\n", position)
            if end < 0:
                end = len(data)
            found.append(data[data.rfind(b"\n", 0, position) + 1 : end])
    return found
