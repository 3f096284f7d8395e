"""The incident note: Markdown for a ticket, read from a run's records and nothing else."""

from runbooks import markdown as md
from runbooks.journal.state import RunState
from runbooks.notes import course, fixes, overview


def incident_note(state: RunState) -> str:
    return md.document(
        [
            *overview.opening(state),
            *overview.setting(state),
            *course.findings(state),
            *course.unchecked(state),
            *fixes.writes(state),
            *fixes.not_applied(state),
            *fixes.undoing(state),
            *fixes.follow_ups(state),
            *course.remarks(state),
            *course.timeline(state),
            *overview.closing(state),
        ]
    )
