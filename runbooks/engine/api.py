"""The ways into the engine. Each returns when the engineer is done, with the runs' states."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from runbooks import __version__
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import UserError
from runbooks.core.model import ClusterInfo, Mode
from runbooks.core.wording import run_command
from runbooks.engine.diagnosis import diagnose
from runbooks.engine.ending import ending
from runbooks.engine.frontend import Acknowledge, Follow, Frontend, Move
from runbooks.engine.inputs import checked_inputs
from runbooks.engine.lost_writes import is_same_cluster, settle
from runbooks.engine.overruling import acknowledge
from runbooks.engine.recheck import doubt_all_clear, drop_recovered, reopen_dropped
from runbooks.engine.run import BULK_TARGETS, Navigate, Run
from runbooks.engine.session import Options, Session
from runbooks.engine.undo import take_back
from runbooks.engine.verify import confirm_recovery
from runbooks.engine.walk import walk
from runbooks.format.runbook import Runbook
from runbooks.journal import events as e
from runbooks.journal.history import load_run
from runbooks.journal.state import RunState
from runbooks.probes.clusters import locate
from runbooks.probes.scope import Setting
from runbooks.probes.view import View

RUNBOOK_CHANGED = "runbook-changed"
_NO_OPTIONS = Options()


def start(
    bench: Session,
    front: Frontend,
    runbook_id: str,
    targets: Sequence[str] = (),
    options: Options = _NO_OPTIONS,
    earlier: Sequence[RunState] = (),
) -> list[RunState]:
    """This run, then any that it handed over to. Bad input raises UserError and records nothing."""
    entry = bench.catalog[runbook_id]
    runbook, site = entry.runbook, bench.site
    inputs = checked_inputs(runbook, options.inputs)
    reads = CachedReader(site.management, bulk=not 0 < len(targets) <= BULK_TARGETS)
    here = locate(site, reads)
    setting = Setting(View(site, reads), runbook.probes, bench.catalog.shared.probes)
    diagnosis = diagnose(runbook, setting, here, targets, study=bench.mode == "read-only")
    started = e.RunStarted(
        runbook=runbook.id,
        title=runbook.title,
        digest=entry.digest,
        mode=bench.mode,
        cluster=here,
        fleetmedic=__version__,
        steps=_outline(runbook),
        summary=runbook.summary,
        cure=runbook.cure,
        sources=runbook.sources,
        downstream=[reader.endpoint.context for reader in site.downstream],
        asked_for=list(targets),
        namespace=site.workspace,
        parent=earlier[-1].id if earlier else "",
        scenario=bench.scenario,
    )
    run = secrets.token_hex(4)
    with bench.journal.holding(run):
        state = RunState([bench.journal.append(run, bench.now(), started)])
        front.show(state.records[0], state)
        sitting = Run(bench, front, state, options)
        for event in (*diagnosis.events(), *(e.Answered(*each) for each in inputs.items())):
            sitting.emit(event)
        sitting.exhibit("", (found.scope for _, found in diagnosis.found))
        if diagnosis.not_applicable:
            sitting.emit(e.RunEnded(e.Outcome.NOT_APPLICABLE, diagnosis.not_applicable))
        else:
            _work(sitting)
    return _follow(sitting, earlier)


def resume(
    bench: Session, front: Frontend, run: str, options: Options = _NO_OPTIONS
) -> list[RunState]:
    """A run with nothing left to do is returned as it ended, and nothing is recorded."""
    run = load_run(bench.journal.path, run).id
    with bench.journal.holding(run):
        state = load_run(bench.journal.path, run)
        if not state.can_resume:
            return [state]
        if not state.events(e.StepStarted) and not state.events(e.RunEnded):
            # Some of its findings may be missing, and would pass for healthy.
            again = run_command(state.started.runbook, state.started.asked_for, state.cluster_flags)
            raise UserError(f"Run {run} was cut off before its first step. Start anew: {again}")
        entry = bench.catalog[state.started.runbook]
        inputs = checked_inputs(entry.runbook, options.inputs)
        resumed = e.Resumed("undo" if state.undoing else "resume", *_where(bench, state))
        sitting = _sit_again(bench, front, state, options, resumed)
        for name, value in inputs.items():
            sitting.emit(e.Answered(name, value))
        if state.undoing:
            sitting.emit(take_back(sitting))
        elif entry.digest == state.digest or _accepts_change(sitting, entry.digest):
            reopen_dropped(sitting)
            drop_recovered(sitting)
            _work(sitting)
        else:
            reason = f"The runbook has changed. To go on with it: --acknowledge {RUNBOOK_CHANGED}"
            sitting.emit(e.RunEnded(e.Outcome.STOPPED, reason, state.command("resume")))
    return _follow(sitting, ())


def undo(
    bench: Session, front: Frontend, run: str, options: Options = _NO_OPTIONS
) -> list[RunState]:
    """Works from the audit file alone, so the runbook may have changed or gone."""
    run = load_run(bench.journal.path, run).id
    with bench.journal.holding(run):
        state = load_run(bench.journal.path, run)
        if not (state.standing_writes or state.writes_to_look_up):
            raise UserError(f"Run {run} has no write to undo. See `fleetmedic audit show {run}`.")
        sitting = _sit_again(bench, front, state, options, e.Resumed("undo", *_where(bench, state)))
        sitting.emit(take_back(sitting))
    return [state]


def add_remark(bench: Session, run: str, text: str) -> e.Record:
    """May be called from any thread, also while the run waits for an answer."""
    return bench.journal.append(run, bench.now(), e.Remarked(text.strip()))


def _work(sitting: Run) -> None:
    walk(sitting)
    confirm_recovery(sitting)
    reopen_dropped(sitting)
    doubt_all_clear(sitting)
    sitting.emit(ending(sitting))


def _where(bench: Session, state: RunState) -> tuple[Mode, ClusterInfo]:
    """Raises UserError if this is not the cluster on which the run began."""
    then = state.started.cluster
    if state.started.scenario != bench.scenario:
        raise UserError(
            f"Run {state.id} belongs to another simulation or cluster. Start a new run."
        )
    here = locate(bench.site)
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
    return "read-only" if state.started.mode == "read-only" else bench.mode, here


def _sit_again(
    bench: Session, front: Frontend, state: RunState, options: Options, resumed: e.Resumed
) -> Run:
    if resumed.mode == "read-only":
        bench = replace(bench, writers={})
    sitting = Run(bench, front, state, options)
    sitting.emit(resumed)
    for write in state.writes_to_look_up:
        settle(sitting, write)
    return sitting


def _accepts_change(sitting: Run, digest: str) -> bool:
    risk = (
        f"The runbook {sitting.runbook.id} has changed since this run began. The steps already"
        " done may not be those that the new one relies on. A new run is safer."
    )
    try:
        accepted = acknowledge(sitting, Acknowledge("", RUNBOOK_CHANGED, risk), {})
    except Navigate:
        return False
    if accepted:
        sitting.emit(e.Revised(digest, _outline(sitting.runbook)))
    return accepted


def _follow(sitting: Run, earlier: Sequence[RunState]) -> list[RunState]:
    """Starts the first linked run that the engineer wants. No runbook is entered twice."""
    states, catalog = [*earlier, sitting.state], sitting.bench.catalog
    for handover in sitting.state.handovers:
        visited = any(state.started.runbook == handover.runbook for state in states)
        if visited or handover.runbook not in catalog or sitting.front.interrupted():
            continue
        title = catalog.working(handover.runbook).runbook.title
        if sitting.front.decide(Follow(handover.step, handover.runbook, title)).move is Move.ON:
            options = Options(wait=sitting.options.wait)
            return start(
                sitting.bench, sitting.front, handover.runbook, handover.to, options, states
            )
    return states


def _outline(runbook: Runbook) -> list[e.StepOutline]:
    return [e.StepOutline(step.id, step.heading, step.kind) for step in runbook.steps]
