"""Matches contexts to Fleet Clusters, and judges again what had needed their side."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace

from kube.access import Reader
from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.core.names import CLUSTERS, RANCHER_CLUSTER_LABEL
from runbooks.core.paths import dig
from runbooks.fleet import identity
from runbooks.fleet.lineage import lineage
from runbooks.format.runbook import Runbook
from runbooks.language.expressions import unexpected
from runbooks.probes.detection import Detection, judge
from runbooks.probes.scope import Scope
from runbooks.probes.view import PARALLEL_CONTEXTS, View
from runbooks.triage.report import ALL_RUNBOOKS, MissedCheck
from runbooks.triage.results import Results

Open = tuple[Runbook, Ref, Detection]

_TICK_SECONDS = 0.2


def look_downstream(results: Results) -> Iterator[int]:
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


def _collect(future: Future[list[Open]], context: str, results: Results) -> None:
    try:
        for verdict in future.result():
            _keep(results, *verdict)
    except Exception as error:
        cause = error if isinstance(error, Unknown) else unexpected(error)
        reason = f"context {context} was not used: {cause}"
        results.general.append(MissedCheck(ALL_RUNBOOKS, reason, downstream=True))


def _keep(results: Results, runbook: Runbook, ref: Ref, detection: Detection) -> None:
    """Of two contexts for one cluster, the one that saw more counts."""
    known = results.detections[runbook.id]
    if not (earlier := known.get(ref)):
        known[ref] = detection
        results.seen_downstream.add((runbook.id, ref))
        return
    needed_it = any(isinstance(each, NoDownstream) for each in earlier.unseen)
    # What the management cluster failed to show stays a failure of the management cluster.
    if needed_it:
        results.seen_downstream.add((runbook.id, ref))
    if needed_it or len(detection.unseen) <= len(earlier.unseen):
        known[ref] = detection


class _Matcher:
    def __init__(self, results: Results) -> None:
        self._results, view = results, results.view
        self._clusters: defaultdict[str, list[Object]] = defaultdict(list)
        self._namespaces: set[str] = set()
        self._open: defaultdict[Ref | None, list[Open]] = defaultdict(list)
        with suppress(Unknown):
            for cluster in view.management.find(CLUSTERS, view.clusters.workspace):
                self._namespaces.add(view.agent_namespace(cluster))
                for mark in (
                    dig(cluster, "spec", "clientID"),
                    labels_of(cluster).get(RANCHER_CLUSTER_LABEL),
                ):
                    self._clusters[str(mark)].append(cluster)
        for runbook in results.runbooks:
            for ref, detection in results.detections.get(runbook.id, {}).items():
                if obj := detection.scope.obj:
                    owner = lineage(obj, view.management).get(CLUSTERS)
                    self._open[owner].append((runbook, ref, detection))

    def judge_again(self, context: Reader) -> list[Open]:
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
        verdicts = []
        for runbook, ref, earlier in (
            each for match in matches for each in self._open.get(match, ())
        ):
            scope = Scope(replace(earlier.scope.setting, view=view), earlier.scope.obj)
            verdicts.append((runbook, ref, judge(runbook, scope, self._results.doubts[runbook.id])))
        for cluster in matches.values():
            verdicts += self._found_only_here(cluster, view)
        return verdicts

    def _found_only_here(self, cluster: Object, view: View) -> Iterator[Open]:
        ref = ref_of(cluster)
        judged = {runbook.id for runbook, each, _ in self._open.get(ref, ()) if each == ref}
        for runbook in self._results.runbooks:
            setting = self._results.settings.get(runbook.id)
            if setting and runbook.watches_downstream and runbook.id not in judged:
                scope = Scope(replace(setting, view=view), cluster)
                detection = judge(runbook, scope, self._results.doubts[runbook.id])
                if detection.verdict != "absent":
                    yield runbook, ref, detection
