"""A run's records as plain lines, for headless runs, `audit show` and the run screen."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import UNSET

from runbooks.actions.fields import path_text, value_text
from runbooks.core.alike import merged
from runbooks.core.clock import format_age, format_time, skew_warning
from runbooks.core.model import Change, ClusterInfo, Contact
from runbooks.core.wording import count, listing, sentence, target_names, with_cause
from runbooks.journal import events as e
from runbooks.journal.naming import short_names
from runbooks.journal.state import RunState

Tone = Literal[
    "heading", "result", "text", "quiet", "good", "warning", "bad", "command", "added", "removed"
]

MAX_FIELDS = 12
MAX_NAMES = 20
# How many of a kind are told one by one, and how many targets are named in passing.
MAX_ALIKE = 8
MAX_NAMED = 3

BY_ADDITION = (
    "Only a case that an extension adds finds this. The steps were written for the runbook's own"
    " causes, so check that each one suits."
)
CHECK_WORDS = {"present": "passed", "absent": "failed", "unknown": "could not check"}
_VERDICTS: dict[str, tuple[Tone, str]] = {
    "confirmed": ("bad", "Confirmed"),
    "likely": ("warning", "Likely"),
    "absent": ("good", "Not present"),
    "unknown": ("warning", "Could not tell"),
    "requested": ("text", "Requested"),
}


class Line(NamedTuple):
    """`text` may hold several lines. It is redacted, and must never be parsed as markup."""

    tone: Tone
    text: str


BLANK = Line("text", "")


def narrate(record: e.Record, state: RunState) -> Iterator[Line]:
    """`state` is that of the run, at this record or any later one."""

    def about(targets: list[str]) -> str:
        some = len(targets) < len(state.targets)
        return f"{short_names(targets, state, MAX_NAMED)}: " if some else ""

    match event := record.event:
        case e.RunStarted():
            yield Line("heading", f"{event.runbook}: {event.title}")
            yield Line("quiet", f"Run {record.run}, {format_time(record.time)}, {mode_text(state)}")
            yield from _whereabouts(event.cluster)
            yield from team_lines(event)
        case e.Resumed():
            what = "Undo" if event.purpose == "undo" else "Resumed"
            yield Line("heading", f"{what}: run {record.run}, {format_time(record.time)}")
            yield from _whereabouts(event.cluster)
        case e.Imported():
            yield Line("heading", f"Imported: run {record.run}, {format_time(record.time)}")
            yield Line(
                "warning", f"What stands above is from a hand-over file. {import_words(event)}"
            )
        case e.Diagnosed():
            yield from _diagnosis(event, state)
        case e.Dropped():
            recovered = short_names(event.targets, state, MAX_NAMES)
            yield Line("good", f"Recovered since the diagnosis, so no fix is sent: {recovered}.")
        case e.Reopened():
            yield Line("warning", f"{about(event.targets)}Not resolved. {event.reason}")
        case e.Unchecked():
            yield Line("warning", f"Could not check {event.what}: {sentence(event.reason)}")
        case e.StepStarted():
            title = next((each.title for each in state.steps if each.id == event.step), "")
            yield Line("heading", f"{title} [{event.step}]".strip())
        case e.Said():
            # Where a step only explains, that is all it has to say.
            alone = any(x.id == event.step and x.kind == "explain" for x in state.steps)
            yield Line("text" if alone else "quiet", event.text)
        case e.Probed(seen="unknown"):
            reason = f"Could not check: {sentence(event.reason)}"
            yield Line("warning", f"{about(event.targets)}{event.text} {reason}")
        case e.Probed():
            yield Line("result", about(event.targets) + event.text)
        case e.Instructed():
            yield Line("text", f"Do this yourself. {about(event.targets)}{event.text}")
            yield from (Line("command", each) for each in (event.snippet, *event.commands) if each)
        case e.Refused():
            yield Line("bad", f"Refused. {about(event.targets)}{event.reason}")
        case e.NothingToChange():
            yield Line("result", about(event.targets) + event.reason)
        case e.Previewed():
            yield from preview_lines(event)
        case e.WriteEnded():
            yield _write_ended(event, state)
        case e.Verified():
            yield from _verified(event, about(event.targets), state)
        case e.RunEnded():
            yield from _ending(event, state)
        case _:
            if text := _aside(event):
                yield Line("quiet", text)


def import_words(event: e.Imported) -> str:
    head = "matched the one given" if event.checked else "was not checked"
    return f"Its head {head}. Its approvals are history only."


def mode_text(state: RunState) -> str:
    marks = {"SIMULATED": state.simulated, "READ-ONLY": state.started.mode == "read-only"}
    return ", ".join(word for word, applies in marks.items() if applies) or "live"


def _whereabouts(here: ClusterInfo) -> Iterator[Line]:
    yield Line("quiet", cluster_text(here))
    if here.clock_skew:
        yield Line("warning", f"Warning: {skew_warning(here.clock_skew)}")


def team_lines(started: e.RunStarted) -> Iterator[Line]:
    """Whom to ask, and which of the team's files could not be used."""
    yield from (Line("text", line) for each in started.contacts for line in each.lines)
    yield from (Line("warning", each) for each in started.left_out)


