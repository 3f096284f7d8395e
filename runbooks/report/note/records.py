"""Small questions to a run's records, which the parts of a note share."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from runbooks.core.clock import parse_time
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report.note.model import Capture, Statement

T = TypeVar("T")

WORKED_ON = ("confirmed", "likely", "requested")


def timed(run: RunState, kind: type[T]) -> Iterator[tuple[datetime, T]]:
    return ((each.time, each.event) for each in run.records if isinstance(each.event, kind))


def last_work(run: RunState) -> datetime:
    """A remark or an import tells nothing new about a cluster."""
    asides = (e.Remarked, e.Imported)
    return next(x.time for x in reversed(run.records) if not isinstance(x.event, asides))


def dump_at(run: RunState, time: datetime) -> Capture | None:
    """The dump that the run was reading then. It can have been resumed on the cluster since."""
    resumed = [each.cluster for since, each in timed(run, e.Resumed) if since <= time]
    here = resumed[-1] if resumed else run.started.cluster
    return Capture(here.captured_at, here.captured_at_is_guess) if here.captured_at else None


def seen_at(run: RunState, time: datetime) -> datetime:
    """The moment that a record of this time tells about."""
    return parse_time(dump.time) if (dump := dump_at(run, time)) else time


def found_in(run: RunState) -> dict[str, tuple[datetime, e.Diagnosed]]:
    """By target, the first diagnosis that found the incident. A later one may find it gone."""
    found: dict[str, tuple[datetime, e.Diagnosed]] = {}
    for time, each in timed(run, e.Diagnosed):
        if each.verdict in WORKED_ON:
            found.setdefault(each.target.key, (time, each))
    return found


def place(run: RunState) -> tuple[str, str]:
    """Runs tell of the same objects only on one cluster, or in one dump or scenario."""
    here = run.started.cluster
    return here.uid or here.server, here.captured_at or run.started.scenario


def names(run: RunState, keys: Iterable[str]) -> list[str]:
    known = run.targets
    return [known[x].target.short if x in known else x.partition("/")[2] for x in keys]


def statements(said: Iterable[tuple[str, list[str]]]) -> list[Statement]:
    """Each text once, with all of its targets."""
    groups: dict[str, dict[str, None]] = {}
    for text, targets in said:
        groups.setdefault(text, {}).update(dict.fromkeys(targets))
    return [Statement(text, list(targets)) for text, targets in groups.items()]
