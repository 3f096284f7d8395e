"""How a sitting ends: the outcome, why, and what to do next."""

from runbooks.engine.planning import command_on_management
from runbooks.engine.sitting import Sitting
from runbooks.journal import events as e
from runbooks.journal.events import Outcome
from runbooks.journal.state import RunState
from runbooks.wording import count, run_command, sentence, target_names


def ending(sitting: Sitting) -> e.RunEnded:
    state = sitting.state
    outcome = state.outcome()
    if state.here.role == "downstream" and sitting.runbook.about_fleet:
        reason = f"{state.here.context} is a downstream cluster, and only its side was probed."
        return e.RunEnded(outcome, reason, command_on_management(sitting))
    following = ""
    if state.can_go_on:
        following = f"fleetmedic resume {state.id}"
    elif state.handovers:
        following = run_command(state.handovers[0].runbook, state.handovers[0].to)
    return e.RunEnded(outcome, " ".join(filter(None, _reasons(state, outcome))), following)


def _reasons(state: RunState, outcome: Outcome) -> list[str]:
    resolved = [key for key, each in state.targets.items() if each.resolved]
    unchecked = [
        f"Could not check {x.what}: {sentence(x.reason)}" for x in state.events(e.Unchecked)
    ]
    seen = [f"Recovery was seen on {target_names(resolved)}."] if resolved else []
    if outcome is Outcome.RESOLVED:
        owed = dict.fromkeys(write.intent.follow_up for write in state.standing_writes)
        return [*seen, *list(filter(None, owed))[:3], *unchecked[:3]]
    if outcome is Outcome.NOT_PRESENT:
        where = f" on {target_names(state.targets)}" if state.targets else ""
        return [f"The incident was not found{where}.", *_step_reasons(state), *unchecked[:3]]
    reasons = [*seen, *_step_reasons(state), *unchecked[:3]]
    reasons += [f"Go on with {each.runbook}." for each in state.handovers[:1]]
    if outcome is Outcome.COULD_NOT_TELL:
        unseen = (reason for each in state.targets.values() for reason in each.diagnosis.unseen)
        reasons += [f"Not seen: {sentence(reason)}" for reason in list(dict.fromkeys(unseen))[:3]]
    if state.started.mode == "read-only":
        reasons.append("This was a read-only run: nothing was changed.")
    left = len(state.targets) - len(resolved)
    return reasons or [f"Recovery has not been seen on {count(left, 'target')}."]


def _step_reasons(state: RunState) -> list[str]:
    """Why targets stopped, at each step as it last went."""
    latest = {each.step: each for each in state.events(e.StepEnded) if each.step in state.results}
    stops = (x for x in latest.values() if x.ends or x.result not in ("done", "skipped", "shown"))
    return [sentence(each.reason) for each in stops][-2:]
