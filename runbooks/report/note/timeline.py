"""What a run saw, what it could not check, and how it went."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from runbooks.core.clock import format_time
from runbooks.core.wording import count, sentence, with_cause
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report import markdown as md
from runbooks.report.narration import narrate
from runbooks.report.note.parts import MAX_ITEMS, by_target, names, section, timed

MAX_REPEATS = 3
_WORKED_ON = ("confirmed", "likely", "requested")

# These have sections of their own, or only restate the runbook.
_NOT_IN_TIMELINE = (
    e.RunStarted,
    e.Diagnosed,
    e.Unchecked,
    e.NotDelivered,
    e.Said,
    e.Previewed,
    e.Remarked,
    e.StepStarted,
    e.Remembered,
    e.WriteIntended,
)


def findings(state: RunState) -> list[str]:
    latest = {each.target.key: (time, each) for time, each in timed(state, e.Diagnosed)}
    found = [(time, x) for time, x in latest.values() if x.verdict in _WORKED_ON]
    items = [_finding(time, each) for time, each in found[:MAX_ITEMS]]
    for verdict in _WORKED_ON:
        if rest := [each.target.key for _, each in found[MAX_ITEMS:] if each.verdict == verdict]:
            items.append(f"{len(rest)} more, {verdict}: {names(rest)}")
    return [
        *section("Targets" if state.is_requested else "Findings", md.bullets(items)),
        *section("Ruled out", md.bullets(by_target(_ruled_out(state)))),
    ]


def unchecked(state: RunState) -> list[str]:
    statements = ((md.text(sentence(text)), keys) for text, keys in _unseen(state))
    return section("Could not check", md.bullets(by_target(statements)))


def remarks(state: RunState) -> list[str]:
    said = (
        f"{format_time(time)}: " + "\\\n".join(filter(None, map(md.text, each.text.splitlines())))
        for time, each in timed(state, e.Remarked)
    )
    return section("Remarks", md.bullets(said))


def timeline(state: RunState) -> list[str]:
    """Within a step, the first few records of each kind stand for the rest."""
    items = []
    for _, records in groupby(_numbered_by_step(state), key=lambda pair: pair[0]):
        kinds: dict[object, int] = {}
        left_out = 0
        for _, record in records:
            if isinstance(record.event, _NOT_IN_TIMELINE) or not (told := _told(record, state)):
                continue
            kind = _kind(record.event)
            kinds[kind] = kinds.get(kind, 0) + 1
            if kinds[kind] > MAX_REPEATS:
                left_out += 1
            else:
                items.append(told)
        if left_out:
            items.append(f"And {count(left_out, 'similar record')} in this step.")
    return section("Timeline", md.bullets(items))


def _finding(time: datetime, found: e.Diagnosed) -> str:
    text = f"{md.code(found.target)}: {found.verdict} at {format_time(time)}"
    if found.impact:
        text += md.text(f", affecting {found.impact}")
    if found.stage:
        since = f" since {found.since}" if found.since else ""
        text += md.text(f', stopped at the stage "{found.stage}"{since}')
    if statements := with_cause(found.evidence, found.cause):
        text += f"\n{md.bullets(map(md.text, statements))}"
    return text


def _ruled_out(state: RunState) -> Iterator[tuple[str, list[str]]]:
    for key, each in state.targets.items():
        if each.diagnosis.verdict == "absent":
            yield "The incident is not present.", [key]
    for probe in state.events(e.Probed):
        if probe.seen == "absent":
            title = next((step.title for step in state.steps if step.id == probe.step), probe.step)
            yield md.text(f"{sentence(title)} {probe.text}"), probe.targets


def _unseen(state: RunState) -> Iterator[tuple[str, list[str]]]:
    yield from ((f"{each.what}: {each.reason}", []) for each in state.events(e.Unchecked))
    for key, each in state.targets.items():
        yield from ((reason, [key]) for reason in each.diagnosis.unseen)
    for record in state.records:
        match event := record.event:
            case e.Probed(seen="unknown"):
                yield event.reason, event.targets
            case e.Previewed():
                keys = [key for change in event.changes for key in change.targets]
                yield from ((reason, keys) for reason in event.unseen)
            case e.Verified():
                stages = (stage for stage in event.stages if stage.seen == "unknown")
                yield from ((f"{x.see}: {x.reason}", event.targets) for x in stages)


def _numbered_by_step(state: RunState) -> Iterator[tuple[int, e.Record]]:
    number = 0
    for record in state.records:
        if isinstance(record.event, e.StepStarted | e.Resumed):
            number += 1
        yield number, record


def _kind(event: e.Event) -> object:
    """A failure must not be left out as similar to a success."""
    return type(event), *(getattr(event, key, "") for key in ("outcome", "result", "seen"))


def _told(record: e.Record, state: RunState) -> str:
    if not (lines := list(narrate(record, state))):
        return ""
    step = getattr(record.event, "step", "")
    if isinstance(record.event, e.RunEnded):
        # What was next then is stale by now, or stands at the top.
        lines = [line for line in lines if line.tone != "command"]
    elif isinstance(record.event, e.Resumed):
        lines[0] = lines[0]._replace(text=lines[0].text.partition(":")[0])
    prose = md.prose(" ".join(sentence(line.text) for line in lines if line.tone != "command"))
    commands = (md.block(line.text) for line in lines if line.tone == "command")
    head = " ".join(filter(None, [format_time(record.time), step and md.code(step), prose]))
    return "\n".join([head, *commands])
