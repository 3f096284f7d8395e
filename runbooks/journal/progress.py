"""How far one write and one target of a run have come."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from runbooks.core.model import Target
from runbooks.journal import events as e


@dataclass
class WriteState:
    """Without `end`, the process died between recording the intent and hearing the answer."""

    intent: e.WriteIntended
    time: datetime
    end: e.WriteEnded | None = None
    undone: bool = False
    imported: bool = False

    @property
    def outcome(self) -> e.WriteOutcome:
        return self.end.outcome if self.end else "unknown"

    @property
    def stands(self) -> bool:
        """It is a fix that changed the cluster, or may have, and has not been taken back."""
        return self.outcome in ("applied", "unknown") and not self.undone and not self.intent.undoes


@dataclass
class TargetState:
    diagnosis: e.Diagnosed
    # Steps still to do. There are several only while a read-only run walks alternatives.
    cursor: frozenset[str] = frozenset()
    waiting: bool = False
    # The step whose verification saw it recover, unless something has put that in doubt since.
    verified_by: str = ""
    # The step at which it was dropped, and to which it returns if the incident does.
    dropped_at: str = ""
    end: e.TargetEnd | None = None
    remembered: dict[str, tuple[datetime, dict[str, Any]]] = field(default_factory=dict)
    writes: list[WriteState] = field(default_factory=list)
    # A manual step has been done for it.
    done_by_hand: bool = False
    # That step has a verification, so it is part of a repair, and no mere errand.
    repair_begun: bool = False
    # The steps whose verification ended early, as waiting could not help.
    given_up: set[str] = field(default_factory=set)
    # Each accepted risk, as its name and the digest of its text.
    accepted: set[tuple[str, str]] = field(default_factory=set)

    @property
    def target(self) -> Target:
        return self.diagnosis.target

    @property
    def dropped(self) -> bool:
        return bool(self.dropped_at)

    @property
    def absent(self) -> bool:
        # After a write, only a verification may say that all is well.
        ruled_out = self.end == "not-present" and not any(write.stands for write in self.writes)
        return self.diagnosis.verdict == "absent" or ruled_out or self.dropped

    @property
    def resolved(self) -> bool:
        return bool(self.verified_by) and not self.cursor and self.end in (None, "not-present")
