"""What a step read, to stand beside it: each kubectl command, and the start of its output."""

from collections.abc import Collection, Iterator, Sequence

from kube.objects import is_object, uid_of
from runbooks.core.wording import count
from runbooks.probes.readings import Reading
from runbooks.report.narration import BLANK, Line

MAX_READINGS = 6
MAX_LOG_LINES = 8
MAX_YAML_LINES = 120


def evidence_lines(readings: Sequence[Reading], uids: Collection[str]) -> list[Line]:
    """For a verbatim Prose. It may be slow.

    Logs come first, as they are short and say most. The targets, which have these `uids`, are
    read by every step, so they come after what this step has looked for.
    """

    def rank(reading: Reading) -> tuple[bool, bool, bool]:
        is_target = is_object(reading.value) and uid_of(reading.value) in uids
        return not reading.value, reading.kind != "log", is_target

    ranked = sorted(readings, key=rank)
    lines = [line for each in ranked[:MAX_READINGS] for line in (*_reading(each), BLANK)]
    if rest := ranked[MAX_READINGS:]:
        lines.append(Line("quiet", f"And {count(rest, 'more read')}. Press y or l to see them."))
    return lines or [Line("quiet", "Nothing was read.")]


def _reading(reading: Reading) -> Iterator[Line]:
    yield Line("heading", f"$ {reading.command}")
    if reading.kind == "log":
        rows = reading.text.splitlines()
        if earlier := rows[:-MAX_LOG_LINES]:
            yield Line("quiet", f"Press l for {count(earlier, 'earlier line')}.")
        yield from (Line("text", row) for row in rows[-MAX_LOG_LINES:])
        yield from [] if rows else [Line("quiet", "No lines.")]
        return
    rows = reading.text.splitlines()
    for row in rows[:MAX_YAML_LINES]:
        yield Line("command" if ": " in f"{row} " else "text", row)
    if later := rows[MAX_YAML_LINES:]:
        yield Line("quiet", f"Press y for {count(later, 'more line')}.")
