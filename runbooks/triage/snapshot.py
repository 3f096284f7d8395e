"""Saves what the library reads, so that triage and runs can be repeated without the cluster."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import NamedTuple

from kube.access import Reader
from kube.dumps import Recorder, write_snapshot
from kube.dumps.capture import Capture
from runbooks.catalog import Catalog
from runbooks.catalog.written import texts_in
from runbooks.core.clock import DumpClock
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig
from runbooks.fleet.secrets import redact_object
from runbooks.format.runbook import Runbook
from runbooks.language.expressions import references
from runbooks.probes import detection
from runbooks.probes.clusters import ClusterSet
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.triage import Report
from runbooks.triage.thorough import thorough_triage


class Snapshot(NamedTuple):
    """`unchecked` holds the reasons for what triage could not see, and the file therefore lacks."""

    captured_at: datetime
    contexts: list[str]
    objects: int
    logs: int
    findings: int
    unchecked: list[str]


class Recording(NamedTuple):
    """A triage, with all that it and the runs that follow would read. Nothing is redacted yet."""

    report: Report
    view: View
    recorders: list[Recorder]

    @property
    def captures(self) -> list[Capture]:
        """The management cluster's comes first."""
        return [each.capture for each in self.recorders]


def record(clusters: ClusterSet, catalog: Catalog) -> Recording:
    """Raises NoConnection."""
    recorders = [Recorder(reader) for reader in (clusters.management, *clusters.downstream)]
    proxy = clusters.through_rancher

    def recorded(cluster_id: str) -> Reader:
        recorders.append(recorder := Recorder(proxy(cluster_id)))
        return recorder

    clusters = replace(clusters, management=recorders[0], downstream=[*recorders[1:]])
    clusters = replace(clusters, through_rancher=recorded, matched={}, reached={})
    report, view = thorough_triage(clusters, catalog)
    for runbook in _needed_later(report, catalog):
        with suppress(detection.NotApplicable):
            base = Scope(view, runbook, catalog.library)
            _read_for_steps(runbook, base, on_downstream=report.here.role == "downstream")
    return Recording(report, view, recorders)


def take_snapshot(clusters: ClusterSet, catalog: Catalog, path: Path) -> Snapshot:
    """Raises NoConnection, or ConfigError if the file cannot be written."""
    report, _, recorders = record(clusters, catalog)
    basis = clusters.clock.basis if isinstance(clusters.clock, DumpClock) else "exact"
    write_snapshot(path, recorders, report.time, redact_object, basis)
    captures = [each.capture for each in recorders]
    return Snapshot(
        captured_at=report.time.replace(microsecond=0),
        contexts=[each.context for each in captures],
        objects=sum(len(each.store.select(kind)) for each in captures for kind in each.resources),
        logs=sum(len(each.logs) for each in captures),
        findings=len(report.findings),
        unchecked=list(report.unchecked_by_reason),
    )


def _needed_later(report: Report, catalog: Catalog) -> list[Runbook]:
    """Those that were found or folded into them, and those that find the risks of an upgrade."""
    groups = ((each.runbook.id, *each.explains, *each.could_be) for each in report.findings)
    found = sorted({runbook for group in groups for runbook in group})
    risks = catalog.risks.rows if report.here.role == "management" else []
    return [*(catalog.working(each).runbook for each in found), *(each for _, each in risks)]


def _read_for_steps(runbook: Runbook, base: Scope, *, on_downstream: bool) -> None:
    """Every name is read, not only those on the way that a run would take today."""
    names = _names_read_by(runbook)
    if on_downstream and runbook.about_fleet:
        scopes = [base.on(None)]
    else:
        doubts = detection.check_requirements(runbook, base.view)
        found = detection.sweep(runbook, base, doubts).detections
        scopes = [each.scope for each in found.values()]
        # `--target` gives no kind, so a run looks for the name among all of the runbook's.
        for ref, resource in product(found, runbook.target_resources):
            with suppress(Unknown):
                base.view.management.get(ref._replace(resource=resource))
    for scope in scopes:
        for name, *key in names:
            with suppress(Unknown):
                dig(scope[name], *key)


def _names_read_by(runbook: Runbook) -> list[tuple[str, ...]]:
    texts = (x for x in texts_in(runbook) if x.language in ("expression", "template"))
    used = (references(text.source, template=text.language == "template") for text in texts)
    return sorted(set[tuple[str, ...]]().union(*used))