def escalations(started: e.RunStarted) -> list[str]:
    only = (Contact(each.origin, escalation=each.escalation) for each in started.contacts)
    return [line for each in only for line in each.lines]


def user_text(here: ClusterInfo) -> str:
    return f"{here.login} ({here.user})" if here.login else here.user


def read_through(server: str) -> str:
    return f"The cluster was read through Rancher, at {server}."


def cluster_text(here: ClusterInfo) -> str:
    role = {"management": "management cluster", "downstream": "downstream cluster"}
    captured = "at an unknown time" if here.captured_at_is_guess else here.captured_at
    parts = [
        f"Context {here.context} ({here.server})",
        here.user and f"user {user_text(here)}",
        role.get(here.role, "no Fleet" if here.role == "no-fleet" else ""),
        here.fleet and f"Fleet {here.fleet}",
        here.workspace and f"only workspace {here.workspace}",
        captured and f"captured {captured}",
    ]
    return ", ".join(filter(None, parts))


def verdict_words(verdict: str) -> tuple[Tone, str]:
    return _VERDICTS.get(verdict, ("result", verdict.capitalize()))


def preview_lines(preview: e.Previewed, most: int | None = None) -> Iterator[Line]:
    """With `most`, equal changes are told once, and only that many different ones."""
    source = "server dry run" if preview.dry_run else "computed locally, nothing sent"
    what = "Undo" if preview.undo else "Fix"
    changes = count(preview.changes, "write")
    yield Line("result", f"{what}: {changes}, risk {preview.risk} ({source})")
    groups = same_changes(preview.changes) if most else [[each] for each in preview.changes]
    for group in groups[:most]:
        first = group[0]
        yield Line("text", f"{objects_text(group)} on {first.context} ({first.server})")
        yield from diff_lines(first, MAX_FIELDS)
        yield from command_lines(group)
    if most and (rest := [change for group in groups[most:] for change in group]):
        text = f"And {count(rest, 'other change')}. `fleetmedic audit show` lists them."
        yield Line("warning", text)
    if preview.disrupts:
        yield Line("warning", f"Disrupts: {preview.disrupts}")
    yield from (Line("warning", f"Warning: {each}") for each in preview.warnings)
    yield from unseen_lines(preview)
    if preview.unproven:
        yield Line("warning", preview.unproven)
    final = dict.fromkeys(change.no_undo for change in preview.changes if change.no_undo)
    yield from (Line("warning", f"It cannot be undone. {each}") for each in final)
    if not final:
        yield Line("quiet", "It can be undone with `fleetmedic undo`.")
    yield from guard_lines(preview)


def same_changes(changes: Sequence[Change]) -> list[list[Change]]:
    """Groups those that do the same to objects of one kind on one cluster."""
    groups: dict[tuple[object, ...], list[Change]] = {}
    for each in changes:
        likeness = (each.object.kind, each.context, each.method, *diff_lines(each))
        groups.setdefault(likeness, []).append(each)
    return list(groups.values())


def objects_text(group: Sequence[Change]) -> str:
    if len(group) == 1:
        return str(group[0].object)
    return f"{count(group, group[0].object.kind)}: {listing(x.object.short for x in group)}"


def command_lines(group: Sequence[Change]) -> Iterator[Line]:
    few = len(group) <= MAX_NAMED
    yield from (Line("command", each.command) for each in (group if few else group[:1]))
    if not few:
        yield Line("quiet", f"And a command like it for each of the other {len(group) - 1}.")


def guard_lines(preview: e.Previewed) -> Iterator[Line]:
    yield from (Line("good", f"Checked: {sentence(each)}") for each in preview.guards)
    for each in preview.assumed:
        yield Line("warning", f"Could not check, which does not stop this fix: {sentence(each)}")


def unseen_lines(preview: e.Previewed) -> Iterator[Line]:
    return (Line("warning", f"Could not check: {sentence(x)}") for x in merged(preview.unseen))


