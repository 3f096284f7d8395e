"""The state of a run: a fold over its records, and nothing else."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from kube import shell
from runbooks.journal import events as e
from runbooks.journal.events import Outcome, Record
from runbooks.journal.hearsay import Hearsay
from runbooks.journal.progress import TargetState, WriteState

T = TypeVar("T")

# A target is not resolved while one of these may still be needed.
_WORK = ("fix", "manual", "verify")


class RunState:
    def __init__(self, records: Iterable[Record]) -> None:
        first, *rest = records
        assert isinstance(first.event, e.RunStarted)
        self.id = first.run
        self.started = first.event
        self.records = [first]
        self.mode = self.started.mode
        self.here = self.started.cluster
        self.digest = self.started.digest
        self.steps = self.started.steps
        self.title = self.started.title
        # The management and the downstream contexts to go on with. A file chooses none.
        own = (self.here.context, self.started.downstream)
        self.contexts: tuple[str, list[str]] = ("", []) if first.imported else own
        self.hearsay = Hearsay(bool(first.imported))
        self.targets: dict[str, TargetState] = {}
        self.results: dict[str, e.StepResult] = {}
        self.current: str | None = None
        self.inputs: dict[str, str] = {}
        self.acknowledged: set[str] = set()
        self.vouched: list[e.Vouched] = []
        self.writes: dict[int, WriteState] = {}
        self.handovers: list[e.HandedOver | e.NotDelivered] = []
        self.undelivered: list[e.NotDelivered] = []
        self.ended: e.RunEnded | None = None
        # Each step begun, with where the targets stood then, so that the engineer can go back.
        self.trail: list[tuple[str, dict[str, frozenset[str]]]] = []
        for record in rest:
            self.apply(record)

    def apply(self, record: Record) -> None:
        self.records.append(record)
        if not self.hearsay.admits(record):
            return
        match event := record.event:
            case e.Resumed():
                self._resume(event)
                if not (record.imported or self.contexts[0]):
                    self.contexts = event.cluster.context, event.downstream
            case e.Revised():
                self._revise(event)
            case e.Diagnosed():
                self._diagnose(event)
            case e.Dropped():
                for each in self._named(event.targets):
                    each.cursor, each.dropped_at = frozenset(), self._earliest(each.cursor)
            case e.Reopened():
                for each in self._named(event.targets):
                    each.cursor, each.waiting = frozenset([event.step]), False
                    each.verified_by = each.dropped_at = ""
                self.results[event.step] = "failed"
            case e.StepStarted(step=step):
                self.current = step
                self.results.pop(step, None)
                if not self.trail or self.trail[-1][0] != step:
                    self.trail.append((step, {k: t.cursor for k, t in self.targets.items()}))
            case e.StepEnded():
                self._end_step(event)
            case e.WentBack(step=step):
                self._go_back(step)
            case e.Answered():
                self.inputs[event.input] = event.value
            case e.Decided():
                self._decide(event)
            case e.Probed(seen="unknown") if self._kind(event.step) in _WORK:
                # The step may be needed, and is passed over.
                self._doubt(self._named(event.targets))
            case e.Vouched():
                self.vouched.append(event)
            case e.Remembered():
                self.targets[event.target].remembered[event.step] = (record.time, event.values)
            case e.WriteIntended():
                self.writes[event.write] = WriteState(
                    event, record.time, imported=bool(record.imported)
                )
                for each in self._named(event.change.targets):
                    each.verified_by = ""
                    each.writes.append(self.writes[event.write])
            case e.WriteEnded():
                self._end_write(event)
            case e.Verified():
                self._verify(event)
            case e.HandedOver():
                self.handovers.append(event)
                self._doubt(self._named(event.targets))
            case e.NotDelivered():
                self.undelivered.append(event)
                self.handovers += [event] if event.is_new and event.runbook else []
            case e.RunEnded():
                self.ended, self.current = event, None
        if record.imported and self.hearsay.is_latest:
            self.trail = []

    @property
    def read_only(self) -> bool:
        return self.mode == "read-only"

    @property
    def is_requested(self) -> bool:
        """It is the run of a procedure, so there is no incident to recover from."""
        return any(each.diagnosis.verdict == "requested" for each in self.targets.values())

    @property
    def simulated(self) -> bool:
        return bool(self.started.scenario)

    @property
    def file_flag(self) -> str:
        """What a command needs at its end in order to find this run's file."""
        return " --simulated" if self.simulated else ""

    @property
    def cluster_flags(self) -> list[str]:
        """What a new command needs in order to reach the cluster that this run was on."""
        if self.simulated:
            return []
        is_foreign = self.here.captured_at or self.hearsay.is_latest
        context = "CONTEXT" if is_foreign else self.here.context
        return ["--context", context, *self._kubeconfig_flag]

    @property
    def _kubeconfig_flag(self) -> list[str]:
        return ["--kubeconfig", self.here.kubeconfig] if self.here.kubeconfig else []

    def command(self, verb: Literal["resume", "undo"]) -> str:
        """Both find the run's contexts by themselves, but not its kubeconfig."""
        return shell.join(["fleetmedic", verb, self.id, *self._kubeconfig_flag])

    @property
    def standing_writes(self) -> list[WriteState]:
        return [write for write in self.writes.values() if write.stands]

    @property
    def writes_to_look_up(self) -> list[WriteState]:
        """A later write to the object shuts a delayed one out, and would be mistaken for it."""
        latest = {w.intent.change.object: w for w in self.writes.values()}
        return [
            w
            for w in self.writes.values()
            if w.outcome == "unknown"
            or (w.end and w.end.may_land and latest[w.intent.change.object] is w)
        ]

    @property
    def can_undo(self) -> bool:
        return any(not write.intent.change.no_undo for write in self.standing_writes)

    @property
    def can_resume(self) -> bool:
        unsettled = any(write.outcome == "unknown" for write in self.writes.values())
        unchecked = self.hearsay.is_latest and bool(self.targets) and not self.undoing
        return not self.ended or unsettled or self.can_go_on or unchecked

    @property
    def can_go_on(self) -> bool:
        """Once writes have been taken back, the steps after them must not follow."""
        return not self.undoing and any(each.cursor for each in self.targets.values())

    @property
    def undoing(self) -> bool:
        if not self.ended and [x.purpose for x in self.events(e.Resumed)[-1:]] == ["undo"]:
            return True
        return any(
            w.intent.undoes and w.outcome in ("applied", "unknown") for w in self.writes.values()
        )

    @property
    def last_ending(self) -> Record:
        return next(each for each in reversed(self.records) if isinstance(each.event, e.RunEnded))

    def events(self, kind: type[T]) -> list[T]:
        return [record.event for record in self.records if isinstance(record.event, kind)]

    def own_events(self, kind: type[T]) -> list[T]:
        return [x.event for x in self.records if isinstance(x.event, kind) and not x.imported]

    def steps_written(self, key: str) -> set[str]:
        """The fixes that have changed something for this target, or may have."""
        writes = self.targets[key].writes
        return {write.intent.step for write in writes if write.stands}

    def next_step(self) -> tuple[str, list[str]] | None:
        """The earliest step that some target is ready for, and those targets."""
        for step in self.steps:
            ready = [k for k, t in self.targets.items() if step.id in t.cursor and not t.waiting]
            if ready:
                return step.id, ready
        return None

    def outcome(self) -> Outcome:
        """What can honestly be said now."""
        targets = self.targets.values()
        open_ = [each for each in targets if not each.resolved and not each.absent]
        unchecked = bool(self.events(e.Unchecked))
        if any(each.is_new for each in self.undelivered):
            return Outcome.APPLIED
        if not open_:
            if any(each.resolved for each in targets):
                # A target that was asked for by name, and never read, may still be broken.
                missed = unchecked and self.started.asked_for
                return Outcome.COULD_NOT_TELL if missed else Outcome.RESOLVED
            if not self.standing_writes:
                return Outcome.COULD_NOT_TELL if unchecked else Outcome.NOT_PRESENT
        if any(write.outcome == "applied" for write in self.standing_writes):
            return Outcome.APPLIED
        if self.standing_writes:
            return Outcome.UNRESOLVED
        if self.handovers:
            return Outcome.HANDED_OVER
        if all(t.diagnosis.verdict == "unknown" or t.end == "could-not-tell" for t in open_):
            return Outcome.COULD_NOT_TELL
        results = {self.results.get(step) for each in open_ for step in each.cursor}
        if "refused" in results:
            return Outcome.REFUSED
        return Outcome.STOPPED if results - {"failed"} else Outcome.UNRESOLVED

    def _named(self, keys: Iterable[str]) -> list[TargetState]:
        return [self.targets[key] for key in keys if key in self.targets]

    def _kind(self, step: str) -> str:
        """An extension's step is no part of the repair, whatever it does."""
        kinds = ("added" if x.before or x.after else x.kind for x in self.steps if x.id == step)
        return next(kinds, "")

    def _earliest(self, steps: frozenset[str]) -> str:
        """Never a step that is added after another, as that leads nowhere."""
        ids = (each.id for each in self.steps if each.id in steps and not each.after)
        return next(ids, self.steps[0].id)

    def _doubt(self, targets: Iterable[TargetState]) -> None:
        for each in targets:
            each.verified_by = ""

    def _decide(self, event: e.Decided) -> None:
        at_step = [each for each in self.targets.values() if event.step in each.cursor]
        if event.decision == "acknowledged":
            self.acknowledged.add(event.detail)
            for key in event.risks.keys() & self.targets.keys():
                self.targets[key].accepted.add((event.detail, event.risks[key]))
        elif event.decision == "skipped" and self._kind(event.step) in _WORK:
            self._doubt(at_step)
        elif event.decision == "did":
            for each in at_step:
                each.done_by_hand |= event.step in each.remembered

    def _verify(self, event: e.Verified) -> None:
        if self._kind(event.step) == "added":
            return
        passed = event.result == "seen"
        for each in self._named(event.targets):
            if event.resolves or not passed:
                each.verified_by = event.step if passed else ""
            if (passed or each.done_by_hand) and self._kind(event.step) == "manual":
                each.done_by_hand = each.repair_begun = True
            if event.gave_up:
                each.given_up.add(event.step)

    def _resume(self, event: e.Resumed) -> None:
        self.ended, self.mode, self.here, self.handovers = None, event.mode, event.cluster, []
        self.undelivered = []
        for each in self.targets.values():
            each.waiting = False

    def _revise(self, event: e.Revised) -> None:
        old = {step.id for step in self.steps}
        self.digest, self.steps, self.trail = event.digest, event.steps, []
        self.title = event.title or self.title
        known = {step.id for step in self.steps}
        for each in self.targets.values():
            if each.cursor - known:
                each.cursor = frozenset([self.steps[0].id])
            each.cursor = frozenset(self._new_entrance(step, old) for step in each.cursor)
            if each.dropped:
                earliest = self._earliest(frozenset([each.dropped_at]))
                each.dropped_at = self._new_entrance(earliest, old)

    def _new_entrance(self, step: str, old: set[str]) -> str:
        """A step that has been added before this one since the run began is not passed by."""
        anchor = next(each.before or each.id for each in self.steps if each.id == step)
        new = (x.id for x in self.steps if x.id == step or (x.before == anchor and x.id not in old))
        return next(new)

    def _diagnose(self, event: e.Diagnosed) -> None:
        # Someone who only reads may walk the steps on a healthy target, to learn them.
        walks = event.verdict != "absent" or self.read_only
        cursor = frozenset([self.steps[0].id] if walks and self.steps else [])
        key, new = event.target.key, TargetState(event, cursor)
        if earlier := self.targets.get(key):
            # It starts again after an import. A fix that it has had is only verified.
            written, new.writes, self.results = self.steps_written(key), earlier.writes, {}
            new.remembered = {k: v for k, v in earlier.remembered.items() if k in written}
        self.targets[key] = new

    def _end_step(self, event: e.StepEnded) -> None:
        self.results[event.step] = event.result
        for key, each in self.targets.items():
            if event.step not in each.cursor:
                continue
            each.waiting = key not in event.moves
            if not each.waiting:
                each.cursor = (each.cursor - {event.step}) | frozenset(event.moves[key])
                each.end = event.ends.get(key)

    def _go_back(self, step: str) -> None:
        while self.trail:
            left, cursors = self.trail.pop()
            self.results.pop(left, None)
            self.handovers = [each for each in self.handovers if each.step != left]
            for key, cursor in cursors.items():
                each = self.targets[key]
                if left in cursor and not each.dropped:
                    each.cursor, each.waiting, each.end = cursor, False, None
            if left == step:
                return

    def _end_write(self, event: e.WriteEnded) -> None:
        write = self.writes[event.write]
        write.end = event
        if write.intent.undoes and event.outcome == "applied":
            self.writes[write.intent.undoes].undone = True


def exit_code(states: list[RunState]) -> int:
    """That of the run that was asked for, whatever became of those it handed over to."""
    return states[0].ended.outcome.exit_code if states and states[0].ended else 1
