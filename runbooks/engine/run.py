"""A run as it is being worked: it records events, asks the frontend, and reads the clusters."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from kube.objects import Object, uid_of
from runbooks.core.errors import Unknown
from runbooks.core.model import Target
from runbooks.core.redaction import redact_fields
from runbooks.core.wording import run_command
from runbooks.engine.frontend import Answer, Frontend, Move, Request, Review
from runbooks.engine.session import Options, Session
from runbooks.format.flow import destination, following, next_steps
from runbooks.format.runbook import Runbook
from runbooks.format.steps import END, AddedStep, Step, anchors
from runbooks.journal import events as e
from runbooks.journal.events import Event
from runbooks.journal.state import RunState
from runbooks.probes.detection import as_missing
from runbooks.probes.readings import distinct
from runbooks.probes.scope import Scope
from runbooks.probes.view import View

# Above this many targets, one list of each kind is cheaper than reading each object.
BULK_TARGETS = 20
TARGETS_WITH_READINGS = 5
T = TypeVar("T", bound=Hashable)

# The step is reported by the last of these that any target met.
_GRAVITY: tuple[e.StepResult, ...] = (
    "skipped",
    "done",
    "shown",
    "waiting",
    "declined",
    "failed",
    "refused",
)


class Navigate(Exception):
    """The engineer wants to go back, look again, skip, decline or stop."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class TargetGone(Unknown):
    """The object that was diagnosed will not come back, so waiting for it is of no use."""


class Run:
    def __init__(
        self, session: Session, frontend: Frontend, state: RunState, options: Options
    ) -> None:
        self.session, self.frontend, self.state, self.options = session, frontend, state, options
        self.clock = session.clusters.clock

    @property
    def runbook(self) -> Runbook:
        return self.session.catalog.working(self.state.started.runbook).runbook

    @property
    def studying(self) -> bool:
        """The run began read-only, so it passes over fixes and can never write."""
        return self.state.started.mode == "read-only"

    @property
    def command_on_management(self) -> str:
        """For a run that was started on a downstream cluster."""
        endpoint = self.session.clusters.management.endpoint
        file = ["--kubeconfig", endpoint.kubeconfig] if endpoint.kubeconfig else []
        manager = self.session.clusters.manager[0] or "MANAGEMENT"
        flags = ["--context", manager, "--downstream-context", endpoint.context_to_type, *file]
        return run_command(self.state.started.runbook, flags=flags)

    def emit(self, event: Event) -> None:
        record = self.session.journal.append(self.state.id, self.session.now(), event)
        self.state.apply(record)
        self.frontend.show(record, self.state)

    def ask(self, request: Request) -> Answer:
        """Raises Navigate for any move but ON."""
        # A review is made from a stored preview, which has been redacted.
        answer = self.frontend.decide(
            request if isinstance(request, Review) else redact_fields(request)
        )
        if answer.move is not Move.ON:
            raise Navigate(answer)
        return answer

    def ask_or_decline(self, request: Request) -> Answer | None:
        """None if the engineer declines. Other moves raise Navigate."""
        try:
            return self.ask(request)
        except Navigate as navigate:
            if navigate.answer.move is not Move.DECLINE:
                raise
            self.emit(e.Decided(request.step, "declined", how=navigate.answer.how))
            return None

    def stop_if_interrupted(self) -> None:
        if self.frontend.interrupted():
            raise Navigate(Answer(Move.STOP, how="interrupt"))

    def view(self, targets: int = 1, *, to_write: bool = False) -> View:
        """Never from the server's cache. Before a write, each context is identified again."""
        reader = self.session.clusters.read(bulk=targets > BULK_TARGETS)
        vouched = [(x.cluster.uid, x.context, x.cluster_uid) for x in self.state.vouched]
        return View(self.session.clusters, reader, vouched=vouched, check_identity=to_write)

    def scope(self, key: str, view: View, step: str = "", *, hearsay: bool = False) -> Scope:
        """Raises Unknown if the target cannot be read, or is no longer the one diagnosed.

        With `hearsay` it has the values of a hand-over file too, so no write may be planned in it.

        The runbook's own steps decide as if it had no extension. Only where that would find no
        incident do they see the added cases, and a fix with its guards never does.
        """
        each, catalog = self.state.targets[key], self.session.catalog
        target, asking = each.target, next((x for x in self.runbook.steps if x.id == step), None)
        near = (step, *anchors(asking)) if asking else ()
        may_go = any(x.id in near and x.verify and x.verify.target_goes for x in self.runbook.steps)
        obj = self._current(target, view, may_go) if target.resource else None
        own = None if isinstance(asking, AddedStep) else asking
        if own and (own.fix or not each.diagnosis.by_addition):
            catalog = catalog.plain
        runbook = catalog.working(self.runbook.id).runbook
        told, inputs, remembered = self.state.hearsay, self.state.inputs, each.remembered
        if hearsay:
            inputs = inputs | told.inputs
        else:
            remembered = {k: v for k, v in remembered.items() if (key, k) not in told.remembered}
        scope = Scope(view, runbook, catalog.library, inputs).on(obj)
        latest = max(remembered.values(), key=lambda pair: pair[0], default=None)
        scope.remembered = remembered.get(step, latest)
        return scope

    def with_additions(self, scope: Scope) -> Scope:
        """The same target as triage sees it."""
        return scope.under(self.runbook, self.session.catalog.library)

    def show_readings(self, step: str, scopes: Iterable[Scope]) -> None:
        some = list(scopes)[:TARGETS_WITH_READINGS]
        self.frontend.show_readings(
            step, distinct(each for scope in some for each in scope.everything_read())
        )

    def _current(self, target: Target, view: View, may_go: bool) -> Object:
        obj = view.management.get(target.ref)
        if obj and uid_of(obj) == target.uid:
            return obj
        changes = (write.intent.change for write in self.state.standing_writes)
        deleted = any(each.method == "delete" and each.object == target for each in changes)
        was_missing = not target.uid and any(rule.missing for rule in self.runbook.rules)
        if not (deleted or may_go or was_missing):
            fate = "was deleted and created again" if obj else "no longer exists"
            raise TargetGone(f"{target} {fate}")
        # The verification is about what takes its place.
        group = target.resource.partition(".")[2]
        metadata = {"namespace": target.namespace, "name": target.name}
        named = {"apiVersion": f"{group}/v1".lstrip("/"), "kind": target.kind, "metadata": metadata}
        return obj or as_missing(named)