def diff_lines(change: Change, most: int | None = None) -> Iterator[Line]:
    if change.method == "delete":
        yield Line("removed", "- the whole object")
    for field in change.fields[:most]:
        if field.before is not UNSET:
            yield Line("removed", f"- {path_text(field.path)}: {value_text(field.before)}")
        if field.after is not UNSET:
            yield Line("added", f"+ {path_text(field.path)}: {value_text(field.after)}")
    if most and len(change.fields) > most:
        yield Line("quiet", f"and {count(len(change.fields) - most, 'more field')}")


def _diagnosis(event: e.Diagnosed, state: RunState) -> Iterator[Line]:
    tone, word = verdict_words(event.verdict)
    reach = f" (affects {event.impact})" if event.impact else ""
    yield Line(tone, f"{word}: {event.target}{reach}")
    yield from (Line("text", each) for each in with_cause(event.evidence, event.cause))
    if event.by_addition:
        yield Line("warning", BY_ADDITION)
    if event.read_through:
        yield Line("quiet", read_through(event.read_through))
    if event.advice:
        yield Line("text", f"What to do: {event.advice}")
    yield from (Line("command", each) for each in (event.snippet, *event.commands) if each)
    yield from (Line("warning", f"Could not check: {sentence(each)}") for each in event.unseen)
    if event.verdict == "absent" and state.started.mode == "read-only":
        yield Line(
            "quiet", "The steps follow for study. They describe the incident, not this target."
        )


def _write_ended(event: e.WriteEnded, state: RunState) -> Line:
    change = state.writes[event.write].intent.change
    words = e.write_words(event.outcome)
    how = "Looked up" if event.looked_up else "Server"
    audit = f" Audit-Id {event.audit_id}." if event.audit_id else ""
    tone: Tone = "text" if event.outcome in ("applied", "conflict") else "bad"
    return Line(tone, f"Write to {change.object}: {words}. {how}: {sentence(event.answer)}{audit}")


def _verified(event: e.Verified, about: str, state: RunState) -> Iterator[Line]:
    took = format_age(event.seconds)
    if event.result == "seen":
        is_recovery = event.resolves and not (event.steps_follow or state.is_requested)
        word = "Recovered" if is_recovery else "Verified"
        yield Line("good", f"{about}{word} after {took}.")
    else:
        ending = "The wait was cancelled" if event.result == "cancelled" else "Not verified"
        why = event.gave_up and f" Waiting cannot help. {event.gave_up}"
        yield Line("warning", f"{about}{ending} after {took}.{why}")
    yield from (Line("bad", each) for each in event.errors)
    for stage in event.stages:
        reason = f" ({stage.reason})" if stage.reason else ""
        yield Line("quiet", f"{CHECK_WORDS[stage.seen].capitalize()}: {stage.see}{reason}")


def _ending(event: e.RunEnded, state: RunState) -> Iterator[Line]:
    mark = " (simulated)" if state.simulated else ""
    yield Line("heading", f"Outcome: {event.outcome.words}{mark}")
    if event.reason:
        yield Line("warning" if event.outcome.exit_code else "good", event.reason)
    if event.outcome.exit_code:
        # This is the moment to call, and the start has long scrolled away.
        yield from (Line("text", each) for each in escalations(state.started))
    if event.next:
        yield Line("command", event.next)


def _aside(event: e.Event) -> str:
    match event:
        case e.Answered():
            return f"Input {event.input}: {event.value}"
        case e.Decided(decision="declined", how="headless"):
            return "Not answered, as the run is headless."
        case e.Decided():
            word = "Done by hand" if event.decision == "did" else event.decision.capitalize()
            what = ": ".join(filter(None, [word, event.detail]))
            what += f" for {target_names(event.risks, MAX_NAMES)}" if event.risks else ""
            return f"{what} ({event.how})" if event.how else what
        case e.Vouched():
            return f"Vouched that context {event.context} is {event.cluster} ({event.how})"
        case e.StepEnded(result="skipped"):
            return f"Step skipped: {sentence(event.reason)}"
        case e.HandedOver():
            return f"Handed over to {event.runbook}."
        case e.WentBack():
            return f"Went back to {event.step}."
        case e.Revised():
            return "The run goes on with the changed runbook."
        case e.Remarked():
            return f"{event.about.capitalize() or 'Remark'}: {event.text}"
        case e.DrillBegan() if event.alert:
            return f"Alert: {event.alert}"
        case e.Quizzed():
            return f"Question: {event.question} Answered: {event.given}"
        case e.DrillScored():
            return f"Drill score: {event.points} of {event.out_of}"
    return ""
