"""The clusters of a session, each behind a Mirror, and how current they are together."""

import threading
from dataclasses import replace

from kube.access import Reader, Watchable
from kube.mirror import Change, Mirror
from kube.mirror.answers import Notify
from runbooks.core.names import GROUP
from runbooks.probes.clusters import ClusterSet

# Each watch is a thread and a connection. What gets none is polled.
MANAGEMENT_WATCHES = 48
DOWNSTREAM_WATCHES = 48


class Mirrors:
    """A dump is left as it is, and then there is no `main` Mirror."""

    def __init__(self, clusters: ClusterSet, notify: Notify) -> None:
        self._direct, self._notify = clusters, notify
        self._mirrors: dict[int, Mirror] = {}
        self._lock, self._is_closed = threading.Lock(), False
        management = self._of(clusters.management, MANAGEMENT_WATCHES, vital=GROUP)
        self.main = management if isinstance(management, Mirror) else None

    def clusters(self) -> ClusterSet:
        """Each ClusterSet remembers for itself which context is which cluster."""
        direct = self._direct
        share = DOWNSTREAM_WATCHES // max(len(direct.downstream), 1)
        return replace(
            direct,
            management=self.main or direct.management,
            downstream=[self._of(each, share) for each in direct.downstream],
            # Rancher may be struggling already, so no connection through it is held open.
            through_rancher=lambda cluster_id: self._of(direct.through_rancher(cluster_id), 0),
            matched={},
            reached={},
        )

    def all(self) -> list[Mirror]:
        with self._lock:
            return list(self._mirrors.values())

    def advance(self) -> list[Change]:
        return [change for each in self.all() for change in each.advance()]

    def close(self) -> None:
        self._is_closed = True
        for each in self.all():
            each.close()

    def _of(self, reader: Reader, watches: int, *, vital: str = "") -> Reader:
        with self._lock:
            if self._is_closed or not isinstance(reader, Watchable):
                return reader
            if id(reader) not in self._mirrors:
                mirror = Mirror(reader, self._notify, watches=watches, vital=vital)
                self._mirrors[id(reader)] = mirror
            return self._mirrors[id(reader)]


def unmirrored(reader: Reader) -> Reader:
    """For a question that is asked once, and whose answer must be from this very moment."""
    return reader.source if isinstance(reader, Mirror) else reader
