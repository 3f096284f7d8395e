"""Collects what the rules say, and turns it into a report at any moment."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from kube.objects import Ref, ref_of
from kube.text.redaction import redact_text
from runbooks.catalog import UNEXPLAINED
from runbooks.core.errors import NoDownstream, Problem, Unknown
from runbooks.core.model import ClusterInfo
from runbooks.core.names import CLUSTERS
from runbooks.core.wording import count, listing
from runbooks.fleet.controllers import OUT_OF_DATE, stopped_controllers
from runbooks.fleet.identity import is_local
from runbooks.format.runbook import Runbook
from runbooks.probes.clusters import empty_workspace
from runbooks.probes.detection import Detection
from runbooks.probes.scope import Setting
from runbooks.probes.view import View
from runbooks.triage.folding import fold
from runbooks.triage.overview import overview
from runbooks.triage.report import ALL_RUNBOOKS, Finding, MissedCheck, Report

MAX_REASONS = 5

_ELSEWHERE = {
    "downstream": "{} is a downstream cluster. Run this on the management cluster too",
    "no-fleet": "Fleet is not installed on {}. Choose another --context",
}


class Results:
    """The dictionaries are by runbook id. `seen_downstream` holds what a context has re-judged."""

    def __init__(
        self, here: ClusterInfo, view: View, runbooks: list[Runbook], broken: Sequence[Problem]
    ) -> None:
        self.here, self.view, self.runbooks = here, view, runbooks
        self.done = 0
        self.detections: dict[str, dict[Ref, Detection]] = {}
        self.doubts: dict[str, list[Unknown]] = {}
        self.settings: dict[str, Setting] = {}
        self.failures: dict[str, list[Unknown]] = {}
        self.not_applicable: dict[str, str] = {}
        self.seen_downstream: set[tuple[str, Ref]] = set()
        self.with_context: set[Ref] = set()
        self.general = [
            MissedCheck(Path(file).stem, f"{file} has mistakes. Run `fleetmedic lint` on it")
            for file in dict.fromkeys(problem.file for problem in broken)
        ]
        if reason := _ELSEWHERE.get(here.role):
            self.general.append(MissedCheck(ALL_RUNBOOKS, reason.format(here.context)))
        # The catch-all is not one of the library's runbooks.
        self._never_clear = {UNEXPLAINED}
        if not reason and (empty := empty_workspace(view.clusters, view.management)):
            self.general.append(MissedCheck(ALL_RUNBOOKS, empty))
            self._never_clear |= {each.id for each in runbooks if each.about_fleet}

    def report(self) -> Report:
        findings = [
            Finding(runbook, detection)
            for runbook in self.runbooks
            for _, detection in sorted(self.detections.get(runbook.id, {}).items())
            if detection.found
        ]
        unreached, unchecked = self._clusters_without_context(), list(self.general)
        for runbook in self.runbooks:
            watches = runbook.watches_downstream and runbook.id in self.doubts
            unchecked += self._unchecked(runbook.id, unreached if watches else [])
        untold = [
            x for x in self.view.management.faults() if not any(x in y.reason for y in unchecked)
        ]
        unchecked += [MissedCheck(ALL_RUNBOOKS, reason) for reason in untold[:MAX_REASONS]]
        if self.done >= len(self.runbooks) and self.here.role in ("management", "unknown"):
            unchecked += self._controllers_not_seen(findings, unchecked)
        troubled = {each.runbook for each in unchecked} | {each.runbook.id for each in findings}
        troubled |= self._never_clear
        on_management = self.here.role in ("management", "unknown")
        return Report(
            here=self.here,
            time=self.view.moment,
            done=self.done,
            total=len(self.runbooks) + len(self.view.clusters.downstream),
            findings=fold(findings),
            unchecked=[
                MissedCheck(x.runbook, redact_text(x.reason), x.downstream) for x in unchecked
            ],
            clear=[key for key in self.doubts if key in self.detections and key not in troubled],
            not_applicable=dict(self.not_applicable),
            clusters=self.view.management.once("overview", lambda: overview(self.view))
            if on_management
            else [],
        )

    def _controllers_not_seen(
        self, findings: list[Finding], unchecked: list[MissedCheck]
    ) -> list[MissedCheck]:
        """Whatever the runbooks say, nothing is clear unless the controllers are seen to run."""
        try:
            stopped = stopped_controllers(self.view.management, self.view.clusters.workspace)
        except Unknown as error:
            told = any(each.reason == str(error) and not each.downstream for each in unchecked)
            return [] if told else [MissedCheck(ALL_RUNBOOKS, f"Fleet's controllers: {error}")]
        found = {each.target.ref.path for each in findings if each.target.kind == "Deployment"}
        return [MissedCheck(ALL_RUNBOOKS, OUT_OF_DATE.format(x)) for x in stopped if x not in found]

    def _clusters_without_context(self) -> list[str]:
        def remote() -> list[Ref]:
            clusters = self.view.management.find(CLUSTERS, self.view.clusters.workspace)
            return [ref_of(cluster) for cluster in clusters if not is_local(cluster)]

        with suppress(Unknown):
            refs = self.view.management.once("remote clusters", remote) if self.detections else []
            return [ref.path for ref in refs if ref not in self.with_context]
        return []

    def _unchecked(self, runbook: str, unreached: list[str]) -> Iterator[MissedCheck]:
        reasons = {(str(error), False): 1 for error in self.failures.get(runbook, ())}
        without_context = list(unreached)
        for ref, detection in self.detections.get(runbook, {}).items():
            if detection.verdict != "unknown":
                continue
            if isinstance(error := detection.unseen[0], NoDownstream):
                without_context.append(error.cluster)
            else:
                reason = str(error), (runbook, ref) in self.seen_downstream
                reasons[reason] = reasons.get(reason, 0) + 1
        ordered = sorted(reasons, key=lambda reason: reason[1])
        for text, downstream in ordered[:MAX_REASONS]:
            yield MissedCheck(runbook, text, downstream)
        if rest := ordered[MAX_REASONS:]:
            yield MissedCheck(runbook, f"{count(rest, 'more reason')} like these", rest[0][1])
        if clusters := sorted(set(without_context)):
            yield MissedCheck(runbook, f"no downstream context for {listing(clusters, 3)}", True)
