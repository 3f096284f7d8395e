"""What Rancher adds to Fleet's objects: names for people, and Bundles that it makes itself."""

from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.releases import in_series, rancher_releases, series_of
from runbooks.core.versions import version_of

_CLUSTER_API = "cluster.x-k8s.io/"
_OWNER_NAME = "objectset.rio.cattle.io/owner-name"
_OWNER_KIND = "objectset.rio.cattle.io/owner-gvk"
_OWNERS = {
    "management.cattle.io/v3, Kind=ManagedChart": names.MANAGED_CHARTS,
    "provisioning.cattle.io/v1, Kind=Cluster": names.PROVISIONING_CLUSTERS,
}


def display_name(cluster: Object) -> str:
    """What Rancher's UI calls a Cluster. Empty if that is its own name, or it is no Cluster."""
    if cluster["kind"] != "Cluster":
        return ""
    shown = labels_of(cluster).get(names.DISPLAY_NAME_LABEL) or dig(cluster, "spec", "displayName")
    return shown if isinstance(shown, str) and shown != ref_of(cluster).name else ""


def maker_of(bundle: Object | None) -> Ref | None:
    """The object of Rancher's from which it has made this Bundle."""
    annotations = dig(bundle, "metadata", "annotations")
    resource = _OWNERS.get(str(dig(annotations, _OWNER_KIND)))
    if not (bundle and resource) or bundle["kind"] != "Bundle":
        return None
    return Ref(resource, ref_of(bundle).namespace, str(dig(annotations, _OWNER_NAME)))


def made_by_rancher(_: CachedReader, *, bundle: Object | None) -> Object | None:
    maker = maker_of(bundle)
    kind = "ManagedChart" if maker and maker.resource == names.MANAGED_CHARTS else "Cluster"
    return {"kind": kind, "name": maker.name} if maker else None


def what_to_change(obj: Object | None) -> str:
    """Most advice speaks of Git or fleet.yaml, and a Bundle or HelmOp of Rancher's has neither."""
    owners = (str(dig(x, "apiVersion")) for x in items_of(dig(obj, "metadata", "ownerReferences")))
    if dig(obj, "kind") == "HelmOp" and any(each.startswith(_CLUSTER_API) for each in owners):
        return (
            "Rancher makes this HelmOp for a cluster's autoscaler, and would undo an edit."
            " Its chart is in the Setting cluster-autoscaler-chart-repository."
        )
    if not (maker := maker_of(obj)):
        return ""
    if maker.resource == names.MANAGED_CHARTS:
        return (
            f"Rancher makes this Bundle from the ManagedChart {maker.path}, so it has no GitRepo"
            " or fleet.yaml. Change its values, version and options in the ManagedChart's spec."
        )
    return (
        f"Rancher makes this Bundle for its cluster {maker.name}, and would undo an edit. It has no"
        " GitRepo or fleet.yaml, so only the objects on the cluster can be changed."
    )


def fleet_series(_: CachedReader, *, rancher: str) -> str:
    series = series_of(version_of(rancher))
    if not (known := in_series(rancher_releases(), series)):
        raise Unknown(f"this release does not know which Fleet comes with Rancher {series}")
    return series_of(rancher_releases()[known[0]])
