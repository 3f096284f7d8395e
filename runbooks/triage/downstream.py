"""Matches contexts to Fleet Clusters, and judges again what had needed their side."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import product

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
from runbooks.probes.detection import Detection, judge
from runbooks.probes.view import PARALLEL_CONTEXTS, View
from runbooks.triage.report import ALL_RUNBOOKS, MissedCheck
from runbooks.triage.results import Results, RunbookResult

Judged = tuple[RunbookResult, Ref, Detection]

_TICK_SECONDS = 0.2


def check_downstream(results: Results) -> Iterator[int]:
    """Yields, several times a second, how many more contexts are done.

    They are read side by side, so a dead one delays no other.
    """
    readers = results.view.clusters.downstream
    if not readers:
        return
    matcher, pool = _Matcher(results), ThreadPoolExecutor(PARALLEL_CONTEXTS)
    try:
        pending = {pool.submit(matcher.judge_again, reader): reader for reader in readers}
        while pending:
            done = wait(pending, _TICK_SECONDS, FIRST_COMPLETED).done
            for future in done:
                _collect(future, pending.pop(future).endpoint.context, results)
            yield len(done)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _collect(future: Future[list[Judged]], context: str, results: Results) -> None:
    try:
        for verdict in future.result():
            _keep(*verdict)
    except Exception as error:
        cause = error if isinstance(error, Unknown) else unexpected(error)
        reason = f"context {context} was not used: {cause}"
        results.general.append(MissedCheck(ALL_RUNBOOKS, reason, downstream=True))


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
        self._open: defaultdict[Ref | None, list[Judged]] = defaultdict(list)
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
                    self._open[owner].append((result, ref, detection))

    def judge_again(self, context: Reader) -> list[Judged]:
        """What was absent without this context stays absent, unless `confirm` suffices."""
        reader, first = CachedReader(context), self._results.view
        view = View(first.clusters, first.management, downstream=[reader])
        seen = identity.fingerprint(reader, self._namespaces)
        marks = {seen.uid, *seen.client_ids.values(), seen.server.rstrip("/").rpartition("/")[2]}
        candidates = (cluster for mark in marks if mark for cluster in self._clusters.get(mark, ()))
        matches = {ref_of(each): each for each in candidates if view.is_cluster(seen, each)}
        if not matches:
            raise Unknown("nothing shows that it is one of these Fleet Clusters")
        self._results.with_context.update(matches)
        return [each for cluster in matches.values() for each in self._judge(cluster, view)]

    def _judge(self, cluster: Object, view: View) -> Iterator[Judged]:
        own = ref_of(cluster)
        for result, ref, earlier in self._open.get(own, ()):
            scope = earlier.scope.on(earlier.scope.obj, view)
            yield result, ref, judge(result.runbook, scope, result.doubts)
        judged = {(result.runbook.id, ref) for result, ref, _ in self._open.get(own, ())}
        objects = [cluster]
        with suppress(Unknown):
            objects += deployments_of(view.management, owner=cluster)
        for result, obj in product(self._results.by_runbook, objects):
            ref, runbook = ref_of(obj), result.runbook
            watches = ref.resource in runbook.watched_downstream
            if result.base and watches and (runbook.id, ref) not in judged:
                found = judge(runbook, result.base.on(obj, view), result.doubts)
                if found.verdict != "absent":
                    yield result, ref, found
