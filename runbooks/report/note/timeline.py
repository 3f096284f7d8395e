"""What the runs saw, what they could not check, and how the night went."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from runbooks.core.clock import format_time
from runbooks.core.wording import count, listing, sentence, with_cause
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report.narration import escalations, narrate
from runbooks.report.note.fixes import Said
from runbooks.report.note.model import Entry, Finding
from runbooks.report.note.records import found_in, names, seen_at

MAX_REPEATS = 3

# These have sections of their own, or only restate the runbook.
_LEFT_OUT = (
    e.Diagnosed,
    e.Unchecked,
    e.Said,
    e.Previewed,
    e.StepStarted,
    e.StepEnded,
    e.Remembered,
    e.WriteIntended,
)


def findings(run: RunState) -> Iterator[Finding]:
    for time, x in found_in(run).values():
        evidence, name = with_cause(x.evidence, x.cause), f"{x.target.kind} {x.target.short}"
        seen = format_time(seen_at(run, time))
        yield Finding(name, x.verdict, seen, x.impact, x.stage, x.since, evidence)


def ruled_out(run: RunState) -> Said:
    found = found_in(run)
    clear = [
        k for k, x in run.targets.items() if x.diagnosis.verdict == "absent" and k not in found
    ]
    if clear or (not run.targets and run.ended and not run.ended.outcome.exit_code):
        yield f"`{run.started.runbook}` did not find its incident.", names(run, clear)
    titles = {step.id: step.title for step in run.steps}
    for probe in run.events(e.Probed):
        if probe.seen == "absent":
            title = titles.get(probe.step, probe.step)
            yield f"{sentence(title)} {probe.text}", names(run, probe.targets)


def unchecked(run: RunState) -> Said:
    return ((sentence(text), names(run, keys)) for text, keys in _unseen(run))


def entries(run: RunState, subject: str) -> Iterator[Entry]:
    """Within a step, the first few records of each kind stand for the rest."""
    for records in _by_step(run):
        kinds, left_out = Counter[object](), []
        for record in records:
            kinds[kind := _kind(record)] += 1
            if kinds[kind] > MAX_REPEATS:
                left_out.append(record)
            elif (told := _told(record, run))[0]:
                yield Entry(format_time(record.time), subject, *told)
        if left_out:
            text = f"And {count(left_out, 'similar record')} in this step."
            yield Entry(format_time(left_out[-1].time), subject, text)


def _by_step(run: RunState) -> list[list[e.Record]]:
    """Without a manual step's instructions when they come again, and its check before the work."""
    steps: list[list[e.Record]] = [[]]
    manual, shown = {x.id for x in run.steps if x.kind == "manual"}, set[tuple[str, str]]()
    for record in run.records:
        match event := record.event:
            case e.StepStarted() | e.Resumed():
                steps.append([])
            case e.Instructed() if (event.step, event.text) in shown:
                continue
            case e.Instructed():
                shown.add((event.step, event.text))
            case e.Verified(result="not-seen") if event.step in manual and not any(
                isinstance(each.event, e.Decided) for each in steps[-1]
            ):
                continue
        if not isinstance(event, _LEFT_OUT):
            steps[-1].append(record)
    return steps


def _unseen(run: RunState) -> Said:
    for record in run.records:
        match event := record.event:
            case e.Unchecked():
                yield f"{event.what}: {event.reason}", []
            case e.Diagnosed():
                yield from ((reason, [event.target.key]) for reason in event.unseen)
            case e.Probed(seen="unknown"):
                yield event.reason, event.targets
            case e.Previewed():
                keys = [key for change in event.changes for key in change.targets]
                yield from ((reason, keys) for reason in event.unseen)
            case e.Verified():
                stages = (stage for stage in event.stages if stage.seen == "unknown")
                yield from ((f"{x.see}: {x.reason}", event.targets) for x in stages)


def _kind(record: e.Record) -> object:
    """A failure must not be left out as similar to a success, and no remark is."""
    event = record.event
    if isinstance(event, e.Remarked):
        return id(record)
    return type(event), *(getattr(event, key, "") for key in ("outcome", "result", "seen"))


def _told(record: e.Record, run: RunState) -> tuple[str, list[str]]:
    """The text and its commands, without the keys and ids that only an audit needs."""
    event, who = record.event, record.login
    step = next((x.title for x in run.steps if x.id == getattr(event, "step", None)), "")
    match event:
        case e.RunStarted():
            found = listing(names(run, found_in(run)), MAX_REPEATS)
            return f"{who} started `{event.runbook}`{found and f' on {found}'}.", []
        case e.Resumed():
            return f"{who} {'began to undo' if event.purpose == 'undo' else 'resumed'} the run.", []
        case e.Imported():
            return f"{who} imported the run from a hand-over file.", []
        case e.Remarked():
            return f"{(event.about or 'remark').capitalize()} by {who}: {event.text}", []
        case e.NotDelivered():
            return event.reason, []
        case e.Decided(decision="declined", how="headless"):
            return "", []
        case e.Decided() | e.Vouched():
            event = replace(event, how=who)
        case e.WriteEnded():
            event = replace(event, audit_id="")
        case e.Verified(result="seen"):
            event = replace(event, stages=[])
        case e.Verified():
            event = replace(event, stages=[x for x in event.stages if x.seen != "present"])
        case e.RunEnded():
            # What was next then is stale by now, or stands at the top.
            event = replace(event, next="")
    contacts = escalations(run.started)
    lines = [x for x in narrate(replace(record, event=event), run) if x.text not in contacts]
    texts = [sentence(line.text) for line in lines if line.tone != "command"]
    # A command from a hand-over file is not offered for pasting.
    commands = [] if record.imported else [x.text for x in lines if x.tone == "command"]
    return " ".join(filter(None, [sentence(step), *texts])) if texts else "", commands
