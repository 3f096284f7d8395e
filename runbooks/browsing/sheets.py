"""A place to look at, and the rows that are seen there."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

from kube.objects import Object, Ref, ref_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present, format_age, parse_time
from runbooks.core.errors import NoDownstream
from runbooks.fleet.rancher import display_name
from runbooks.fleet.route import State
from runbooks.language.filters import excerpt, without_environment
from runbooks.live.mirrors import unmirrored
from runbooks.live.picture import Picture
from runbooks.live.standing import Position, worst
from runbooks.live.timeline import Timeline
from runbooks.probes.rancher_proxy import reach
from runbooks.probes.view import View
from runbooks.report.narration import Line, Tone
from runbooks.triage.report import Finding

# A sign goes with each colour.
SIGNS: dict[State, str] = {
    "failed": "✗",
    "unknown": "?",
    "held": "‖",
    "progressing": "…",
    "delivered": "✓",
}


class Row(NamedTuple):
    """`cells` and `lines` are redacted, and `obj` is not. It is None until it has been read.

    `on` is the Cluster that holds the object, if that is not the management cluster.
    """

    key: str
    cells: tuple[str, ...]
    tone: Tone = "text"
    ref: Ref | None = None
    obj: Object | None = None
    on: Object | None = None
    finding: Finding | None = None
    position: Position | None = None
    lines: tuple[Line, ...] = ()
    below: "Place | None" = None


class Sheet(NamedTuple):
    """`spare` columns go first where room is short. `notes` say what the rows leave out."""

    caption: str
    columns: tuple[str, ...]
    rows: list[Row]
    spare: tuple[str, ...] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Look:
    """One picture, and a View for what it does not hold."""

    view: View
    picture: Picture
    timeline: Timeline
    side_reads: dict[int, CachedReader]

    def reader(self, cluster: Object | None) -> CachedReader:
        """Raises Unknown."""
        with suppress(NoDownstream):
            return self.view.reader_of(cluster)
        if cluster and ref_of(cluster) not in self.view.clusters.reached:
            reach(self.view, [cluster])
        return self.view.reader_of(cluster)

    def side_reader(self, cluster: Object | None) -> CachedReader:
        """For what is not worth watching. Its answers last a few seconds. Raises Unknown."""
        direct = unmirrored(self.reader(cluster).uncached)
        return self.side_reads.setdefault(id(direct), CachedReader(direct))

    def finding_on(self, ref: Ref, position: Position | None = None) -> Finding | None:
        """Its own, or else that of its worst delivery or of one of its parts."""
        verdicts = self.picture.report.verdicts
        position = position or worst(self.picture.standing.of(ref))
        return verdicts.own.get(ref) or (position and position.finding) or verdicts.below.get(ref)

    def age(self, time: object) -> str:
        return age_text(self.view.present, time)


class Place(Protocol):
    @property
    def title(self) -> str: ...

    def sheet(self, look: Look) -> Sheet:
        """It may send requests, and raise Unknown."""


def age_text(present: Present, time: object) -> str:
    """In a dump without a time of capture, only the least age is known."""
    with suppress(TypeError, ValueError):
        seconds, known = present.age(parse_time(str(time)))
        text = format_age(seconds, 1 if seconds < 3600 else 2)
        return text if known else f"≥ {text}" if seconds >= 1 else "unknown"
    return "-"


def cluster_label(cluster: Object | None) -> str:
    return display_name(cluster) or str(cluster["metadata"]["name"]) if cluster else "-"


def state_cell(state: State) -> str:
    return f"{SIGNS[state]} {state}"


def finding_cell(finding: Finding | None) -> str:
    return finding.runbook.id if finding else ""


@lru_cache(maxsize=4096)
def safe_text(text: str, length: int = 300) -> str:
    return excerpt(without_environment(text), length)
