"""What was written, what was not, how to undo it, and what is still to do."""

from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from runbooks.core.clock import format_age, format_time
from runbooks.core.model import Change
from runbooks.core.wording import count, first_few, sentence
from runbooks.journal import events as e
from runbooks.journal.state import RunState, WriteState
from runbooks.report import markdown as md
from runbooks.report.narration import CHECK_WORDS, MAX_FIELDS, diff_lines
from runbooks.report.note.parts import MAX_ITEMS, audit_command, by_target, names, section

MAX_IN_FULL = 3
MAX_ROWS = 25

_CHECKS = {"not-seen": "not verified", "cancelled": "wait cancelled"}


def writes(state: RunState) -> list[str]:
    """The first of each step in full, then a row each with the failures first, then counts."""
    approvals, checks = _surroundings(state)
    parts, brief = [], []
    in_full = Counter[tuple[str, bool]]()
    for number, write in state.writes.items():
        group = _fix_of(write.intent)
        in_full[group] += 1
        if in_full[group] <= MAX_IN_FULL:
            parts += _in_full(write, approvals.get(number, ""), checks.get(number))
        else:
            brief.append((write, _check_words(write, checks.get(number))))
    if brief:
        parts += [f"### {count(brief, 'more write')}", *_in_brief(brief)]
        parts.append(f"{audit_command(state, f'show {state.id} -o json')} has each in full.")
    return section("Writes", *parts)


def not_applied(state: RunState) -> list[str]:
    sent = {(w.intent.step, w.intent.change.object) for w in state.writes.values()}
    unsent = {
        (preview.step, change.object): (preview, change)
        for preview in state.events(e.Previewed)
        for change in preview.changes
        if (preview.step, change.object) not in sent and not preview.undo
    }
    declined = {each.step for each in state.events(e.Decided) if each.decision == "declined"}
    statements = [
        (f"{md.code(step)} was {'declined' if step in declined else 'shown, not sent'}.", x.targets)
        for (step, _), (_, x) in unsent.items()
    ]
    parts = [md.bullets(by_target([*_failures(state), *statements, *_refusals(state)]))]
    for preview, change in list(unsent.values())[:MAX_IN_FULL]:
        risks = [f"Risk: {preview.risk}.", preview.disrupts, *preview.warnings]
        if change.no_undo:
            risks.append(f"It cannot be undone. {change.no_undo}")
        what = f"{md.code(preview.step)} would change {md.code(change.object)}."
        parts += [f"{what} {md.text(' '.join(risks))}", *_change(change)]
    return section("Fixes not applied", *parts)


def undoing(state: RunState) -> list[str]:
    statements = [
        (f"{md.code(write.intent.step)} {_undo_words(write)}", [write.intent.change.object.key])
        for write in state.writes.values()
        if write.stands or write.undone
    ]
    how = (
        f"{md.code(state.command('undo'))} undoes the writes that can be undone, unless someone has"
        " changed those fields since. The audit file contains their earlier values."
    )
    possible = state.can_undo and not state.simulated
    return section("Undo", md.bullets(by_target(statements)), how if possible else "")


def follow_ups(state: RunState) -> list[str]:
    texts = (md.text(write.intent.follow_up) for write in state.standing_writes)
    todo = first_few(filter(None, texts), MAX_ITEMS, "item")
    todo += [
        f"Continue with the runbook {md.code(runbook)}."
        for runbook in dict.fromkeys(each.runbook for each in state.handovers)
    ]
    seen = any(not each.absent for each in state.targets.values())
    if state.started.cure and seen:
        todo.append(f"The permanent fix: {md.text(state.started.cure)}")
    return section("Follow-ups", md.bullets(todo))


def _surroundings(state: RunState) -> tuple[dict[int, str], dict[int, e.Verified]]:
    """For each write, who approved it, and its last verification before the target's next fix."""
    approval = ""
    approvals: dict[int, str] = {}
    checks: dict[int, e.Verified] = {}
    latest: dict[str, list[e.WriteIntended]] = {}
    for record in state.records:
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
                check = structs.replace(event, resolves=False) if state.is_requested else event
                for key in event.targets:
                    checks |= {each.write: check for each in latest.get(key, ())}
    return approvals, checks


