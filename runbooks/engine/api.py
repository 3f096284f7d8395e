"""The ways into the engine. Each returns when the engineer is done, with the runs' states."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from kube.objects import Object
from runbooks import __version__
from runbooks.core.errors import Unknown, UserError
from runbooks.core.model import RunRequest
from runbooks.core.wording import run_command
from runbooks.engine.diagnosis import diagnose
from runbooks.engine.ending import ending
from runbooks.engine.frontend import Acknowledge, Follow, Frontend, Move
from runbooks.engine.lost_writes import is_same_cluster, settle
from runbooks.engine.onward import follow_deliveries
from runbooks.engine.overrides import acknowledge
from runbooks.engine.questions import checked_inputs
from runbooks.engine.recheck import doubt_all_clear, drop_recovered, reopen_dropped
from runbooks.engine.run import BULK_TARGETS, Navigate, Run
from runbooks.engine.session import Options, Session
from runbooks.engine.steps import run_steps
from runbooks.engine.survey import deployed, deployed_at_end, reach_of
from runbooks.engine.takeover import check_claims, look_again
from runbooks.engine.undo import take_back
from runbooks.engine.verify import confirm_recovery
from runbooks.format.runbook import Runbook
from runbooks.format.steps import anchors
from runbooks.journal import events as e
from runbooks.journal.history import load_run
from runbooks.journal.remarks import remark_from
from runbooks.journal.state import RunState
from runbooks.probes.clusters import identify_user, locate
from runbooks.probes.rancher_proxy import reach
from runbooks.probes.scope import Scope
from runbooks.probes.view import View

RUNBOOK_CHANGED = "runbook-changed"
_NO_OPTIONS = Options()


def start(
    session: Session,
    frontend: Frontend,
    runbook_id: str,
    targets: Sequence[str] = (),
    options: Options = _NO_OPTIONS,
    earlier: Sequence[RunState] = (),
) -> list[RunState]:
    """This run, then any that it handed over to. Bad input raises UserError and records nothing."""
    entry = session.catalog[runbook_id]
    runbook, clusters = entry.runbook, session.clusters
    inputs = checked_inputs(runbook, options.inputs)
    user = identify_user(clusters)
    reader = clusters.read(bulk=not 0 < len(targets) <= BULK_TARGETS)
    here = locate(clusters, reader, user)
    base = Scope(View(clusters, reader), runbook, session.catalog.library)
    diagnosis = diagnose(runbook, base, here, targets, study=session.mode == "read-only")
    started = e.RunStarted(
        runbook=runbook.id,
        title=runbook.title,
        digest=entry.digest,
        mode=session.mode,
        cluster=here,
        fleetmedic=__version__,
        steps=_outline(runbook),
        summary=runbook.summary,
        cure=runbook.cure,
        sources=runbook.sources,
        downstream=[reader.endpoint.context for reader in clusters.downstream],
        asked_for=list(targets),
        namespace=clusters.workspace,
        parent=earlier[-1].id if earlier else "",
        scenario=session.scenario,
        contacts=runbook.contacts,
        extensions=[str(each.path) for each in entry.additions],
        left_out=list(entry.left_out),
        reach=reach_of(diagnosis.found, base.view),
        deployed=deployed(base.view, (each.scope.obj for each in diagnosis.found)),
    )
    run_id = secrets.token_hex(4)
    with session.journal.holding(run_id):
        state = RunState([session.journal.append(run_id, session.now(), started)])
        frontend.show(state.records[0], state)
        run = Run(session, frontend, state, options)
        answers = (e.Answered(*each) for each in inputs.items())
        for event in (*diagnosis.events(session.catalog), *answers):
            run.emit(event)
        run.show_readings("", (found.scope for found in diagnosis.found))
        if diagnosis.not_applicable:
            run.emit(e.RunEnded(e.Outcome.NOT_APPLICABLE, diagnosis.not_applicable))
        else:
            _work(run)
    return _follow(run, earlier)


def resume(
    session: Session, frontend: Frontend, run_id: str, options: Options = _NO_OPTIONS
) -> list[RunState]:
    """A run with nothing left to do is returned as it ended, and nothing is recorded."""
    run_id = load_run(session.journal.path, run_id).id
    with session.journal.holding(run_id):
        state = load_run(session.journal.path, run_id)
        if not state.can_resume:
            return [state]
        if not state.events(e.StepStarted) and not state.events(e.RunEnded):
            # Some of its findings may be missing, and would pass for healthy.
            again = run_command(state.started.runbook, state.started.asked_for, state.cluster_flags)
            raise UserError(f"Run {run_id} was cut off before its first step. Start anew: {again}")
        entry = session.catalog[state.started.runbook]
        inputs = checked_inputs(entry.runbook, options.inputs)
        if state.hearsay.is_there:
            check_claims(state, entry.runbook)
        resumed = _resumed(session, state, "undo" if state.undoing else "resume")
        run = _reopen(session, frontend, state, options, resumed)
        for name, value in inputs.items():
            run.emit(e.Answered(name, value))
        if state.undoing:
            run.emit(take_back(run))
        elif _has_runbook(run, entry.digest) or _accepts_change(run, entry.digest):
            look_again(run)
            reopen_dropped(run)
            drop_recovered(run)
            _work(run)
        else:
            reason = f"The runbook has changed. To go on with it: --acknowledge {RUNBOOK_CHANGED}"
            run.emit(e.RunEnded(e.Outcome.STOPPED, reason, state.command("resume")))
    return _follow(run, ())


def undo(
    session: Session, frontend: Frontend, run_id: str, options: Options = _NO_OPTIONS
) -> list[RunState]:
    """Works from the audit file alone, so the runbook may have changed or gone."""
    run_id = load_run(session.journal.path, run_id).id
    with session.journal.holding(run_id):
        state = load_run(session.journal.path, run_id)
        if not (state.standing_writes or state.writes_to_look_up):
            raise UserError(
                f"Run {run_id} has no write to undo. See `fleetmedic audit show {run_id}`."
            )
        run = _reopen(session, frontend, state, options, _resumed(session, state, "undo"))
        run.emit(take_back(run))
    return [state]


def carry_out(session: Session, frontend: Frontend, request: RunRequest) -> list[RunState]:
    options = Options(dict(request.inputs), request.wait)
    if request.verb == "run":
        return start(session, frontend, request.name, request.targets, options)
    return (resume if request.verb == "resume" else undo)(session, frontend, request.name, options)


def add_remark(session: Session, run_id: str, text: str) -> e.Record:
    """May be called from any thread, also while the run waits for an answer."""
    return session.journal.append(run_id, session.now(), remark_from(text))


def _work(run: Run) -> None:
    run_steps(run)
    confirm_recovery(run)
    follow_deliveries(run)
    reopen_dropped(run)
    doubt_all_clear(run)
    run.emit(replace(ending(run), deployed=deployed_at_end(run)))


def _resumed(session: Session, state: RunState, purpose: Literal["resume", "undo"]) -> e.Resumed:
    """Raises UserError if this is not the cluster on which the run began."""
    then = state.started.cluster
    if state.started.scenario != session.scenario:
        raise UserError(
            f"Run {state.id} belongs to another simulation or cluster. Start a new run."
        )
    here = locate(session.clusters)
    if here.captured_at and not then.captured_at:
        # It may be older than the run, and would pass for a recovery or a write taken back.
        raise UserError(
            f"Run {state.id} was made on {then.context}, and a dump cannot show how things stand"
            " there now. Leave out --from."
        )
    if not is_same_cluster((then.uid, then.server), (here.uid, here.server)):
        raise UserError(
            f"Run {state.id} was made on {then.context} ({then.server}), and context {here.context}"
            f" ({here.server}) is another cluster. Name the right one with --context."
        )
    # It passed over fixes, so its later steps would come out of order.
    mode = "read-only" if state.started.mode == "read-only" else session.mode
    downstream = [reader.endpoint.context for reader in session.clusters.downstream]
    return e.Resumed(purpose, mode, here, downstream)


def _reopen(
    session: Session, frontend: Frontend, state: RunState, options: Options, resumed: e.Resumed
) -> Run:
    if resumed.mode == "read-only":
        session = session.without_writers()
    run = Run(session, frontend, state, options)
    run.emit(resumed)
    view = run.view(len(state.targets))
    reach(view, _targets_now(state, view))
    for write in state.writes_to_look_up:
        settle(run, write)
    return run


def _targets_now(state: RunState, view: View) -> Iterator[Object | None]:
    """Those that were read through Rancher before come first."""
    for each in sorted(state.targets.values(), key=lambda x: not x.diagnosis.read_through):
        with suppress(Unknown):
            yield view.management.get(each.target.ref) if each.target.resource else None


def _has_runbook(run: Run, digest: str) -> bool:
    """Whether the run's runbook is the present one. That of a hand-over file is replaced by it."""
    state, present = run.state, e.Revised(digest, _outline(run.runbook), run.runbook.title)
    if any(map(state.hearsay.covers, state.targets)) and present != e.Revised(
        state.digest, state.steps, state.title
    ):
        run.emit(present)
    return digest == state.digest


