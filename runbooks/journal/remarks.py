"""What the engineer adds to a run in their own words."""

from datetime import UTC, datetime, timedelta
from typing import get_args

from runbooks.core.errors import UserError
from runbooks.journal.events import Record, Remarked, RemarkTopic
from runbooks.journal.file import Journal
from runbooks.journal.state import RunState

MAX_LENGTH = 10_000
# These stand in one line at the top of the note.
MAX_LABEL = 200
TOPICS: tuple[RemarkTopic, ...] = tuple(filter(None, get_args(RemarkTopic)))


def remark_from(typed: str) -> Remarked:
    """A start such as `ticket:` names its topic."""
    word, _, rest = typed.partition(":")
    topic = next((each for each in TOPICS if each == word.strip().lower()), None)
    return remark(rest, topic) if topic and rest.strip() else remark(typed)


def remark(text: str, about: RemarkTopic = "") -> Remarked:
    """Raises UserError."""
    text, most = text.strip(), MAX_LABEL if about in ("ticket", "severity") else MAX_LENGTH
    if not 0 < len(text) <= most:
        raise UserError(
            f"The {about or 'remark'} must have 1 to {most} characters. Write it again."
        )
    return Remarked(text.encode(errors="replace").decode(), about)


def add_later(journal: Journal, run: RunState, event: Remarked) -> Record:
    """Without a cluster there is no server's time. It is kept from lying before the run's."""
    skew = 0 if run.hearsay.is_latest else run.here.clock_skew
    now = datetime.now(UTC) - timedelta(seconds=skew)
    return journal.append(run.id, max(now, run.records[-1].time), event)
