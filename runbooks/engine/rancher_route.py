"""Rancher's proxy as a way to downstream clusters, with the management context's login."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlsplit

from kube.access import Reader, Writer
from kube.errors import KubeError
from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from kube.objects import Ref
from runbooks.core.cached_reader import CachedReader
from runbooks.core.config import ContextConfig
from runbooks.core.names import CLUSTERS, FLEET_WORKSPACES
from runbooks.fleet.identity import RANCHER_PATH, cluster_uid, through_rancher
from runbooks.probes.view import PARALLEL_CONTEXTS

_LOCAL = f"{RANCHER_PATH}local"


class RancherRoute:
    def __init__(self, management: Connection) -> None:
        self._management = management
        self._connections: dict[str, Connection] = {}

    def is_there(self) -> bool:
        """Rancher serves its own cluster at its root too, where only the user's name shows it."""
        path = urlsplit(self._management.reader.endpoint.server).path
        return path == _LOCAL or (not path and bool(self._management.login()))

    def reader(self, cluster_id: str) -> Reader:
        name = f"{cluster_id} through Rancher"
        if name not in self._connections:
            self._connections[name] = self._management.at_path(RANCHER_PATH + cluster_id, name)
        return self._connections[name].reader

    def writer(self, name: str) -> Writer:
        return self._connections[name].writer()

    def own_workspaces(self) -> list[str]:
        """Those of a user who may not see them all. Empty for anybody else."""
        management = self._management
        try:
            if self.is_there() and not management.reader.can("list", Ref(CLUSTERS, "", "")):
                return management.named_in_rights(FLEET_WORKSPACES)
        except KubeError:
            pass
        return []


@dataclass(frozen=True)
class RancherWrites:
    """Only a session that may write through Rancher has this.

    `marked` has each other context that the config marks, with its reader if there is one.
    """

    route: RancherRoute
    marked: Mapping[str, tuple[ContextConfig, Reader | None]]

    def read_only_as(self, cluster: CachedReader) -> list[str]:
        return self._may_be(cluster, [k for k, (own, _) in self.marked.items() if own.read_only])

    def production_as(self, cluster: CachedReader) -> list[str]:
        return self._may_be(cluster, [k for k, (own, _) in self.marked.items() if own.production])

    def _may_be(self, cluster: CachedReader, contexts: list[str]) -> list[str]:
        """Those that are not seen to be another cluster."""

        def is_another(context: str) -> bool:
            if not (reader := self.marked[context][1]):
                return False
            theirs, ours = urlsplit(reader.endpoint.server), urlsplit(cluster.endpoint.server)
            if through_rancher(theirs.path) and theirs.netloc == ours.netloc:
                return theirs.path != ours.path
            uids = cluster_uid(CachedReader(reader)), cluster_uid(cluster)
            return all(uids) and uids[0] != uids[1]

        with ThreadPoolExecutor(PARALLEL_CONTEXTS) as pool:
            others = list(pool.map(is_another, contexts))
        return [each for each, is_other in zip(contexts, others, strict=True) if not is_other]


def management_context(kubeconfig: Kubeconfig, context: str) -> tuple[str, str]:
    """For a downstream cluster's context: that of Rancher's own cluster, and Rancher's address.

    An authorized cluster endpoint leads past Rancher, and shares its user with one that does not.
    """
    servers = kubeconfig.servers()
    own, user = servers[context]
    siblings = [own, *(server for server, other in servers.values() if other == user)]
    rancher = next((x.partition(RANCHER_PATH)[0] for x in siblings if through_rancher(x)), "")
    for wanted in (rancher + _LOCAL, rancher) if rancher else ():
        for name, (server, _) in servers.items():
            if server == wanted and name != context:
                return name, rancher
    return "", rancher
