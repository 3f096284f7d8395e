"""How Fleet's objects belong together: GitRepo, Bundle, BundleDeployment and Cluster."""

from collections.abc import Iterable
from contextlib import suppress

from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig
from runbooks.fleet.rancher import display_name, maker_of

_OWNER_LABELS = {
    names.BUNDLES: names.BUNDLE_LABEL,
    names.GITREPOS: names.REPO_LABEL,
    names.HELMOPS: names.HELMOP_LABEL,
}
_RANCHERS_ID = f'metadata.labels["{names.RANCHER_CLUSTER_LABEL}"]'


def lineage(obj: Object, reader: CachedReader) -> dict[str, Ref]:
    """The object and what it belongs to, by resource."""
    # The object is kept too, so that no other gets its id.
    return reader.once(("lineage", id(obj)), lambda: (obj, _lineage(obj, reader)))[1]


def _lineage(obj: Object, reader: CachedReader) -> dict[str, Ref]:
    ref, labels = ref_of(obj), labels_of(obj)
    found = {}
    if ref.resource in (names.BUNDLES, names.BUNDLE_DEPLOYMENTS):
        workspace = workspace_of(obj)
        for resource, label in _OWNER_LABELS.items():
            if isinstance(name := labels.get(label), str):
                found[resource] = Ref(resource, workspace, name)
    if ref.resource == names.BUNDLES and (maker := maker_of(obj)):
        found |= {maker.resource: maker} if maker.resource == names.MANAGED_CHARTS else {}
    if ref.resource == names.RANCHER_CLUSTERS:
        with suppress(Unknown):
            workspace = str(dig(obj, "spec", "fleetWorkspaceName") or "")
            if twins := reader.having(names.CLUSTERS, workspace, _RANCHERS_ID, ref.name):
                found[names.CLUSTERS] = ref_of(twins[0])
    if ref.resource == names.BUNDLE_DEPLOYMENTS and (cluster := _cluster_of(obj, reader)):
        found[names.CLUSTERS] = cluster
    return found | {ref.resource: ref}


def cluster_name(deployment: Object, reader: CachedReader) -> str:
    """What people call the cluster of a BundleDeployment: under Rancher, its display name."""
    if not (ref := lineage(deployment, reader).get(names.CLUSTERS)):
        return ""
    with suppress(Unknown):
        for cluster in reader.having(*ref[:2], "metadata.name", ref.name):
            return display_name(cluster) or ref.name
    return ref.name


def workspace_of(obj: Object) -> str:
    if obj["kind"] == "BundleDeployment":
        return str(labels_of(obj).get(names.BUNDLE_NAMESPACE_LABEL) or "")
    return str(obj["metadata"].get("namespace") or "")


def deployments_of(reader: CachedReader, *, owner: Object) -> list[Object]:
    """The BundleDeployments of a Cluster, a Bundle or a source."""
    ref = ref_of(owner)
    if ref.resource == names.BUNDLE_DEPLOYMENTS:
        return [owner]
    if ref.resource == names.CLUSTERS:
        namespace = dig(owner, "status", "namespace")
        return reader.find(names.BUNDLE_DEPLOYMENTS, str(namespace)) if namespace else []
    if ref.resource == names.MANAGED_CHARTS:
        return [x for each in bundles_of(reader, owner) for x in deployments_of(reader, owner=each)]
    if label := _OWNER_LABELS.get(ref.resource):
        selector = f"{label}={ref.name},{names.BUNDLE_NAMESPACE_LABEL}={ref.namespace}"
        return reader.find(names.BUNDLE_DEPLOYMENTS, "", selector)
    return []


def bundles_of(reader: CachedReader, source: Object, *, whole: bool = False) -> list[Object]:
    """Those of a source that are not being deleted. With `whole`, all or Unknown."""
    ref, find = ref_of(source), reader.find_all if whole else reader.find
    if ref.resource == names.MANAGED_CHARTS:
        found = [each for each in find(names.BUNDLES, ref.namespace) if maker_of(each) == ref]
    else:
        found = find(names.BUNDLES, ref.namespace, f"{_OWNER_LABELS[ref.resource]}={ref.name}")
    return [each for each in found if not dig(each, "metadata", "deletionTimestamp")]


def affected(objects: Iterable[Object], reader: CachedReader) -> tuple[set[Ref], set[Ref]]:
    """The clusters and bundles that a fault in these objects reaches, as far as can be seen."""
    clusters, bundles = set(), set()
    for obj in objects:
        related = [obj]
        with suppress(Unknown):
            related += deployments_of(reader, owner=obj)
        for each in related:
            refs = lineage(each, reader)
            clusters.add(refs.get(names.CLUSTERS))
            bundles.add(refs.get(names.BUNDLES))
    return set(filter(None, clusters)), set(filter(None, bundles))


def _cluster_of(deployment: Object, reader: CachedReader) -> Ref | None:
    labels = labels_of(deployment)
    namespace, name = labels.get(names.CLUSTER_NAMESPACE_LABEL), labels.get(names.CLUSTER_LABEL)
    if isinstance(namespace, str) and isinstance(name, str):
        return Ref(names.CLUSTERS, namespace, name)
    # Older releases do not label it.
    with suppress(Unknown):
        own = deployment["metadata"].get("namespace")
        return next(map(ref_of, reader.having(names.CLUSTERS, "", "status.namespace", own)), None)
    return None
