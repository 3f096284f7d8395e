"""How a run ends: the outcome, why, and what to do next."""

from itertools import takewhile

from runbooks.core.wording import count, first_few, run_command, sentence
from runbooks.engine.run import Run
from runbooks.journal import events as e
from runbooks.journal.events import Outcome
from runbooks.journal.naming import short_names
from runbooks.journal.state import RunState

MAX_REASONS = 3


def ending(run: Run) -> e.RunEnded:
    state = run.state
    outcome = state.outcome()
    if state.here.role == "downstream" and run.runbook.about_fleet:
        reason = f"{state.here.context} is a downstream cluster, and only its side was probed."
        return e.RunEnded(outcome, reason, run.command_on_management)
    following = ""
    if state.can_go_on:
        following = state.command("resume")
    elif state.handovers:
        # A dump's flags are added where the command is shown.
        flags = [] if state.here.captured_at else state.cluster_flags
        following = run_command(state.handovers[0].runbook, state.handovers[0].to, flags)
    return e.RunEnded(outcome, " ".join(filter(None, _reasons(state, outcome))), following)


def _reasons(state: RunState, outcome: Outcome) -> list[str]:
    resolved = [key for key, each in state.targets.items() if each.resolved]
    dropped = [key for key, each in state.targets.items() if each.dropped]
    failures = (
        f"Could not check {x.what}: {sentence(x.reason)}" for x in state.events(e.Unchecked)
    )
    unchecked = first_few(failures, MAX_REASONS, "check")
    result = "The requested state" if state.is_requested else "Recovery"
    seen = [f"{result} was seen on {short_names(resolved, state)}."] if resolved else []
    if dropped:
        seen.append(f"{short_names(dropped, state)} recovered without a fix from this run.")
    seen += first_few((each.reason for each in state.undelivered), MAX_REASONS, "stage")
    if outcome is Outcome.RESOLVED:
        todo = (write.intent.follow_up for write in state.standing_writes)
        return [*seen, *first_few(filter(None, todo), MAX_REASONS, "follow-up"), *unchecked]
    if outcome is Outcome.NOT_PRESENT:
        where = f" on {short_names(state.targets, state)}" if state.targets else ""
        found = seen or [f"The incident was not found{where}."]
        return [*found, *_step_reasons(state), *unchecked]
    reasons = [*seen, *_step_reasons(state), *_relapses(state), *unchecked]
    reasons += [f"Continue with {each.runbook}." for each in state.handovers[:1]]
    if outcome is Outcome.COULD_NOT_TELL:
        unseen = (reason for each in state.targets.values() for reason in each.diagnosis.unseen)
        reasons += first_few(
            (f"Could not check: {sentence(x)}" for x in unseen), MAX_REASONS, "check"
        )
    if state.started.mode == "read-only":
        reasons.append("This was a read-only run: nothing was changed.")
    left = len(state.targets) - len(resolved) - len(dropped)
    if reasons == seen and left:
        reasons.append(f"{result} has not been seen on {count(left, 'target')}.")
    return reasons


def _relapses(state: RunState) -> list[str]:
    """What the run's last check found."""
    last = takewhile(lambda x: isinstance(x.event, e.Reopened | e.Verified), state.records[::-1])
    reopened = (each.event for each in last if isinstance(each.event, e.Reopened))
    texts = (f"{short_names(x.targets, state)} is not resolved. {x.reason}" for x in reopened)
    return first_few(texts, MAX_REASONS, "target")


def _step_reasons(state: RunState) -> list[str]:
    """Why targets stopped, at each step as it last went."""
    latest = {each.step: each for each in state.events(e.StepEnded) if each.step in state.results}
    stops = (x for x in latest.values() if x.ends or x.result not in ("done", "skipped", "shown"))
    return [sentence(each.reason) for each in stops][-2:]
