"""What a run knows only from a hand-over file."""

from dataclasses import dataclass, field

from runbooks.journal import events as e


@dataclass
class Hearsay:
    """Keeps the sender's consents and answers out of a run's state, and notes what else is theirs.

    `is_latest` is true until the run is next worked on here. `remembered` has targets and steps.
    """

    is_there: bool
    inputs: dict[str, str] = field(default_factory=dict)
    remembered: set[tuple[str, str]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.is_latest = self.is_there
        self._diagnosed_here: set[str] = set()

    def covers(self, key: str) -> bool:
        """Whether it is the file that says where this target stands."""
        return self.is_there and key not in self._diagnosed_here

    def admits(self, record: e.Record) -> bool:
        """Takes note of the record, and says whether the run's state may."""
        event = record.event
        if isinstance(event, e.Remarked | e.Imported):
            return True
        self.is_latest = bool(record.imported)
        if not record.imported:
            self._forget(event)
            return True
        self.is_there = True
        self._diagnosed_here.clear()
        match event:
            case e.Answered():
                self.inputs[event.input] = event.value
                return False
            case e.Vouched() | e.Decided(decision="acknowledged"):
                return False
            case e.Remembered():
                self.remembered.add((event.target, event.step))
        return True

    def _forget(self, event: e.Event) -> None:
        match event:
            case e.Diagnosed():
                self._diagnosed_here.add(event.target.key)
            case e.Answered():
                self.inputs.pop(event.input, None)
            case e.Remembered():
                self.remembered.discard((event.target, event.step))
