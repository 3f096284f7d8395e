"""A run's records for someone who follows it: results first, and what is alike said once.

`audit show` and the note tell every record by itself. This is for the screen and headless runs.
"""

from collections import Counter
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from runbooks.core.alike import without_names
from runbooks.core.wording import count, listing
from runbooks.journal import events as e
from runbooks.journal.naming import short_names
from runbooks.journal.state import RunState
from runbooks.report.narration import (
    BLANK,
    MAX_ALIKE,
    MAX_NAMED,
    Line,
    Tone,
    narrate,
    preview_lines,
    verdict_words,
)

# These come one for each target, and nothing waits between them.
_IN_BULK = (e.Diagnosed, e.Said, e.Probed, e.Instructed, e.Refused, e.NothingToChange)

Told = list[tuple[e.Record, list[Line]]]


class Digest:
    """Holds back what may get company. Call `flush` before the reader is asked, or has to wait."""

    def __init__(self) -> None:
        self._held: list[e.Record] = []
        self._alike = Counter[tuple[Tone, str]]()

    def add(self, record: e.Record, state: RunState) -> list[Line]:
        event = record.event
        if isinstance(event, _IN_BULK):
            self._held.append(record)
            return []
        if isinstance(event, e.WriteIntended | e.Remembered) and not self._held:
            return []
        if isinstance(event, e.Previewed):
            return [*self.flush(state), *preview_lines(event, MAX_ALIKE)]
        lines = list(narrate(record, state))
        if kind := _repeated(event):
            self._alike[kind] += 1
            return self._release(state) + (lines if self._alike[kind] <= MAX_ALIKE else [])
        if isinstance(event, e.WriteEnded):
            return self._release(state) + lines
        return self.flush(state) + lines

    def pending(self, state: RunState) -> list[Line]:
        """What `flush` would give now."""
        return [*_summary(self._held, state), *self._left_out(state)]

    def flush(self, state: RunState) -> list[Line]:
        lines = self.pending(state)
        self._held.clear()
        self._alike.clear()
        return lines

    def _release(self, state: RunState) -> list[Line]:
        held, self._held = self._held, []
        return list(_summary(held, state))

    def _left_out(self, state: RunState) -> Iterator[Line]:
        for (tone, what), number in self._alike.items():
            if number > MAX_ALIKE:
                yield _more(f"{number - MAX_ALIKE} more {what}", state)._replace(tone=tone)


def findings(state: RunState) -> list[Line]:
    """The diagnosis without its advice, and the result of each check as it last went."""
    diagnosed: list[e.Record] = []
    checks: dict[str, list[e.Record]] = {}
    for record in state.records:
        match event := record.event:
            case e.Diagnosed() if event is state.targets[event.target.key].diagnosis:
                bare = replace(event, advice="", commands=[], snippet="")
                diagnosed.append(replace(record, event=bare))
            case e.StepStarted():
                checks[event.step] = []
            case e.Probed():
                checks.setdefault(event.step, []).append(record)
    lines = list(_summary(diagnosed, state))
    for step in state.steps:
        if checks.get(step.id):
            lines += [BLANK, Line("heading", step.title), *_summary(checks[step.id], state)]
    return lines


def _repeated(event: e.Event) -> tuple[Tone, str] | None:
    """What to call the many like this that are left out. A write that failed never is."""
    match event:
        case e.WriteEnded(outcome="applied"):
            return "text", "applied"
        case e.Verified(result="seen"):
            return "good", "verified"
        case e.Verified():
            return "warning", "not verified"
    return None


def _more(what: str, state: RunState) -> Line:
    command = f"fleetmedic audit show {state.id}{state.file_flag}"
    return Line("text", f"And {what}. `{command}` lists them.")


def _summary(records: list[e.Record], state: RunState) -> Iterator[Line]:
    groups: dict[Hashable, Told] = {}
    everyone = list(state.targets)
    checks = {step.id for step in state.steps if step.kind == "probe"}
    # A check's explanation follows its result. That of a fix or a manual step is read first.
    for record in sorted(records, key=lambda x: _explains(x.event, checks)):
        lines = list(narrate(_for_comparison(record, everyone), state))
        groups.setdefault(_likeness(record.event, lines, state), []).append((record, lines))
    shown, left_out = Counter[Hashable](), Counter[Hashable]()
    for group in groups.values():
        kind = _kind(*group[0])
        shown[kind] += 1
        if shown[kind] > MAX_ALIKE:
            left_out[kind] += sum(len(_keys(record.event)) for record, _ in group)
        else:
            yield from _group(group, state)
    if left_out:
        yield _more(f"{count(left_out.total(), 'more target')} with other details", state)


def _explains(event: e.Event, checks: set[str]) -> bool:
    return isinstance(event, e.Said) and event.step in checks


def _kind(record: e.Record, lines: list[Line]) -> Hashable:
    """A rare result or cause must not be lost behind many of a common one."""
    event = record.event
    cause = event.cause.id if isinstance(event, e.Diagnosed) and event.cause else ""
    return type(event), lines[0].tone, getattr(event, "seen", ""), cause


def _keys(event: e.Event) -> list[str]:
    return [event.target.key] if isinstance(event, e.Diagnosed) else getattr(event, "targets", [])


def _for_comparison(record: e.Record, everyone: list[str]) -> e.Record:
    """Told as if it were about all targets, so that no list of names comes before its text."""
    if isinstance(record.event, e.Diagnosed):
        return replace(record, event=replace(record.event, impact=""))
    return replace(record, event=replace(record.event, targets=everyone))


def _likeness(event: e.Event, lines: list[Line], state: RunState) -> Hashable:
    text = "\n".join(f"{line.tone} {line.text}" for line in lines)
    if own := next((state.targets[key] for key in _keys(event) if key in state.targets), None):
        text = without_names(text, own.target)
    return type(event), getattr(event, "seen", ""), text


def _group(group: Told, state: RunState) -> Iterator[Line]:
    (first, lines), others = group[0], group[1:]
    if isinstance(first.event, e.Diagnosed):
        yield _verdict([x.event for x, _ in group if isinstance(x.event, e.Diagnosed)])
        if others and lines[1:]:
            yield Line(
                "quiet", f"The evidence is the same for each. For {first.event.target.short}:"
            )
        yield from lines[1:]
        return
    yield from narrate(first, state)
    if not others or isinstance(first.event, e.Said):
        return
    keys = [key for record, _ in others for key in _keys(record.event)]
    yield Line("text", f"Likewise for {short_names(keys, state, MAX_NAMED)}.")
    # Each target's commands have to be run, so they are shown as far as there is room.
    commands = dict.fromkeys(x for _, own in others for x in own if x.tone == "command")
    rest = [each for each in commands if each not in lines]
    yield from rest[:MAX_ALIKE]
    if rest[MAX_ALIKE:]:
        yield _more(count(rest[MAX_ALIKE:], "more command"), state)


def _verdict(found: list[e.Diagnosed]) -> Line:
    first = found[0]
    tone, word = verdict_words(first.verdict)
    if len(found) == 1:
        reach = f" (affects {first.impact})" if first.impact else ""
        return Line(tone, f"{word}: {first.target.kind} {first.target.short}{reach}")
    same = all(each.impact == first.impact for each in found)
    names = (
        f"{each.target.short} (affects {each.impact})"
        if each.impact and not same
        else each.target.short
        for each in found
    )
    reach = f" (each affects {first.impact})" if same and first.impact else ""
    return Line(tone, f"{word}: {count(found, first.target.kind)}: {listing(names)}{reach}")
