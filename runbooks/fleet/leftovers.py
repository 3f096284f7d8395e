"""Objects that Fleet should have removed."""

from collections import defaultdict
from typing import TypedDict

from kube.objects import Object
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig
from runbooks.core.trail import MEMBERS, NAMESPACE, Following, note_read

REGISTRATIONS = f"clusterregistrations.{names.GROUP}"


class Registrations(TypedDict):
    total: int
    current_since: str
    outdated: list[Object]
    later: list[Object]


def registrations_of(reader: CachedReader, *, cluster: Object) -> Registrations:
    """A Cluster's ClusterRegistrations: those `outdated` by the current one, and `later` ones.

    The current one is the newest that was granted, and deleting it would revoke the agent's
    credential. So one of the same second is never outdated. `total` counts them all.
    """
    namespace, client = cluster["metadata"]["namespace"], dig(cluster, "spec", "clientID")
    reader.find_all(REGISTRATIONS, namespace)
    own = sorted(reader.having(REGISTRATIONS, namespace, "spec.clientID", client), key=_created)
    current = next((each for each in reversed(own) if dig(each, "status", "granted")), None)
    limit = _created(current) if current else ""
    return {
        "total": len(own),
        "current_since": limit,
        "outdated": [each for each in own if _created(each) < limit],
        "later": [each for each in own if _created(each) >= limit and each is not current],
    }


def deployments_without_bundle(reader: CachedReader, *, cluster: Object) -> list[Object]:
    """A Cluster's BundleDeployments whose Bundle is gone, and that are not being deleted."""
    workspace, own = cluster["metadata"]["namespace"], dig(cluster, "status", "namespace")
    # It is worked out for all at once, but only these changes have this Cluster judged again.
    note_read(names.BUNDLES, MEMBERS)
    note_read(names.BUNDLE_DEPLOYMENTS, NAMESPACE, str(own))
    with Following(None):
        by_namespace = reader.once(("orphans", workspace), lambda: _orphans(reader, workspace))
    return by_namespace.get(own, [])


def _orphans(reader: CachedReader, workspace: str) -> dict[str, list[Object]]:
    bundles = {each["metadata"]["name"] for each in reader.find_all(names.BUNDLES, workspace)}
    selector = f"{names.BUNDLE_NAMESPACE_LABEL}={workspace}"
    found = defaultdict(list)
    for each in reader.find_all(names.BUNDLE_DEPLOYMENTS, "", selector):
        name, metadata = labels_of(each).get(names.BUNDLE_LABEL), each["metadata"]
        if name and name not in bundles and not metadata.get("deletionTimestamp"):
            found[metadata["namespace"]].append(each)
    return found


def _created(obj: Object) -> str:
    return str(obj["metadata"].get("creationTimestamp") or "")
