"""The incident note: Markdown for a ticket, read from a run's records and nothing else."""

from runbooks.journal.state import RunState
from runbooks.report import markdown as md
from runbooks.report.note import fixes, overview, timeline


def incident_note(state: RunState) -> str:
    return md.document(
        [
            *overview.opening(state),
            *overview.setting(state),
            *timeline.findings(state),
            *timeline.unchecked(state),
            *fixes.writes(state),
            *fixes.not_applied(state),
            *fixes.undoing(state),
            *fixes.follow_ups(state),
            *timeline.remarks(state),
            *timeline.timeline(state),
            *overview.closing(state),
        ]
    )
