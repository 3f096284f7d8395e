"""What is still to do, most urgent first."""

from collections.abc import Iterator, Sequence

from kube import shell
from runbooks.actions.fields import overlap
from runbooks.core.wording import listing, run_command, sentence
from runbooks.journal import events as e
from runbooks.journal.progress import WriteState
from runbooks.journal.state import RunState
from runbooks.report.note.model import Task
from runbooks.report.note.records import names, place
from runbooks.report.note.strands import Strand

MAX_NAMED = 3
# A shorter value, such as a branch's name, may be in a sentence by chance.
_DISTINCT_LENGTH = 12


def tasks(runs: Sequence[RunState], strands: Sequence[Strand]) -> list[Task]:
    found = [
        *(task for run in runs for task in _lookups(run)),
        *(task for strand in strands for task in _open_work(strand)),
        *_left_behind(runs),
        *_undelivered(runs),
    ]
    # After a demo, a command would reach for a real cluster.
    is_simulated = any(run.simulated for run in runs)
    return list(dict.fromkeys(Task(x.text) if is_simulated else x for x in found))


def _lookups(run: RunState) -> Iterator[Task]:
    if any(write.outcome == "unknown" for write in run.writes.values()):
        text = "A write's outcome is unknown. Look it up before anything else."
        yield Task(text, run.command("resume"))


def _open_work(strand: Strand) -> Iterator[Task]:
    keys: dict[tuple[str, bool], list[str]] = {}
    for (_, key), each in strand.standings.items():
        if each.status in ("open", "unknown", "undone"):
            keys.setdefault((each.run.id, each.status == "undone"), []).append(key)
    runs = {each.id: each for each in strand.runs}
    for (run, is_undone), same in keys.items():
        if not (is_undone and strand.is_procedure):
            yield _next(runs[run], same, is_undone)
    if not keys and strand.state == "unknown":
        yield _next(strand.latest, [], False)
    for state, handover in strand.unfollowed():
        yield _handed_over(strand, state, handover)
    if strand.state == "cause-fixed":
        waiting = list(strand.unconfirmed())
        state, same = waiting[0][0], [key for own, key in waiting if own is waiting[0][0]]
        text = f"Check that the fix has also reached {listing(names(state, same), MAX_NAMED)}."
        yield Task(text, run_command(state.started.runbook, flags=state.cluster_flags))


def _next(run: RunState, keys: list[str], is_undone: bool) -> Task:
    what = listing(names(run, keys), MAX_NAMED) or run.started.runbook
    triage = shell.join(["fleetmedic", "triage", *run.cluster_flags])
    again = run_command(run.started.runbook, keys if run.is_requested else (), run.cluster_flags)
    if is_undone:
        return Task(f"Check {what}. Without the fix, the incident may be back.", triage)
    if run.ended and run.ended.outcome is e.Outcome.COULD_NOT_TELL:
        text = f"Get access to what could not be checked on {what}, and run the runbook again."
        return Task(text, run.ended.next or again)
    if run.started.mode == "read-only":
        return Task(f"Work on {what} on the live cluster, with permission to write.", again)
    if run.ended and not run.can_go_on:
        return Task(f"The runbook has no step left for {what}. See what is wrong now.", triage)
    due = [x.title for x in run.steps if any(x.id in run.targets[key].cursor for key in keys)]
    step = f' at the step "{due[0]}"' if due else ""
    return Task(f"Continue with {what}{step}.", run.command("resume"))


def _handed_over(strand: Strand, run: RunState, handover: e.HandedOver | e.NotDelivered) -> Task:
    what = listing(names(run, handover.targets), MAX_NAMED)
    why = f"{handover.reason} " if isinstance(handover, e.NotDelivered) else ""
    tried = any(x.started.runbook == handover.runbook for x in strand.continuations(run))
    if tried or not handover.runbook:
        triage = shell.join(["fleetmedic", "triage", *run.cluster_flags])
        return Task(f"{why}No runbook has found the cause for {what}. Look further.", triage)
    command = run_command(shell.operand(handover.runbook), handover.to, run.cluster_flags)
    return Task(f"{why}Continue with the runbook `{handover.runbook}` for {what}.", command)


def _undelivered(runs: Sequence[RunState]) -> Iterator[Task]:
    """A later procedure on the same targets, such as a resume, says anew what is held."""
    for index, run in enumerate(runs):
        later = (x for x in runs[index + 1 :] if x.is_requested and place(x) == place(run))
        redone = {key for x in later for key, each in x.targets.items() if each.resolved}
        for each in run.undelivered:
            if not (each.is_new or (each.stage == "released" and redone >= set(each.targets))):
                yield Task(each.reason)


def _left_behind(runs: Sequence[RunState]) -> Iterator[Task]:
    """Such as a pause or a pin, unless a later write has ended it."""
    by_object: dict[tuple[str, str], list[WriteState]] = {}
    for write in sorted((x for run in runs for x in run.writes.values()), key=lambda x: x.time):
        obj = write.intent.change.object
        by_object.setdefault((obj.uid, obj.key), []).append(write)
    for writes in by_object.values():
        for index, write in enumerate(writes):
            later = (x for x in writes[index + 1 :] if x.outcome == "applied" and not x.undone)
            is_owed = write.stands and write.intent.follow_up.strip()
            if is_owed and not any(_ends(each, write) for each in later):
                yield Task(sentence(write.intent.follow_up.strip()))


def _ends(later: WriteState, write: WriteState) -> bool:
    """It changes the same field, or removes a value that the follow-up is about."""
    for field in later.intent.change.fields:
        is_same = any(overlap(field, each) for each in write.intent.change.fields)
        if is_same and not later.intent.undoes:
            return True
        gone = field.before if isinstance(field.before, str) else ""
        if not is_same and len(gone) >= _DISTINCT_LENGTH and gone in write.intent.follow_up:
            return True
    return False
