"""What triage found. All text is redacted, and worked out only when it is first asked for."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import groupby

from kube.objects import Object, Ref, ref_of
from kube.text.redaction import redact_text, without_controls
from runbooks.core.model import ClusterInfo, Target
from runbooks.core.wording import impact, run_command
from runbooks.fleet.lineage import affected
from runbooks.format.runbook import Runbook
from runbooks.probes.detection import Detection, target_of
from runbooks.probes.evidence import Exhibit, exhibits_of
from runbooks.triage.overview import ClusterState

# Stands in `MissedCheck.runbook` for what concerns every runbook.
ALL_RUNBOOKS = "*"
MAX_NAMED_TARGETS = 3


@dataclass(eq=False)
class Finding:
    """One runbook on one target.

    `explains` counts, by runbook, the findings that were folded into this one. `could_be` names
    the runbooks that might be behind it, and need a downstream context to tell.
    """

    runbook: Runbook
    detection: Detection
    explains: Counter[str] = field(default_factory=Counter)
    could_be: list[str] = field(default_factory=list)

    @property
    def confidence(self) -> str:
        return self.detection.verdict

    @cached_property
    def target(self) -> Target:
        scope = self.detection.scope
        if scope.obj is None:
            return Target(
                "",
                "Context",
                "",
                without_controls(scope.setting.view.management.endpoint.context),
            )
        raw = target_of(scope.obj)
        identity = raw.kind, raw.namespace, raw.name, raw.uid
        return Target(raw.resource, *map(without_controls, identity))

    @property
    def keywords(self) -> str:
        """For filters, and never to be shown: redacting thousands of names would stall a key."""
        obj = self.detection.scope.obj
        name = f"{obj['kind']} {ref_of(obj).path}" if obj else self.target
        return f"{self.confidence} {name}".lower()

    @cached_property
    def evidence(self) -> list[str]:
        return self.detection.evidence()

    @property
    def unseen(self) -> list[str]:
        return list(dict.fromkeys(redact_text(str(each)) for each in self.detection.unseen))

    @cached_property
    def objects(self) -> list[Object]:
        """The target, and whatever else its fault reaches."""
        detection = self.detection
        own = detection.scope.obj
        return [own, *detection.objects(detection.rule.affects)] if own else []

    @cached_property
    def reach(self) -> tuple[set[Ref], set[Ref]]:
        """The clusters and the bundles that it affects."""
        return affected(self.objects, self.detection.scope.setting.view.management)

    @property
    def run_targets(self) -> list[str]:
        """What to give a run as `--target`."""
        return [self.target.ref.path] if self.target.resource else []

    @property
    def exhibits(self) -> list[Exhibit]:
        return exhibits_of(self.detection.scope.everything_read())


@dataclass
class Row:
    """The findings of one runbook."""

    runbook: Runbook
    findings: list[Finding]

    @property
    def confidence(self) -> str:
        return "confirmed" if any(f.confidence == "confirmed" for f in self.findings) else "likely"

    @cached_property
    def impact(self) -> str:
        clusters, bundles = zip(*(each.reach for each in self.findings), strict=True)
        return impact(set[Ref]().union(*clusters), set[Ref]().union(*bundles))

    @property
    def run_targets(self) -> list[str]:
        return [path for each in self.findings for path in each.run_targets]

    def command(self, flags: list[str]) -> str:
        """With many targets, the run finds them again itself."""
        few = len(self.findings) <= MAX_NAMED_TARGETS
        return run_command(self.runbook.id, self.run_targets if few else (), flags)


@dataclass(frozen=True)
class MissedCheck:
    """`downstream` is true if only a downstream cluster was out of sight."""

    runbook: str
    reason: str
    downstream: bool = False


@dataclass
class Report:
    """`done` of `total` runbooks and contexts have been looked at. `clear` ones found nothing."""

    here: ClusterInfo
    time: datetime
    done: int
    total: int
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[MissedCheck] = field(default_factory=list)
    clear: list[str] = field(default_factory=list)
    not_applicable: dict[str, str] = field(default_factory=dict)
    clusters: list[ClusterState] = field(default_factory=list)

    @cached_property
    def rows(self) -> list[Row]:
        groups = (list(same) for _, same in groupby(self.findings, lambda f: f.runbook.id))
        return [Row(same[0].runbook, same) for same in groups]

    @property
    def unchecked_by_reason(self) -> dict[str, list[str]]:
        """For people, to whom twenty runbooks behind one refusal are one fact."""
        reasons: dict[str, list[str]] = {}
        for each in self.unchecked:
            reasons.setdefault(each.reason, []).append(each.runbook)
        return reasons

    @property
    def exit_code(self) -> int:
        if self.findings:
            return 1
        return 3 if any(not each.downstream for each in self.unchecked) else 0
