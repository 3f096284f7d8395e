"""The timeline of the last hour. The same change to many objects in one minute is one row."""

from collections import defaultdict

from runbooks.browsing.sheets import Look, Row, Sheet, finding_cell, safe_text
from runbooks.core.clock import format_time
from runbooks.core.wording import count, listing
from runbooks.live.witness import Happening, Kind
from runbooks.report.narration import Line, Tone

MAX_NAMES = 30

_TONES: dict[Kind, Tone] = {
    "commit": "command",
    "our write": "heading",
    "deleted": "warning",
    "warning": "warning",
    "agent": "warning",
    "restart": "warning",
}


class Changes:
    title = "Changes"

    def sheet(self, look: Look) -> Sheet:
        recent, groups = look.timeline.recent(look.view, look.picture), defaultdict(list)
        for each in recent.happenings:
            groups[f"{each.time:%H:%M}", each.kind, each.subject.kind, each.text].append(each)
        rows = [_row(look, group) for group in groups.values()]
        caption = f"{count(rows, 'change')} in the last hour, the newest first"
        caption = caption if rows else "The cluster records no change in the last hour"
        columns = ("WHAT", "UTC", "OBJECT", "CHANGE", "FINDING")
        return Sheet(caption, columns, rows, ("FINDING",), list(map(safe_text, recent.unread)))


def _row(look: Look, group: list[Happening]) -> Row:
    time, kind, subject, text = group[0]
    subjects = list(dict.fromkeys(each.subject for each in reversed(group)))
    names = [each.short if each.cluster else each.display_name or each.name for each in subjects]
    what = names[0] if subject.cluster else f"{subject.kind} {names[0]}"
    what = count(subjects, subject.kind) if subjects[1:] else what
    lines = [f"{format_time(time)}, {look.age(time)} ago: {text}"]
    lines += [listing(names, MAX_NAMES)] if subjects[1:] else []
    ref = subject.ref if subject.resource and not subjects[1:] and kind != "deleted" else None
    finding = look.finding_on(ref) if ref else None
    return Row(
        safe_text(f"{time:%H:%M} {kind}, {subject.kind} {names[0]}: {text}"),
        (kind, f"{time:%H:%M:%S}", safe_text(what), safe_text(text), finding_cell(finding)),
        _TONES.get(kind, "text"),
        ref,
        finding=finding,
        lines=tuple(Line("text", safe_text(each, 2000)) for each in lines),
    )
