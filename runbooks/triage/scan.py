"""Runs every runbook's `detect` over one shared read, then checks the downstream contexts."""

import math
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from runbooks.catalog import UNEXPLAINED, Catalog
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.model import ClusterInfo
from runbooks.language.expressions import unexpected
from runbooks.probes import detection
from runbooks.probes.clusters import ClusterSet, identify_user, locate
from runbooks.probes.scope import Answers, Scope
from runbooks.probes.view import View
from runbooks.triage.downstream import check_downstream
from runbooks.triage.folding import causes_first
from runbooks.triage.memory import Memory
from runbooks.triage.report import Report
from runbooks.triage.results import Results, RunbookResult

# Requests that no list can answer, for each kind. It keeps them from growing with the fleet.
SINGLE_READS = 40
PARALLEL_READS = 4
# The part of the time that may go into reports of progress.
PROGRESS_SHARE = 0.1

_LARGE_KINDS = (names.BUNDLE_DEPLOYMENTS, names.BUNDLES, names.CLUSTERS, names.GITREPOS)


def triage(
    clusters: ClusterSet,
    catalog: Catalog,
    progress: Callable[[Report], None] | None = None,
    only: Collection[str] | None = None,
    detailed: float = math.inf,
    *,
    reader: CachedReader | None = None,
    memory: Memory | None = None,
) -> Report:
    """Raises NoConnection. `progress` gets a report so far; what it raises ends the triage.

    `only` names the runbooks to apply, if not all. Evidence takes time to write, so only the first
    `detailed` findings of each group get theirs. With a `reader`, its lists are not read again.
    """
    runbooks = causes_first(each.runbook for each in (*catalog, catalog.working(UNEXPLAINED)))
    runbooks = [each for each in runbooks if not each.is_procedure]
    runbooks = [each for each in runbooks if only is None or each.id in only]
    pool = ThreadPoolExecutor(PARALLEL_READS)
    try:
        memory = memory or Memory(identify_user(clusters), is_kept=False)
        reader = reader or clusters.read(bulk=True, cached=True, budget=SINGLE_READS)
        for resource in _LARGE_KINDS if memory.focus.outdated is None else ():
            pool.submit(_read_ahead, reader, resource, clusters.workspace)
        view = View(clusters, reader, downstream=(), through_rancher=False, focus=memory.focus)
        here = locate(clusters, reader, memory.user)
        if memory.is_kept:
            fleet = view.fleet
            memory.assume("Fleet", (here.role, here.fleet, fleet.namespace, fleet.silent_after))
        results = Results(here, view, runbooks, catalog.problems, detailed, memory)
        report_progress = _throttled(progress, results)
        report_progress()
        answers: Answers = {}
        for each in sorted(results.by_runbook, key=_largest_kind):
            base = Scope(view, each.runbook, catalog.library, answers=answers)
            _detect(each, base, here, memory)
            results.done += 1
            report_progress()
        for contexts_done in check_downstream(results):
            results.done += contexts_done
            report_progress()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return results.report()


def _read_ahead(reader: CachedReader, resource: str, workspace: str) -> None:
    with suppress(Unknown):
        reader.find(resource, "" if resource == names.BUNDLE_DEPLOYMENTS else workspace)


def _largest_kind(result: RunbookResult) -> int:
    """Rules about the smaller kinds can run while the larger lists are still arriving."""
    targets = result.runbook.target_resources
    return -min((_LARGE_KINDS.index(each) for each in targets if each in _LARGE_KINDS), default=9)


def _detect(result: RunbookResult, base: Scope, here: ClusterInfo, memory: Memory) -> None:
    runbook = result.runbook
    try:
        if runbook.about_fleet and here.role == "downstream":
            own = detection.judge(runbook, base.on(None), [])
            result.is_ruled_out = own.verdict == "absent"
            if own.found and not runbook.only_notices:
                result.detections[own.target.ref] = own
        elif not (runbook.about_fleet and here.role == "no-fleet"):
            _sweep(result, base, memory)
    except detection.NotApplicable as reason:
        result.not_applicable = str(reason)
    except Exception as error:
        # One rule that fails must not take the others down.
        memory.crashes[runbook.id] = unexpected(error)
    if crash := memory.crashes.get(runbook.id):
        result.failures = [crash]
    reasons = [*map(str, result.doubts), *map(str, result.failures)]
    memory.assume(runbook.id, (result.not_applicable, reasons))


def _sweep(result: RunbookResult, base: Scope, memory: Memory) -> None:
    runbook = result.runbook
    result.doubts = detection.check_requirements(runbook, base.view)
    if not runbook.only_notices:
        new, result.failures = detection.sweep(runbook, base, result.doubts)
        result.detections, result.base = memory.completed(runbook.id, new), base
    new = detection.sweep(runbook.for_notices, base, result.doubts).detections
    noticed = sorted(memory.completed((runbook.id, "notices"), new).items())
    result.noticed = [each for _, each in noticed if each.found]


def _throttled(progress: Callable[[Report], None] | None, results: Results) -> Callable[[], None]:
    """With thousands of findings a report is slow to make, so fewer are made."""
    due, reported = 0.0, -1

    def report_progress() -> None:
        nonlocal due, reported
        if progress and results.done > reported and (began := time.monotonic()) >= due:
            progress(results.report())
            due, reported = began + (time.monotonic() - began) / PROGRESS_SHARE, results.done

    return report_progress
