"""Opens the way through Rancher's proxy to a few clusters that no given context reaches."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from kube.access import Reader
from kube.errors import Forbidden, KubeError, Unauthorized
from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.core.names import CLUSTERS, RANCHER_CLUSTER_LABEL, RANCHER_CLUSTERS
from runbooks.core.paths import dig
from runbooks.core.status import current_condition
from runbooks.fleet.identity import is_local
from runbooks.fleet.lineage import lineage
from runbooks.probes.view import View

# Every request passes through Rancher, which may be struggling already.
MAX_CLUSTERS = 20
SCOPED_TOKEN = (
    "your token is scoped to one cluster, so Rancher refuses it for this one. Use a token with no"
    " scope, or add --downstream-context"
)
_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")


def clusters_to_reach(view: View, objects: Iterable[Object | None]) -> list[Object]:
    """The first few of Rancher's clusters that these objects are or belong to."""
    found: dict[Ref, Object] = {}
    for obj in filter(None, objects) if view.clusters.is_behind_rancher() else ():
        if len(found) >= MAX_CLUSTERS:
            break
        with suppress(Unknown):
            ref = lineage(obj, view.management).get(CLUSTERS)
            cluster = ref and ref not in found and view.management.get(ref)
            if ref and cluster and RANCHER_CLUSTER_LABEL in labels_of(cluster):
                found |= {} if is_local(cluster) else {ref: cluster}
    return list(found.values())


def reach(view: View, objects: Iterable[Object | None]) -> bool:
    """Tries their clusters side by side, and says whether there were any."""
    clusters = clusters_to_reach(view, objects)
    clusters = [each for each in clusters if not view.has_context_for(each)]
    with ThreadPoolExecutor(MAX_CLUSTERS) as pool:
        for cluster in clusters:
            pool.submit(open_way, view, cluster)
    return bool(clusters)


def open_way(view: View, cluster: Object) -> None:
    """Raises Unknown. Later Views get the same answer at once, so a dead tunnel costs one wait."""
    reached, ref = view.clusters.reached, ref_of(cluster)
    try:
        reached[ref] = _answering(view, cluster)
    except Unknown as error:
        reached[ref] = NoDownstream(ref.path, f"it could not be read through Rancher: {error}")
        raise


def _answering(view: View, cluster: Object) -> Reader:
    cluster_id = labels_of(cluster)[RANCHER_CLUSTER_LABEL]
    # The id is from an object, and becomes part of the URL that gets the credential.
    if not (isinstance(cluster_id, str) and _DNS_LABEL.fullmatch(cluster_id)):
        raise Unknown(f"its label {RANCHER_CLUSTER_LABEL} is not the id of a cluster")
    if reason := _known_obstacle(view, cluster, cluster_id):
        raise Unknown(reason)
    reader = view.clusters.through_rancher(cluster_id)
    try:
        reader.version()
    except Unauthorized:
        # The same token has just been accepted for the management cluster.
        raise Unknown(SCOPED_TOKEN) from None
    except Forbidden:
        raise Unknown("you have no rights on that cluster") from None
    except KubeError as error:
        raise Unknown(str(error)) from None
    return reader


def _known_obstacle(view: View, cluster: Object, cluster_id: str) -> str:
    own = None
    with suppress(Unknown):
        own = view.management.get(Ref(RANCHER_CLUSTERS, "", cluster_id))
    workspace = dig(own, "spec", "fleetWorkspaceName")
    if cluster_id == "local" or workspace not in (None, ref_of(cluster).namespace):
        return f"Rancher's cluster {cluster_id} is another one"
    is_down = dig(current_condition(own, "Connected"), "status") == "False"
    return "its tunnel is down" if is_down else ""