def _accepts_change(run: Run, digest: str) -> bool:
    risk = (
        f"The runbook {run.runbook.id} has changed since this run began. The steps already"
        " done may not be those that the new one relies on. A new run is safer."
    )
    try:
        accepted = acknowledge(run, Acknowledge("", RUNBOOK_CHANGED, risk), {})
    except Navigate:
        return False
    if accepted:
        run.emit(e.Revised(digest, _outline(run.runbook)))
    return accepted


def _follow(run: Run, earlier: Sequence[RunState]) -> list[RunState]:
    """Starts the first linked run that the engineer wants. No runbook is entered twice."""
    states, catalog = [*earlier, run.state], run.session.catalog
    for handover in run.state.handovers:
        visited = any(state.started.runbook == handover.runbook for state in states)
        if visited or handover.runbook not in catalog or run.frontend.interrupted():
            continue
        title = catalog.working(handover.runbook).runbook.title
        if run.frontend.decide(Follow(handover.step, handover.runbook, title)).move is Move.ON:
            options = Options(wait=run.options.wait)
            return start(run.session, run.frontend, handover.runbook, handover.to, options, states)
    return states


def _outline(runbook: Runbook) -> list[e.StepOutline]:
    return [
        e.StepOutline(step.id, step.heading, step.kind, *anchors(step)) for step in runbook.steps
    ]
