"""Whether a kubeconfig context is a given Fleet Cluster. Names prove nothing, so none is used."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import urlsplit

from kube.objects import Object, Ref
from kube.store import labels_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.names import LOCAL_AGENT_NAMESPACE, RANCHER_CLUSTER_LABEL, SYSTEM_NAMESPACES
from runbooks.core.paths import dig

RANCHER_PATH = "/k8s/clusters/"


@dataclass(frozen=True)
class Fingerprint:
    """`client_ids` has an entry, perhaps empty, for each namespace with an agent's ConfigMap."""

    server: str
    uid: str
    client_ids: dict[str, str]


def is_local(cluster: Object) -> bool:
    metadata = cluster["metadata"]
    return (metadata.get("namespace"), metadata["name"]) == ("fleet-local", "local")


def agent_namespace(cluster: Object, controller_namespace: str) -> str:
    reported = dig(cluster, "status", "agent", "namespace")
    return str(reported or dig(cluster, "spec", "agentNamespace") or controller_namespace)


def cluster_uid(reader: CachedReader) -> str:
    """The uid of kube-system, which lives as long as the cluster. Empty if it cannot be read."""
    with suppress(Unknown):
        return str(dig(reader.get(Ref("namespaces", "", "kube-system")), "metadata", "uid") or "")
    return ""


def uid_digest(uid: str) -> str:
    """What is recorded of a cluster's uid, since an agent may register with the uid itself."""
    return sha256(uid.encode()).hexdigest()[:16] if uid else ""


def through_rancher(server: str) -> bool:
    return RANCHER_PATH in server


def fingerprint(reader: CachedReader, agent_namespaces: Iterable[str]) -> Fingerprint:
    """Raises Unknown if a ConfigMap cannot be read: it might have shown another cluster."""
    wanted = set(agent_namespaces)
    client_ids = {}
    for namespace in sorted(wanted | {*SYSTEM_NAMESPACES, LOCAL_AGENT_NAMESPACE}):
        try:
            config_map = reader.get(Ref("configmaps", namespace, "fleet-agent"))
        except Unknown:
            if namespace in wanted:
                raise
            continue
        if config_map:
            client_ids[namespace] = _client_id(config_map)
    return Fingerprint(reader.endpoint.server, cluster_uid(reader), client_ids)


def is_cluster(
    seen: Fingerprint, cluster: Object, namespace: str, management: Fingerprint
) -> bool | None:
    """True on a strong match and no mismatch, False on a mismatch, None if nothing shows either."""
    signs = {_by_agent(seen, cluster, namespace), _by_rancher_url(seen, cluster, management)}
    if False in signs:
        return False
    if True in signs:
        return True
    return False if seen.uid and seen.uid == management.uid else None


def _by_agent(seen: Fingerprint, cluster: Object, namespace: str) -> bool | None:
    wanted = dig(cluster, "spec", "clientID")
    # An agent without a configured id registers with the uid of kube-system.
    held = {where: each or seen.uid for where, each in seen.client_ids.items()}
    if held.get(namespace):
        return bool(held[namespace] == wanted)
    if wanted and wanted in (seen.uid, *held.values()):
        return True
    # A cluster that runs a Fleet of its own has that agent beside any other.
    return False if any(held[where] for where in held.keys() - {LOCAL_AGENT_NAMESPACE}) else None


def _by_rancher_url(seen: Fingerprint, cluster: Object, management: Fingerprint) -> bool | None:
    wanted = labels_of(cluster).get(RANCHER_CLUSTER_LABEL)
    # Ids repeat between Ranchers, so the host must be the one that manages this cluster.
    hosts = {urlsplit(management.server).netloc}
    with suppress(ValueError):
        hosts.add(urlsplit(str(dig(cluster, "status", "apiServerURL") or "")).netloc)
    if not (wanted and through_rancher(seen.server) and urlsplit(seen.server).netloc in hosts):
        return None
    return seen.server.rpartition(RANCHER_PATH)[2].strip("/") == wanted


def _client_id(config_map: Object) -> str:
    try:
        return str(json.loads(config_map["data"]["config"]).get("clientID") or "")
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Unknown("the agent's ConfigMap has no readable configuration") from None
