"""Collects what the rules say, and turns it into a report at any moment."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from msgspec import structs

from kube.objects import Ref, ref_of
from runbooks.catalog import UNEXPLAINED
from runbooks.core.errors import NoDownstream, OverBudget, Problem, Unknown
from runbooks.core.model import ClusterInfo, Verdict
from runbooks.core.names import CLUSTERS
from runbooks.core.redaction import redact_fields
from runbooks.core.wording import count, listing, run_command
from runbooks.fleet.controllers import OUT_OF_DATE, stopped_controllers
from runbooks.fleet.identity import is_local
from runbooks.fleet.lineage import affected, lineage
from runbooks.format.runbook import Runbook
from runbooks.probes.clusters import ClusterSet, empty_workspace, use_management_cluster
from runbooks.probes.detection import Detection
from runbooks.probes.readings import distinct
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.triage.common_traits import in_common
from runbooks.triage.deliveries import in_progress, notices
from runbooks.triage.folding import Candidate, fold
from runbooks.triage.memory import Memory
from runbooks.triage.report import (
    ALL_RUNBOOKS,
    NO_CONTEXT,
    Finding,
    MissedCheck,
    Report,
    Verdicts,
)

MAX_REASONS = 5


@dataclass
class RunbookResult:
    """`base` is set once its rules have been applied to every object of their kinds.

    `seen_downstream` holds the targets that were judged again through a downstream context.
    """

    runbook: Runbook
    base: Scope | None = None
    doubts: list[Unknown] = field(default_factory=list)
    detections: dict[Ref, Detection] = field(default_factory=dict)
    noticed: list[Detection] = field(default_factory=list)
    failures: list[Unknown] = field(default_factory=list)
    not_applicable: str = ""
    # On a downstream cluster, which has no targets to go through.
    is_ruled_out: bool = False
    seen_downstream: set[Ref] = field(default_factory=set)


class Results:
    """`done` counts the runbooks, contexts and `proxied` clusters that have been checked."""

    def __init__(
        self,
        here: ClusterInfo,
        view: View,
        runbooks: list[Runbook],
        broken: Sequence[Problem],
        detailed: float,
        memory: Memory,
    ) -> None:
        self.here, self.view, self.done, self._detailed = here, view, 0, detailed
        self.by_runbook = [RunbookResult(each) for each in runbooks]
        self.proxied = 0
        self.with_context: set[Ref] = set()
        self.general = [
            MissedCheck(Path(file).stem, f"{file} has mistakes. Run `fleetmedic lint` on it")
            for file in dict.fromkeys(problem.file for problem in broken)
        ]
        if reason := _wrong_place(here, view.clusters):
            self.general.append(MissedCheck(ALL_RUNBOOKS, reason))
        # The catch-all is not one of the library's runbooks.
        self._never_clear = {UNEXPLAINED}
        if not reason and (empty := empty_workspace(view.clusters, view.management)):
            self.general.append(MissedCheck(ALL_RUNBOOKS, empty))
            self._never_clear |= {each.id for each in runbooks if each.about_fleet}
        self._memory = memory

    def report(self) -> Report:
        candidates = [
            Candidate(each.runbook, detection)
            for each in self.by_runbook
            for _, detection in sorted(each.detections.items())
            if detection.found
        ]
        # A finding's evidence may need reads of its own, and those can fail too.
        sizes = Counter[str]()
        shown = {each: self._finding(each, sizes) for each in fold(candidates)}
        findings = list(shown.values())
        unchecked = self._unchecked(candidates)
        troubled = {each.runbook for each in unchecked} | {each.runbook.id for each in candidates}
        swept = (each.runbook.id for each in self.by_runbook if each.base)
        is_complete = self._on_management and self.done >= len(self.by_runbook)
        found = [each.detection for each in candidates]
        noticed = (each for result in self.by_runbook for each in result.noticed)
        return Report(
            here=self.here,
            time=self.view.moment,
            done=self.done,
            total=len(self.by_runbook) + len(self.view.clusters.downstream) + self.proxied,
            findings=findings,
            in_common=self._in_common(shown) if is_complete else {},
            unchecked=redact_fields(unchecked),
            clear=[each for each in swept if each not in troubled | self._never_clear],
            not_applicable={
                each.runbook.id: each.not_applicable
                for each in self.by_runbook
                if each.not_applicable
            },
            in_progress=in_progress(self.view, found, self._memory) if is_complete else [],
            notices=list(notices(self.view, noticed, self._memory)) if is_complete else [],
            verdicts=self._verdicts(shown) if self._memory.is_kept else Verdicts(),
        )

    @property
    def _on_management(self) -> bool:
        return self.here.role in ("management", "unknown")

    def _finding(self, candidate: Candidate, sizes: Counter[str]) -> Finding:
        """Each is worked out once, however many reports contain it."""
        detection, as_before = candidate.detection, self._memory.as_before
        finding = as_before(detection, partial(_outline, candidate))
        sizes[finding.group] += 1
        if sizes[finding.group] <= self._detailed:
            finding = as_before((detection, "details"), partial(_with_details, finding, detection))
        if not (candidate.explains or candidate.could_be):
            return finding
        return replace(finding, explains=dict(candidate.explains), could_be=candidate.could_be)

    def _in_common(self, shown: dict[Candidate, Finding]) -> dict[str, str]:
        groups = defaultdict(list)
        for candidate, finding in shown.items():
            groups[finding.group].append(candidate.detection)
        return {
            group: self._memory.as_before(frozenset(found), partial(in_common, found, self.view))
            for group, found in groups.items()
        }

    def _verdicts(self, shown: dict[Candidate, Finding]) -> Verdicts:
        own: dict[Ref, Finding] = {}
        below: dict[Ref, Finding] = {}
        for candidate, finding in shown.items():
            for each in (candidate, *candidate.folded):
                if obj := each.detection.scope.obj:
                    own.setdefault(ref_of(obj), finding)
                    with suppress(AttributeError, TypeError):
                        for ref in lineage(obj, self.view.management).values():
                            below.setdefault(ref, finding)
        not_absent: dict[tuple[str, Ref], Verdict] = {
            (each.runbook.id, ref): detection.verdict
            for each in self.by_runbook
            for ref, detection in each.detections.items()
            if detection.verdict != "absent"
        }
        done = (each for each in self.by_runbook if each.base or each.is_ruled_out)
        swept = {each.runbook.id for each in done if not each.failures}
        recognised = frozenset(
            ref
            for each in self.by_runbook
            for ref, detection in each.detections.items()
            if detection.found and not detection.unconfirmed and each.runbook.id != UNEXPLAINED
        )
        unreached = frozenset(self._without_context())
        return Verdicts(own, below, not_absent, swept, unreached, recognised)

    def _unchecked(self, candidates: list[Candidate]) -> list[MissedCheck]:
        unreached, unchecked = [x.path for x in self._without_context()], list(self.general)
        for each in self.by_runbook:
            watches = each.base and each.runbook.watched_downstream
            unchecked += _missed(each, unreached if watches else [])
        faults = self.view.management.faults()
        untold = [text for text in faults if not any(text in each.reason for each in unchecked)]
        unchecked += [MissedCheck(ALL_RUNBOOKS, reason) for reason in untold[:MAX_REASONS]]
        if self.done >= len(self.by_runbook) and self._on_management:
            unchecked += self._unchecked_controllers(candidates, unchecked)
        return unchecked

    def _unchecked_controllers(
        self, candidates: list[Candidate], unchecked: list[MissedCheck]
    ) -> list[MissedCheck]:
        """Whatever the runbooks say, nothing is clear unless the controllers are seen to run."""
        try:
            stopped = stopped_controllers(self.view.management, self.view.clusters.workspace)
        except Unknown as error:
            told = any(each.reason == str(error) and each.matters for each in unchecked)
            return [] if told else [MissedCheck(ALL_RUNBOOKS, f"Fleet's controllers: {error}")]
        targets = (each.detection.target for each in candidates if stopped)
        found = {each.ref.path for each in targets if each.kind == "Deployment"}
        return [MissedCheck(ALL_RUNBOOKS, OUT_OF_DATE.format(x)) for x in stopped if x not in found]

    def _without_context(self) -> list[Ref]:
        def remote() -> list[Ref]:
            clusters = self.view.management.find(CLUSTERS, self.view.clusters.workspace)
            return [ref_of(cluster) for cluster in clusters if not is_local(cluster)]

        with suppress(Unknown):
            has_begun = any(each.base for each in self.by_runbook)
            refs = self.view.management.once("remote clusters", remote) if has_begun else []
            return [ref for ref in refs if ref not in self.with_context]
        return []


def _wrong_place(here: ClusterInfo, clusters: ClusterSet) -> str:
    if here.role == "downstream":
        return f"{here.context} is a downstream cluster. {use_management_cluster(clusters)}"
    if here.role == "no-fleet":
        return f"Fleet is not installed on {here.context}. Choose another --context"
    if own := not clusters.workspace and clusters.own_workspaces():
        return f"You may only read some workspaces. Choose one with --namespace: {listing(own, 10)}"
    return ""


def _outline(candidate: Candidate) -> Finding:
    detection = candidate.detection
    with detection.scope.view.focus.on(detection.scope.obj):
        clusters, bundles = affected(detection.reached(), detection.scope.view.management)
        return Finding(
            runbook=candidate.runbook,
            target=redact_fields(detection.target),
            confidence=detection.verdict,
            cause=detection.cause(with_text=False),
            clusters=frozenset(clusters),
            bundles=frozenset(bundles),
            needs_context=detection.needs_context,
            is_everywhere=detection.rule.reach != "target",
            read_through=way.server if (way := detection.scope.proxied) else "",
        )


def _with_details(outline: Finding, detection: Detection) -> Finding:
    unseen = [str(each) for each in detection.unseen]
    with detection.scope.view.focus.on(detection.scope.obj):
        cause, evidence, unseen = redact_fields((detection.cause(), detection.evidence(), unseen))
        stage, since = detection.stage_and_start()
    return replace(
        outline,
        is_detailed=True,
        cause=cause,
        evidence=evidence,
        unseen=list(dict.fromkeys(unseen)),
        readings=distinct(detection.scope.everything_read()),
        stage=stage,
        since=since,
    )


def _missed(result: RunbookResult, unreached: list[str]) -> Iterator[MissedCheck]:
    runbook, without_context = result.runbook.id, list(unreached)
    missed = [MissedCheck(runbook, str(error)) for error in result.failures]
    left_out = defaultdict(list)
    for ref, detection in sorted(result.detections.items()):
        if detection.verdict != "unknown":
            continue
        if isinstance(error := detection.unseen[0], NoDownstream):
            without_context.append(error.cluster)
        elif isinstance(error, OverBudget):
            left_out[str(error), detection.rule.optional].append(ref.path)
        else:
            downstream = ref in result.seen_downstream
            missed.append(MissedCheck(runbook, str(error), downstream, detection.rule.optional))
    for (limit, optional), paths in left_out.items():
        how = run_command(runbook, ["NAMESPACE/NAME"])
        reason = f"{limit}, and left out {listing(paths)}. To check one, run `{how}`"
        missed.append(MissedCheck(runbook, reason, optional=optional))
    ordered = sorted(dict.fromkeys(missed), key=lambda each: not each.matters)
    yield from ordered[:MAX_REASONS]
    if rest := ordered[MAX_REASONS:]:
        yield structs.replace(rest[0], reason=f"{count(rest, 'more reason')} like these")
    if clusters := sorted(set(without_context)):
        yield MissedCheck(runbook, f"{NO_CONTEXT} {listing(clusters, 3)}", True)
