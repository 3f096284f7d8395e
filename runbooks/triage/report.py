"""What triage found, as plain data. Its text is redacted, and showing it sends no request."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from msgspec import Struct

from kube.objects import Ref
from runbooks.core.model import Cause, ClusterInfo, Stage, Target, Verdict
from runbooks.core.wording import impact, listing, run_command, with_cause
from runbooks.format.runbook import Runbook
from runbooks.probes.readings import Reading
from runbooks.triage.deliveries import Delivery, Notice
from runbooks.triage.folding import comes_first

# Stands in `MissedCheck.runbook` for what concerns every runbook.
ALL_RUNBOOKS = "*"
MAX_NAMED_TARGETS = 3
NO_CONTEXT = "no downstream context for"
UNUSED_CONTEXT = "context {} was not used"

# Each has its own server, which is left out of the cause.
_UNUSED_CONTEXT = re.compile(
    UNUSED_CONTEXT.format("(?P<context>.*?)") + r": (?:unreachable: \S+ )?(?P<cause>.*)"
)


@dataclass(frozen=True)
class Finding:
    """One runbook on one target. It affects `clusters` and `bundles`.

    `explains` counts, by runbook, the findings that were folded into this one. `could_be` names
    the runbooks that might be behind it, and need a downstream context to tell.
    """

    runbook: Runbook
    target: Target
    confidence: Verdict
    cause: Cause | None
    clusters: frozenset[Ref]
    bundles: frozenset[Ref]
    # Without details, the cause has no text, and the fields from here to `since` are empty.
    is_detailed: bool = False
    evidence: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    stage: Stage | None = None
    since: str | None = None
    explains: dict[str, int] = field(default_factory=dict)
    could_be: list[str] = field(default_factory=list)
    # The address under which Rancher's proxy has shown the target's cluster.
    read_through: str = ""
    # It was seen on the downstream cluster, and the management cluster may not show it.
    needs_context: bool = False
    # The fault is in Fleet itself, so it stops what is deployed anywhere.
    is_everywhere: bool = False

    @property
    def group(self) -> str:
        """Findings with the same cause are shown together."""
        return f"{self.runbook.id}/{self.cause.id}" if self.cause else self.runbook.id

    @property
    def statements(self) -> list[str]:
        """The evidence, then the cause that follows from it."""
        if not self.is_detailed:
            return ["It is one of many with this cause. Open the runbook for its evidence."]
        return with_cause(self.evidence, self.cause)

    @property
    def run_targets(self) -> list[str]:
        """What to give a run as `--target`."""
        return [self.target.ref.path] if self.target.resource else []


@dataclass(frozen=True)
class Row:
    """The findings of one group. `in_common` says what sets their targets apart from the rest."""

    runbook: Runbook
    findings: list[Finding]
    in_common: str = field(default="", kw_only=True)

    @property
    def group(self) -> str:
        return self.findings[0].group

    @property
    def confidence(self) -> str:
        return "confirmed" if any(f.confidence == "confirmed" for f in self.findings) else "likely"

    @cached_property
    def reach(self) -> tuple[set[Ref], set[Ref]]:
        clusters = {ref for each in self.findings for ref in each.clusters}
        return clusters, {ref for each in self.findings for ref in each.bundles}

    @property
    def impact(self) -> str:
        return impact(*self.reach)

    @property
    def run_targets(self) -> list[str]:
        return [path for each in self.findings for path in each.run_targets]

    def command(self, flags: list[str]) -> str:
        """With many targets, the run finds them again itself, but not all that Rancher showed."""
        few = len(self.findings) <= MAX_NAMED_TARGETS or all(x.read_through for x in self.findings)
        return run_command(self.runbook.id, self.run_targets if few else (), flags)


class MissedCheck(Struct, frozen=True):
    """`downstream` is true if only a downstream cluster could not be checked.

    Neither that nor an `optional` rule changes the exit code.
    """

    runbook: str
    reason: str
    downstream: bool = False
    optional: bool = False

    @property
    def matters(self) -> bool:
        return not (self.downstream or self.optional)


@dataclass(frozen=True)
class Verdicts:
    """What a screen that stays open needs to know about each object.

    `own` gives the finding on an object, or the one that explains it. `below` also gives it for
    what that object belongs to. `not_absent` is by runbook and target, and only the runbooks in
    `swept` have seen all their targets. `unreached` are the clusters that were not read downstream.
    """

    own: dict[Ref, Finding] = field(default_factory=dict)
    below: dict[Ref, Finding] = field(default_factory=dict)
    not_absent: dict[tuple[str, Ref], Verdict] = field(default_factory=dict)
    swept: set[str] = field(default_factory=set)
    unreached: frozenset[Ref] = frozenset()
    # The objects in which a runbook has seen its own fault.
    recognised: frozenset[Ref] = frozenset()


@dataclass(frozen=True)
class Report:
    """`done` of `total` runbooks and contexts have been checked. `clear` ones found nothing."""

    here: ClusterInfo
    time: datetime
    done: int
    total: int
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[MissedCheck] = field(default_factory=list)
    clear: list[str] = field(default_factory=list)
    not_applicable: dict[str, str] = field(default_factory=dict)
    in_progress: list[Delivery] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    in_common: dict[str, str] = field(default_factory=dict)
    verdicts: Verdicts = field(default_factory=Verdicts)

    @cached_property
    def rows(self) -> list[Row]:
        """The widest first, but none before a row that must be fixed first."""
        groups = defaultdict(list)
        for each in self.findings:
            groups[each.group].append(each)
        rows = [
            Row(x[0].runbook, x, in_common=self.in_common.get(k, "")) for k, x in groups.items()
        ]
        rows.sort(key=lambda row: [-len(each) for each in row.reach])
        ordered = []
        while rows:
            free = (x for x in rows if not any(comes_first(y.runbook, x.runbook) for y in rows))
            ordered.append(next(free, rows[0]))
            rows = [each for each in rows if each is not ordered[-1]]
        return ordered

    @property
    def unchecked_by_reason(self) -> dict[str, list[str]]:
        """For people, to whom twenty runbooks behind one refusal are one fact."""
        reasons: dict[str, list[str]] = {}
        unused = defaultdict(list)
        for each in self.unchecked:
            if found := _UNUSED_CONTEXT.fullmatch(each.reason):
                unused[found["cause"]].append((found["context"], each.reason))
            else:
                reasons.setdefault(each.reason, []).append(each.runbook)
        for cause, contexts in unused.items():
            names = listing(sorted(name for name, _ in contexts), 3)
            several = f"{len(contexts)} contexts were not used ({names}): {cause}"
            reasons[several if contexts[1:] else contexts[0][1]] = [ALL_RUNBOOKS]
        return reasons

    @property
    def lacks_contexts(self) -> bool:
        return any(each.reason.startswith(NO_CONTEXT) for each in self.unchecked)

    @property
    def exit_code(self) -> int:
        if self.findings:
            return 1
        return 3 if any(each.matters for each in self.unchecked) else 0