def _fix_of(intent: e.WriteIntended) -> tuple[str, bool]:
    return intent.step, bool(intent.undoes)


def _in_full(write: WriteState, approval: str, check: e.Verified | None) -> list[str]:
    intent, change, end = write.intent, write.intent.change, write.end
    what = f"Undo of write {intent.undoes}" if intent.undoes else md.code(intent.step)
    answer = end.answer if end else "None was recorded: the run was interrupted."
    stages = "; ".join(f"{x.see}: {CHECK_WORDS[x.seen]}" for x in (check.stages if check else ()))
    rechecked = sentence(_check_words(write, check))
    if write.outcome == "applied":
        rechecked += f" {sentence(stages)}"
    user = f" as {md.code(intent.user)}" if intent.user else ""
    undone = ", undone" if write.undone else ""
    facts = {
        "Object": f"{md.code(change.object)}, uid {md.code(change.object.uid or 'unknown')}",
        "Cluster": f"{md.code(change.context)} ({md.code(change.server)})",
        "Confirmed by": md.text(approval),
        "Sent": format_time(write.time) + user,
        "Looked up" if end and end.looked_up else "Answer": md.text(answer),
        "Audit-Id": md.code(end.audit_id) if end and end.audit_id else "none",
        "Re-check": md.text(rechecked),
    }
    return [
        f"### {intent.write}. {what}: {e.write_words(write.outcome)}{undone}",
        md.bullets(f"{label}: {text}" for label, text in facts.items() if text),
        *_change(change),
    ]


def _in_brief(brief: list[tuple[WriteState, str]]) -> list[str]:
    brief = sorted(brief, key=lambda x: (x[0].outcome == "applied", x[1].startswith("recovered")))
    rows = [
        (
            str(write.intent.write),
            md.code(write.intent.change.object),
            md.code(write.intent.change.object.uid),
            e.write_words(write.outcome),
            md.code(write.end.audit_id) if write.end and write.end.audit_id else "none",
            check,
        )
        for write, check in brief[:MAX_ROWS]
    ]
    rest: dict[str, list[str]] = {}
    for write, check in brief[MAX_ROWS:]:
        words = f"{e.write_words(write.outcome)}, {check.partition(' after')[0]}"
        rest.setdefault(words, []).append(write.intent.change.object.key)
    return [
        md.table(("No.", "Object", "uid", "Outcome", "Audit-Id", "Re-check"), rows),
        md.bullets(f"{len(keys)} more {words}: {names(keys)}" for words, keys in rest.items()),
    ]


def _change(change: Change) -> list[str]:
    diff = "\n".join(line.text for line in diff_lines(change, MAX_FIELDS))
    return [md.block(diff, "diff"), md.block(change.command, "sh")]


def _check_words(write: WriteState, check: e.Verified | None) -> str:
    if not check or write.outcome not in ("applied", "unknown"):
        return "not checked"
    words = _CHECKS.get(check.result) or ("recovered" if check.resolves else "verified")
    return f"{words} after {format_age(check.seconds)}"


def _undo_words(write: WriteState) -> str:
    if write.undone:
        return "was undone."
    reason = write.intent.change.no_undo
    return f"cannot be undone. {md.text(reason)}" if reason else "can be undone."


def _failures(state: RunState) -> Iterator[tuple[str, list[str]]]:
    """A write that was sent again after a conflict is judged by its last try."""
    last = {
        (w.intent.step, w.intent.undoes, w.intent.change.object): w for w in state.writes.values()
    }
    for (step, undoes, obj), write in last.items():
        if write.outcome != "applied":
            answer = write.end.answer if write.end else "The run was interrupted."
            what = f"The undo of {md.code(step)}" if undoes else md.code(step)
            yield f"{what}: {e.write_words(write.outcome)}. {md.text(answer)}", [obj.key]


def _refusals(state: RunState) -> Iterator[tuple[str, list[str]]]:
    for record in state.records:
        match event := record.event:
            case e.Refused() | e.NothingToChange():
                what = "was refused" if isinstance(event, e.Refused) else "changed nothing"
                when = f"{md.code(event.step)} {what} at {format_time(record.time)}"
                yield f"{when}. {md.prose(event.reason)}", event.targets
