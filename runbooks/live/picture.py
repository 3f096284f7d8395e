"""Everything that one round has found out, for the screens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from runbooks.live.chronicle import Former, Key, Sample, start_of
from runbooks.live.standing import Standing
from runbooks.live.witness import Happening
from runbooks.triage.report import Finding, Report


@dataclass(frozen=True, eq=False)
class Picture:
    """`samples` has the counts of deliveries, from the first round to this one."""

    report: Report
    standing: Standing
    appeared: Mapping[Key, datetime]
    former: Sequence[Former]
    samples: Sequence[Sample]
    witnessed: Sequence[Happening]

    def start_of(self, finding: Finding) -> str:
        return start_of(finding, self.appeared)
