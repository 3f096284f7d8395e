"""The clusters at one moment: a fixed time, and nothing read twice. To read again, make another."""

from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy

from kube.access import Endpoint, Reader
from kube.objects import Object, Ref, ref_of, uid_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present, format_time
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.fleet import identity
from runbooks.fleet.identity import Fingerprint
from runbooks.fleet.installation import Installation
from runbooks.probes.clusters import ClusterSet, own_agent_namespace
from runbooks.probes.focus import Focus

# All at once, so that those which do not answer cost one timeout together.
PARALLEL_CONTEXTS = 256


class Unproven(Unknown):
    """Nothing shows whether this context is the cluster. The engineer may vouch for it."""

    def __init__(self, cluster: Object, reader: Reader, uid: str) -> None:
        context, path = reader.endpoint.context, ref_of(cluster).path
        super().__init__(f"nothing shows that context {context} is cluster {path}")
        self.cluster, self.reader, self.uid = cluster, reader, uid


class View:
    """`downstream` is the reader of each context that may be believed, by default all given.

    `vouched` holds what the engineer vouches for: a Cluster's uid, a context and its cluster's uid.
    With `through_rancher`, a cluster without a context is read that way, if it has been reached.
    """

    def __init__(
        self,
        clusters: ClusterSet,
        reader: CachedReader | None = None,
        *,
        downstream: Sequence[CachedReader] | None = None,
        vouched: Collection[tuple[str, str, str]] = (),
        check_identity: bool = False,
        through_rancher: bool = True,
        focus: Focus | None = None,
    ) -> None:
        self.clusters, self.focus = clusters, focus or Focus()
        self.management = reader or clusters.read()
        self.present = Present(clusters.clock)
        self.moment = self.present.moment
        self.now = "" if self.present.is_guess else format_time(self.moment)
        self.fleet = Installation.of(self.management)
        self._downstream = (
            list(map(CachedReader, clusters.downstream)) if downstream is None else downstream
        )
        self._vouched = vouched
        self._check_identity = check_identity
        self._through_rancher: dict[Ref, CachedReader] = {}
        self._reached = clusters.reached if through_rancher else {}

    def without_rancher(self) -> "View":
        """The same moment, as it is seen through the given contexts alone."""
        other = copy(self)
        other._reached, other._through_rancher = {}, {}
        return other

    @property
    def readers(self) -> list[CachedReader]:
        return [self.management, *self._downstream, *self._through_rancher.values()]

    def faults(self) -> list[str]:
        return [text for reader in (self.management, *self._downstream) for text in reader.faults()]

    def agent_namespace(self, cluster: Object | None) -> str:
        """Without a Cluster, we are on the agent's own cluster."""
        if cluster is None:
            return own_agent_namespace(self.management) or self.fleet.namespace
        return identity.agent_namespace(cluster, self.fleet.namespace)

    @property
    def has_contexts(self) -> bool:
        return bool(self._downstream or self._reached)

    def has_context_for(self, cluster: Object) -> bool:
        with suppress(Unknown):
            return bool(self._context_of(cluster))
        return False

    def proxied(self, cluster: Ref | None) -> Endpoint | None:
        """The way through Rancher, if this View has read the cluster that way."""
        reader = self._through_rancher.get(cluster) if cluster else None
        return reader.endpoint if reader else None

    def reader_of(self, cluster: Object | None) -> CachedReader:
        """The cluster's own API server. Raises Unknown unless a context is shown to be it."""
        if cluster is None or identity.is_local(cluster):
            return self.management
        try:
            return self._context_of(cluster)
        except NoDownstream:
            if not (reached := self._reached.get(ref := ref_of(cluster))):
                raise
        if isinstance(reached, Unknown):
            raise reached.with_traceback(None)
        reader = self.management.once((ref, id(reached)), lambda: CachedReader(reached))
        self._through_rancher[ref] = self._identify(cluster, [reader])
        return reader

    def _context_of(self, cluster: Object) -> CachedReader:
        if not self._downstream:
            raise NoDownstream(ref_of(cluster).path)
        known, then = self.clusters.matched.get(uid_of(cluster), (None, ""))
        candidates = [each for each in self._downstream if each.uncached is known]
        # The same address may lead elsewhere by now, as a port-forward does.
        if candidates and not self._check_identity and identity.cluster_uid(candidates[0]) == then:
            return candidates[0]
        found = self._identify(cluster, candidates or self._downstream)
        if uid := uid_of(cluster):
            self.clusters.matched[uid] = found.uncached, identity.cluster_uid(found)
        return found

    def is_cluster(self, seen: Fingerprint, cluster: Object) -> bool | None:
        def own() -> Fingerprint:
            return Fingerprint(
                self.management.endpoint.server, identity.cluster_uid(self.management), {}
            )

        management = self.management.once("own fingerprint", own)
        return identity.is_cluster(seen, cluster, self.agent_namespace(cluster), management)

    def _identify(self, cluster: Object, contexts: Sequence[CachedReader]) -> CachedReader:
        path, namespaces = ref_of(cluster).path, [self.agent_namespace(cluster)]
        self._read_in_parallel(contexts, namespaces)
        matches, reasons = [], list[Unknown]()
        for reader in contexts:
            context = reader.endpoint.context
            try:
                seen = identity.fingerprint(reader, namespaces)
            except Unknown as error:
                reasons.append(NoDownstream(path, f"{context} could not be identified: {error}"))
                continue
            verdict = self.is_cluster(seen, cluster)
            if verdict or (verdict is None and self._is_vouched(cluster, context, seen)):
                matches.append(reader)
            elif verdict is None:
                reasons.insert(0, Unproven(cluster, reader.uncached, identity.uid_digest(seen.uid)))
        if matches:
            # A context that goes through Rancher dies with the agents that we may have to fix.
            return min(matches, key=lambda r: identity.through_rancher(r.endpoint.server))
        given = ", ".join(reader.endpoint.context for reader in contexts[:5])
        raise next(iter(reasons), NoDownstream(path, f"{given} is another cluster"))

    def _read_in_parallel(
        self, contexts: Sequence[CachedReader], namespaces: Iterable[str]
    ) -> None:
        def warm(reader: CachedReader) -> None:
            with suppress(Unknown):
                identity.fingerprint(reader, namespaces)

        def warm_all() -> None:
            with ThreadPoolExecutor(PARALLEL_CONTEXTS) as pool:
                list(pool.map(warm, contexts))

        if len(contexts) > 1:
            self.management.once(("identified", *namespaces), warm_all)

    def _is_vouched(self, cluster: Object, context: str, seen: Fingerprint) -> bool:
        return (uid_of(cluster), context, identity.uid_digest(seen.uid)) in self._vouched
