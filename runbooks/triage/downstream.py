"""Reaches Fleet Clusters by a context or through Rancher, and judges again what needed them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import chain, zip_longest
from typing import Any

from kube.access import Reader
from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.core.names import CLUSTERS, RANCHER_CLUSTER_LABEL
from runbooks.core.paths import dig
from runbooks.fleet import identity
from runbooks.fleet.lineage import deployments_of, lineage
from runbooks.language.expressions import unexpected
from runbooks.probes.detection import Detection, judge, target_of
from runbooks.probes.rancher_proxy import clusters_to_reach, open_way
from runbooks.probes.view import PARALLEL_CONTEXTS, View
from runbooks.triage.report import ALL_RUNBOOKS, UNUSED_CONTEXT, MissedCheck
from runbooks.triage.results import Results, RunbookResult

Judged = tuple[RunbookResult, Ref, Detection]
Job = Callable[[], list[Judged]]

_TICK_SECONDS = 0.2


def check_downstream(results: Results) -> Iterator[int]:
    """Yields, several times a second, how many more clusters are done.

    They are read side by side, so a dead one delays no other.
    """
    clusters = results.view.clusters
    if clusters.downstream:
        matcher = _Matcher(results)
        jobs = {
            UNUSED_CONTEXT.format(each.endpoint.context): partial(matcher.judge_again, each)
            for each in clusters.downstream
        }
        yield from _side_by_side(jobs, PARALLEL_CONTEXTS, results)
    if failing := clusters_to_reach(results.view, _with_findings(results)):
        matcher, results.proxied = _Matcher(results), len(failing)
        jobs = {
            f"{target_of(each).label} could not be read through Rancher": partial(
                matcher.judge_through_rancher, each
            )
            for each in failing
        }
        yield from _side_by_side(jobs, len(jobs), results)


def _with_findings(results: Results) -> Iterator[Object | None]:
    """Targets whose cluster had no context. Each runbook gets its turn before any gets another."""
    found = (
        [x.scope.obj for _, x in sorted(each.detections.items()) if x.found]
        for each in results.by_runbook
    )
    for obj in filter(None, chain.from_iterable(zip_longest(*found))):
        if lineage(obj, results.view.management).get(CLUSTERS) not in results.with_context:
            yield obj


def _side_by_side(jobs: Mapping[str, Job], workers: int, results: Results) -> Iterator[int]:
    """Each job's key says what it means if the job fails."""
    pool = ThreadPoolExecutor(workers)
    try:
        pending = {pool.submit(copy_context().run, job): failure for failure, job in jobs.items()}
        while pending:
            done = wait(pending, _TICK_SECONDS, FIRST_COMPLETED).done
            for future in done:
                _collect(future, pending.pop(future), results)
            yield len(done)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _collect(future: Future[list[Judged]], failure: str, results: Results) -> None:
    try:
        for verdict in future.result():
            _keep(*verdict)
    except Exception as error:
        cause = error if isinstance(error, Unknown) else unexpected(error)
        results.general.append(MissedCheck(ALL_RUNBOOKS, f"{failure}: {cause}", downstream=True))


def _keep(result: RunbookResult, ref: Ref, detection: Detection) -> None:
    """Of two contexts for one cluster, the one that saw more counts."""
    known = result.detections
    if not (earlier := known.get(ref)):
        known[ref] = detection
        result.seen_downstream.add(ref)
        return
    needed_it = any(isinstance(each, NoDownstream) for each in earlier.unseen)
    # What the management cluster failed to show stays a failure of the management cluster.
    if needed_it:
        result.seen_downstream.add(ref)
    if needed_it or len(detection.unseen) <= len(earlier.unseen):
        known[ref] = detection


class _Matcher:
    def __init__(self, results: Results) -> None:
        self._results, view = results, results.view
        self._clusters: defaultdict[str, list[Object]] = defaultdict(list)
        self._namespaces: set[str] = set()
        self._open: defaultdict[Ref | None, dict[Ref, Object]] = defaultdict(dict)
        with suppress(Unknown):
            for cluster in view.management.find(CLUSTERS, view.clusters.workspace):
                self._namespaces.add(view.agent_namespace(cluster))
                for mark in (
                    dig(cluster, "spec", "clientID"),
                    labels_of(cluster).get(RANCHER_CLUSTER_LABEL),
                ):
                    self._clusters[str(mark)].append(cluster)
        for result in results.by_runbook:
            for ref, detection in result.detections.items():
                if obj := detection.scope.obj:
                    owner = lineage(obj, view.management).get(CLUSTERS)
                    self._open[owner][ref] = obj
        self._first = {
            each.runbook.id: (each, dict(each.detections)) for each in results.by_runbook
        }

    def judge_again(self, context: Reader) -> list[Judged]:
        """What was absent without this context stays absent, unless `confirm` suffices."""
        reader = CachedReader(context)
        view = self._view(downstream=[reader], through_rancher=False)
        seen = identity.fingerprint(reader, self._namespaces)
        marks = {seen.uid, *seen.client_ids.values(), seen.server.rstrip("/").rpartition("/")[2]}
        candidates = (cluster for mark in marks if mark for cluster in self._clusters.get(mark, ()))
        matches = {ref_of(each): each for each in candidates if view.is_cluster(seen, each)}
        if not matches:
            raise Unknown("nothing shows that it is one of these Fleet Clusters")
        self._results.with_context.update(matches)
        return [
            each for cluster in matches.values() for each in self._judge(cluster, view, context)
        ]

    def judge_through_rancher(self, cluster: Object) -> list[Judged]:
        view = self._view(downstream=())
        open_way(view, cluster)
        way = view.reader_of(cluster).uncached
        self._results.with_context.add(ref_of(cluster))
        return list(self._judge(cluster, view, way))

    def _view(self, **options: Any) -> View:
        first = self._results.view
        return View(first.clusters, first.management, focus=first.focus, **options)

    def _judge(self, cluster: Object, view: View, way: Reader) -> Iterator[Judged]:
        objects = [cluster]
        with suppress(Unknown):
            objects += deployments_of(view.management, owner=cluster)
        watched = {ref_of(each): each for each in objects}
        for ref, obj in (watched | self._open.get(ref_of(cluster), {})).items():
            work = partial(self._verdicts, obj, view, is_watched=ref in watched)
            for runbook, found in view.focus.recall(ref, way.endpoint, work).items():
                yield self._first[runbook][0], ref, found

    def _verdicts(self, obj: Object, view: View, *, is_watched: bool) -> dict[str, Detection]:
        ref, verdicts = ref_of(obj), {}
        for name, (result, earlier) in self._first.items():
            runbook = result.runbook
            watches = is_watched and ref.resource in runbook.watched_downstream
            if result.base and (ref in earlier or watches):
                found = judge(runbook, result.base.on(obj, view), result.doubts)
                if ref in earlier or found.verdict != "absent":
                    verdicts[name] = found
        return verdicts
