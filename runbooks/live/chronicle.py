"""What the rounds add up to: findings that came and went, and the counts over time."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from kube.objects import Ref
from runbooks.core.clock import format_time
from runbooks.core.names import CLUSTERS, GROUP
from runbooks.fleet.route import State, Stop
from runbooks.live.standing import Standing
from runbooks.triage.report import Finding, Report, Verdicts

REMEMBERED = timedelta(hours=1)
MAX_SAMPLES = 240

Key = tuple[str, Ref]


@dataclass(frozen=True)
class Former:
    """A finding that is no longer reported. Unless it `is_gone`, it could not be checked again.

    It `is_hidden` behind a stop of its delivery, such as a pause, which says nothing about it.
    """

    finding: Finding
    time: datetime
    is_gone: bool
    is_hidden: bool = False


class Sample(NamedTuple):
    time: datetime
    counts: Counter[State]


def key_of(finding: Finding) -> Key:
    return finding.runbook.id, finding.target.ref


def start_of(finding: Finding, appeared: Mapping[Key, datetime]) -> str:
    """What Fleet records, or else when the finding appeared. Empty if neither is known."""
    time = appeared.get(key_of(finding))
    return finding.since or (format_time(time) if time else "")


class Chronicle:
    """`appeared` has the findings that were not there in the first round."""

    def __init__(self) -> None:
        self.appeared: dict[Key, datetime] = {}
        self.former: dict[Key, Former] = {}
        self.samples: list[Sample] = []
        self._open: dict[Key, Finding] = {}

    def note(self, report: Report, standing: Standing) -> None:
        now, current = report.time, {key_of(each): each for each in report.findings}
        if self.samples:
            self.appeared |= dict.fromkeys(current.keys() - self._open.keys(), now)
        self._open |= current
        for key, finding in list(self._open.items()):
            # Another finding may only have come to explain it.
            if key in current or report.verdicts.not_absent.get(key) in ("confirmed", "likely"):
                self.former.pop(key, None)
            elif not _is_absent(finding, report.verdicts):
                self.former.setdefault(key, Former(finding, now, is_gone=False))
            elif _is_hidden(finding, standing):
                self.former.setdefault(key, Former(finding, now, is_gone=False, is_hidden=True))
            else:
                # Its readings would keep whole lists of objects alive.
                kept = replace(finding, readings=[], since=start_of(finding, self.appeared))
                self.former[key] = Former(kept, now, is_gone=True)
                self.appeared.pop(key, None)
                del self._open[key]
        self.former = {
            key: each
            for key, each in self.former.items()
            if not each.is_gone or now - each.time < REMEMBERED
        }
        self._sample(Sample(now, standing.counts))

    def _sample(self, sample: Sample) -> None:
        """Thinning out keeps the first and the last, which the trend is counted from."""
        if not self.samples or self.samples[-1].counts != sample.counts:
            kept = self.samples[::2] if len(self.samples) >= MAX_SAMPLES else self.samples
            self.samples = [*kept, sample]


def _is_absent(finding: Finding, verdicts: Verdicts) -> bool:
    if key_of(finding) in verdicts.not_absent or finding.runbook.id not in verdicts.swept:
        return False
    return not finding.needs_context or finding.clusters.isdisjoint(verdicts.unreached)


def _is_hidden(finding: Finding, standing: Standing) -> bool:
    """Whether a delivery of its target has not passed its stage. Others' stops are no Cluster's."""
    ref, positions = finding.target.ref, standing.of(finding.target.ref)
    if not finding.stage or ref.resource == CLUSTERS:
        return ref in standing.silent and finding.stage == "connected"
    if not positions:
        # It may have been deleted, or its deliveries may only be out of sight.
        return bool(standing.unread) and ref.resource.endswith(GROUP)
    last = Stop(finding.stage, "failed", "").position
    return any(each.stop and each.stop.position <= last for each in positions)
