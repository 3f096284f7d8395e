"""Which BundleDeployments exist, and which should."""

from kube.objects import Object
from runbooks.fleet import lineage
from runbooks.fleet.reads import Reads


def deployments_of(reads: Reads, *, owner: Object) -> list[Object]:
    """The BundleDeployments of a Cluster, Bundle, GitRepo or HelmOp."""
    return lineage.deployments_of(owner, reads)
