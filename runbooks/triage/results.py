"""Collects what the rules say, and turns it into a report at any moment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from kube.objects import Object, Ref, ref_of
from runbooks.catalog import UNEXPLAINED
from runbooks.core.clock import parse_time
from runbooks.core.errors import NoDownstream, Problem, Unknown
from runbooks.core.model import ClusterInfo
from runbooks.core.names import CLUSTERS
from runbooks.core.paths import dig, values_at
from runbooks.core.redaction import redact_fields
from runbooks.core.wording import count, listing
from runbooks.fleet.controllers import OUT_OF_DATE, stopped_controllers
from runbooks.fleet.identity import is_local
from runbooks.fleet.lineage import affected
from runbooks.fleet.rancher import display_name
from runbooks.format.runbook import Runbook
from runbooks.probes.clusters import ClusterSet, empty_workspace, use_management_cluster
from runbooks.probes.detection import Detection
from runbooks.probes.readings import distinct
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.triage.common_traits import in_common
from runbooks.triage.deliveries import in_progress, notices
from runbooks.triage.folding import Candidate, fold
from runbooks.triage.report import (
    ALL_RUNBOOKS,
    NO_CONTEXT,
    ClusterState,
    Finding,
    MissedCheck,
    Report,
)

MAX_REASONS = 5

READY, SILENT = "Ready", "Silent"

_ready = values_at("status.conditions[type=Ready].status")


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
        self._findings: dict[Detection, Finding] = {}

    def report(self) -> Report:
        candidates = [
            Candidate(each.runbook, detection)
            for each in self.by_runbook
            for _, detection in sorted(each.detections.items())
            if detection.found
        ]
        # A finding's evidence may need reads of its own, and those can fail too.
        sizes = Counter[str]()
        findings = [self._finding(each, sizes) for each in fold(candidates)]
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
            in_common=in_common(findings, self.view) if is_complete else {},
            unchecked=redact_fields(unchecked),
            clear=[each for each in swept if each not in troubled | self._never_clear],
            not_applicable={
                each.runbook.id: each.not_applicable
                for each in self.by_runbook
                if each.not_applicable
            },
            clusters=self.view.management.once("overview", self._overview),
            in_progress=in_progress(self.view, found) if is_complete else [],
            notices=list(notices(self.view, noticed)) if is_complete else [],
        )

    @property
    def _on_management(self) -> bool:
        return self.here.role in ("management", "unknown")

    def _overview(self) -> list[ClusterState]:
        """Troubled clusters first. Empty if they cannot be read, which the runbooks report."""
        if not self._on_management:
            return []
        with suppress(Unknown):
            clusters = self.view.management.find(CLUSTERS, self.view.clusters.workspace)
            states = [_cluster_state(each, self.view) for each in clusters]
            states.sort(key=lambda each: (each.state == READY, each.state != SILENT))
            return redact_fields(states)
        return []

    def _finding(self, candidate: Candidate, sizes: Counter[str]) -> Finding:
        """Each is worked out once, however many reports of progress contain it."""
        detection = candidate.detection
        finding = self._findings.get(detection) or _outline(candidate)
        sizes[finding.group] += 1
        if sizes[finding.group] <= self._detailed and not finding.is_detailed:
            finding = _with_details(finding, detection)
        self._findings[detection] = finding
        return replace(finding, explains=dict(candidate.explains), could_be=candidate.could_be)

    def _unchecked(self, candidates: list[Candidate]) -> list[MissedCheck]:
        unreached, unchecked = self._clusters_without_context(), list(self.general)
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

    def _clusters_without_context(self) -> list[str]:
        def remote() -> list[Ref]:
            clusters = self.view.management.find(CLUSTERS, self.view.clusters.workspace)
            return [ref_of(cluster) for cluster in clusters if not is_local(cluster)]

        with suppress(Unknown):
            has_begun = any(each.base for each in self.by_runbook)
            refs = self.view.management.once("remote clusters", remote) if has_begun else []
            return [ref.path for ref in refs if ref not in self.with_context]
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
    clusters, bundles = affected(candidate.objects, detection.scope.view.management)
    return Finding(
        runbook=candidate.runbook,
        target=redact_fields(detection.target),
        confidence=detection.verdict,
        cause=detection.cause(with_text=False),
        clusters=frozenset(clusters),
        bundles=frozenset(bundles),
        read_through=way.server if (way := detection.scope.proxied) else "",
    )


def _with_details(outline: Finding, detection: Detection) -> Finding:
    unseen = [str(each) for each in detection.unseen]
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
    for ref, detection in result.detections.items():
        if detection.verdict != "unknown":
            continue
        if isinstance(error := detection.unseen[0], NoDownstream):
            without_context.append(error.cluster)
        else:
            downstream = ref in result.seen_downstream
            missed.append(MissedCheck(runbook, str(error), downstream, detection.rule.optional))
    ordered = sorted(dict.fromkeys(missed), key=lambda each: not each.matters)
    yield from ordered[:MAX_REASONS]
    if rest := ordered[MAX_REASONS:]:
        yield structs.replace(rest[0], reason=f"{count(rest, 'more reason')} like these")
    if clusters := sorted(set(without_context)):
        yield MissedCheck(runbook, f"{NO_CONTEXT} {listing(clusters, 3)}", True)


def _cluster_state(cluster: Object, view: View) -> ClusterState:
    seconds, known = None, True
    with suppress(TypeError, ValueError):
        last_seen = parse_time(dig(cluster, "status", "agent", "lastSeen"))
        seconds, known = view.present.age(last_seen)
    state = dig(cluster, "status", "display", "state")
    if seconds is None:
        state = "WaitCheckIn"
    elif seconds > view.fleet.silent_after:
        state = SILENT
    elif not known:
        state = "Unknown"
    elif not state:
        state = {"True": READY, "False": "NotReady"}.get(str(_ready(cluster)[0]), "Unknown")
    ref, bundles = ref_of(cluster), dig(cluster, "status", "display", "readyBundles")
    ready, shown = str(bundles or ""), display_name(cluster)
    return ClusterState(ref.namespace, ref.name, str(state), seconds, ready, known, shown)
