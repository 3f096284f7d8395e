"""What was written, what was not, and what can be undone."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from runbooks.core.clock import format_age, format_time
from runbooks.core.model import Change
from runbooks.journal import events as e
from runbooks.journal.progress import WriteState
from runbooks.journal.state import RunState
from runbooks.report.narration import CHECK_WORDS, MAX_FIELDS, diff_lines
from runbooks.report.note.model import Proposal, Write
from runbooks.report.note.records import names

Said = Iterator[tuple[str, list[str]]]

_CHECKS = {"not-seen": "not verified", "cancelled": "wait cancelled"}


def writes(runs: Sequence[RunState]) -> list[Write]:
    """In the order in which they were sent."""
    pairs = sorted(((run, x) for run in runs for x in run.writes.values()), key=lambda x: x[1].time)
    numbers = {(run.id, x.intent.write): number for number, (run, x) in enumerate(pairs, 1)}
    surroundings = {run.id: _surroundings(run) for run in runs}
    found = []
    for run, write in pairs:
        intent, change, end = write.intent, write.intent.change, write.end
        approvals, checks = surroundings[run.id]
        check = checks.get(intent.write)
        stages = check.stages if check and write.outcome == "applied" else []
        found.append(
            Write(
                number=numbers[run.id, intent.write],
                run=run.id,
                step=intent.step,
                undoes=numbers.get((run.id, intent.undoes)),
                object=str(change.object),
                uid=change.object.uid,
                context=change.context,
                server=change.server,
                outcome=write.outcome,
                is_undone=write.undone,
                is_imported=write.imported,
                confirmed_by=approvals.get(intent.write, ""),
                time=format_time(write.time),
                user=intent.user,
                answer=end.answer if end else "None was recorded: the run was interrupted.",
                is_looked_up=bool(end and end.looked_up),
                audit_id=end.audit_id if end else "",
                check=_check_words(write, check),
                check_stages=[f"{each.see}: {CHECK_WORDS[each.seen]}" for each in stages],
                diff=_diff(change),
                command=change.command,
            )
        )
    return found


def not_applied(run: RunState) -> Said:
    """A write that was sent again after a conflict is judged by its last try."""
    tries = {
        (x.intent.step, x.intent.undoes, x.intent.change.object): x for x in run.writes.values()
    }
    for (step, undoes, obj), write in tries.items():
        if write.outcome != "applied":
            answer = write.end.answer if write.end else "The run was interrupted."
            what = f"The undo of `{step}`" if undoes else f"`{step}`"
            yield f"{what}: {e.write_words(write.outcome)}. {answer}", [obj.short]
    declined = {each.step for each in run.events(e.Decided) if each.decision == "declined"}
    for preview, change in _unsent(run):
        fate = "declined" if preview.step in declined else "shown, not sent"
        yield f"`{preview.step}` was {fate}.", names(run, change.targets)
    for record in run.records:
        if isinstance(event := record.event, e.Refused | e.NothingToChange):
            what = "was refused" if isinstance(event, e.Refused) else "changed nothing"
            if any(x.id == event.step and x.kind == "fix" for x in run.steps):
                when = f"`{event.step}` {what} at {format_time(record.time)}"
                yield f"{when}. {event.reason}", names(run, event.targets)


def proposals(run: RunState) -> Iterator[Proposal]:
    for preview, change in _unsent(run):
        final = change.no_undo and f"It cannot be undone. {change.no_undo}"
        risks = filter(None, [f"Risk: {preview.risk}.", preview.disrupts, *preview.warnings, final])
        yield Proposal(preview.step, str(change.object), [*risks], _diff(change), change.command)


def undoing(run: RunState) -> Said:
    for write in run.writes.values():
        change = write.intent.change
        fate = f"cannot be undone. {change.no_undo}" if change.no_undo else "can be undone."
        if write.stands or write.undone:
            fate = "was undone." if write.undone else fate
            yield f"`{write.intent.step}` {fate}", [change.object.short]


def _unsent(run: RunState) -> list[tuple[e.Previewed, Change]]:
    sent = {(each.intent.step, each.intent.change.object) for each in run.writes.values()}
    shown = {
        (preview.step, change.object): (preview, change)
        for preview in run.events(e.Previewed)
        for change in preview.changes
        if not preview.undo
    }
    return [pair for key, pair in shown.items() if key not in sent]


def _surroundings(run: RunState) -> tuple[dict[int, str], dict[int, e.Verified]]:
    """For each write, who approved it, and its last verification before the target's next fix."""
    approval, is_requested = "", run.is_requested
    approvals: dict[int, str] = {}
    checks: dict[int, e.Verified] = {}
    latest: dict[str, list[e.WriteIntended]] = {}
    for record in run.records:
        match event := record.event:
            case e.Decided(decision="approved"):
                approval = f"{record.login} at {format_time(record.time)} ({event.how})"
            case e.WriteIntended():
                approvals[event.write] = approval
                for key in event.change.targets:
                    same = (x for x in latest.get(key, ()) if _fix_of(x) == _fix_of(event))
                    latest[key] = [*same, event]
            case e.Verified():
                # A procedure is no recovery.
                check = structs.replace(event, resolves=False) if is_requested else event
                for key in event.targets:
                    checks |= {each.write: check for each in latest.get(key, ())}
    return approvals, checks


def _fix_of(intent: e.WriteIntended) -> tuple[str, bool]:
    return intent.step, bool(intent.undoes)


def _diff(change: Change) -> list[str]:
    return [line.text for line in diff_lines(change, MAX_FIELDS)]


def _check_words(write: WriteState, check: e.Verified | None) -> str:
    if not check or write.outcome not in ("applied", "unknown"):
        return "not checked"
    words = _CHECKS.get(check.result) or ("recovered" if check.resolves else "verified")
    return f"{words} after {format_age(check.seconds)}"
