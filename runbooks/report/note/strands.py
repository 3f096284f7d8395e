"""Sorts runs by the fault that they worked on, and says where each of its targets stands."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from runbooks.journal import events as e
from runbooks.journal.events import Outcome
from runbooks.journal.state import RunState
from runbooks.report.note.model import OVER, State
from runbooks.report.note.records import found_in, last_work, place, timed

Status = Literal["open", "undone", "unknown", "passed-on", "resolved", "gone", "ruled-out"]
Handover = e.HandedOver | e.NotDelivered


class Standing(NamedTuple):
    """What the latest `run` on a target has to say."""

    status: Status
    run: RunState
    time: datetime


class Strand:
    """The runs of one fault: repeated ones, and those that it was handed over to."""

    def __init__(self, run: RunState) -> None:
        self.runs: list[RunState] = []
        self.found: dict[tuple[str, str], tuple[datetime, e.Diagnosed]] = {}
        # Both are by runbook and target.
        self.standings: dict[tuple[str, str], Standing] = {}
        self.add(run)

    def add(self, run: RunState) -> None:
        self.runs.append(run)
        for key, found in found_in(run).items():
            self.found.setdefault((run.started.runbook, key), found)
        self.standings = {}
        for each in sorted(self.runs, key=last_work):
            self._hear(each)

    @property
    def latest(self) -> RunState:
        return max(reversed(self.runs), key=last_work)

    @property
    def is_procedure(self) -> bool:
        return any(each.verdict == "requested" for _, each in self.found.values())

    @property
    def state(self) -> State:
        statuses = {each.status for each in self.standings.values()}
        if not self.found:
            return "not-found" if all(map(_is_all_clear, self.runs)) else "unknown"
        if statuses & {"open", "unknown"} or any(self.unfollowed()):
            return "open"
        if "undone" in statuses:
            return "undone"
        if any(self.unconfirmed()):
            return "cause-fixed"
        if "resolved" in statuses:
            return "done" if self.is_procedure else "resolved"
        return "recovered" if "gone" in statuses else "not-found"

    @property
    def ended(self) -> datetime | None:
        times = (x.time for x in self.standings.values() if x.status in ("resolved", "gone"))
        return max(times, default=None) if self.state in OVER else None

    def continuations(self, run: RunState) -> list[RunState]:
        handovers: list[Handover] = [*run.events(e.HandedOver), *run.events(e.NotDelivered)]
        later = self.runs[self.runs.index(run) + 1 :]
        return [
            each
            for each in later
            if each.started.parent == run.id or any(_follows(each, x) for x in handovers)
        ]

    def unfollowed(self) -> Iterator[tuple[RunState, Handover]]:
        """The hand-overs whose runbook has not been run, or has found nothing."""
        passed_on = {x.run.id: x.run for x in self.standings.values() if x.status == "passed-on"}
        for run in passed_on.values():
            following = {x.started.runbook for x in self.continuations(run) if found_in(x)}
            yield from ((run, x) for x in _handovers(run) if x.runbook not in following)

    def unconfirmed(self) -> Iterator[tuple[RunState, str]]:
        """The targets that were handed over, and that no run has seen well since."""
        well = {key for (_, key), x in self.standings.items() if x.status in ("resolved", "gone")}
        for (_, key), each in self.standings.items():
            if each.status == "passed-on" and not (key in well or each.run.targets[key].resolved):
                yield each.run, key

    def takes(self, run: RunState) -> bool:
        if any(each.id == run.started.parent for each in self.runs):
            return True
        if place(run) != place(self.runs[0]):
            return False
        ended = self.ended
        if ended and ended <= run.records[0].time and found_in(run):
            # The fault has come back, or the procedure is done a second time.
            return False
        runbook = run.started.runbook
        if any(_follows(run, x) for each in self.runs for x in _handovers(each)):
            return True
        if _is_sweep(run) and not run.targets:
            return any(each.started.runbook == runbook for each in self.runs)
        return any((runbook, key) in self.standings for key in run.targets)

    def _hear(self, run: RunState) -> None:
        runbook, now = run.started.runbook, last_work(run)
        news: dict[str, Status] = {}
        if _is_sweep(run) and not run.events(e.Unchecked) and run.events(e.RunEnded):
            # It has looked at every object, so what it does not list is well.
            news = {key: "gone" for own, key in self.standings if own == runbook}
        passed_on = {key for each in _handovers(run) for key in each.targets}
        news |= {key: _status(run, key, key in passed_on) for key in run.targets}
        times = _recoveries(run)
        for key, status in news.items():
            earlier = self.standings.get((runbook, key))
            was_found = (runbook, key) in self.found
            was_well = earlier and earlier.status in ("resolved", "gone")
            if status in ("gone", "ruled-out") and was_well:
                continue
            if was_found or status == "unknown":
                time = times.get(key, run.records[0].time if status == "gone" else now)
                self.standings[runbook, key] = Standing(status, run, time)


def strands_of(runs: Iterable[RunState]) -> list[Strand]:
    """Takes them oldest first. One that finds nothing may close several faults."""
    strands: list[Strand] = []
    for run in runs:
        own = [each for each in reversed(strands) if each.takes(run)]
        for each in own[:1] if found_in(run) else own:
            each.add(run)
        if not own:
            strands.append(Strand(run))
    return strands


def _status(run: RunState, key: str, is_passed_on: bool) -> Status:
    each = run.targets[key]
    if any(write.outcome == "unknown" for write in each.writes):
        return "open"
    if any(write.undone for write in each.writes):
        return "undone"
    if is_passed_on:
        return "passed-on"
    if each.resolved:
        # Only at its end does a run look once more, and follow the delivery.
        return "resolved" if run.events(e.RunEnded) else "open"
    if not each.absent:
        return "unknown" if each.diagnosis.verdict == "unknown" else "open"
    if run.ended and run.ended.outcome is Outcome.COULD_NOT_TELL:
        return "unknown"
    return "gone" if each.dropped or each.diagnosis.verdict == "absent" else "ruled-out"


def _recoveries(run: RunState) -> dict[str, datetime]:
    """When each target was first seen well, and has stayed so."""
    times: dict[str, datetime] = {}
    for record in run.records:
        match event := record.event:
            case e.Verified(result="seen", resolves=True) | e.Dropped():
                times = dict.fromkeys(event.targets, record.time) | times
            case e.Diagnosed(verdict="absent"):
                times.setdefault(event.target.key, record.time)
            case e.Diagnosed():
                times.pop(event.target.key, None)
            case e.Verified() | e.Reopened() | e.WriteIntended():
                own = event.change if isinstance(event, e.WriteIntended) else event
                for key in own.targets:
                    times.pop(key, None)
    return times


def _handovers(run: RunState) -> list[Handover]:
    """With a new failure at a later stage, for which there may be no runbook."""
    return [*run.handovers, *(x for x in run.undelivered if x.is_new and not x.runbook)]


def _follows(run: RunState, handover: Handover) -> bool:
    named = (key for key in run.targets if key in handover.to or _path(key) in handover.to)
    return run.started.runbook == handover.runbook and (not handover.to or any(named))


def _path(key: str) -> str:
    return key.partition("/")[2]


def _is_sweep(run: RunState) -> bool:
    started = run.started
    is_whole = not (started.asked_for or started.namespace) and started.cluster.role != "downstream"
    return is_whole and not any(
        each.outcome is Outcome.NOT_APPLICABLE for _, each in timed(run, e.RunEnded)
    )


def _is_all_clear(run: RunState) -> bool:
    clear = (Outcome.NOT_PRESENT, Outcome.NOT_APPLICABLE)
    return bool(run.ended and run.ended.outcome in clear)