class StepOutcome:
    """A target that is not moved waits at the step, from where the run can be resumed."""

    def __init__(self, run: Run, step: Step) -> None:
        self._run, self._step = run, step
        self._moves: dict[str, list[str]] = {}
        self._ends: dict[str, e.TargetEnd] = {}
        self._reasons: dict[e.StepResult, str] = {}

    def move(self, keys: Iterable[str], *gotos: str | None, end: e.TargetEnd | None = None) -> None:
        """The step has been done for these targets."""
        self._move(keys, [END] if end else gotos or [None], end, done=not end)

    def pass_over(self, keys: Iterable[str], goto: str | None = None) -> None:
        """It was skipped or refused or has failed, so steps that are added after it do not run."""
        self._move(keys, [goto], None, done=False)

    def _move(
        self,
        keys: Iterable[str],
        gotos: Sequence[str | None],
        end: e.TargetEnd | None,
        *,
        done: bool,
    ) -> None:
        runbook, step = self._run.runbook, self._step
        for key in keys:
            touring = self.touring(key)
            chosen = [following(runbook, step)] if touring else gotos
            ways = [each for goto in chosen for each in destination(runbook, step, goto)]
            self._moves[key] = next_steps(runbook, step, ways, done=done or touring)
            if end and not touring:
                self._ends[key] = end

    def touring(self, key: str) -> bool:
        """A healthy target in a read-only run is shown every step, in order."""
        return self._run.state.targets[key].diagnosis.verdict == "absent"

    def note(self, result: e.StepResult, reason: str = "") -> None:
        self._reasons[result] = self._reasons.get(result) or reason

    def ended(self) -> e.StepEnded:
        result: e.StepResult = next((x for x in _GRAVITY[::-1] if x in self._reasons), "done")
        reason = self._reasons.get(result, "")
        return e.StepEnded(self._step.id, result, self._moves, self._ends, reason)


def grouped(pairs: Iterable[tuple[str, T]]) -> list[tuple[T, list[str]]]:
    """Targets with the same thing to say share one record."""
    groups: dict[T, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(value, []).append(key)
    return list(groups.items())
