"""Which clusters are targeted, and why none is."""

from collections.abc import Sequence

from kube.objects import Object
from runbooks.fleet import targeting, untargeted
from runbooks.fleet.reads import Reads
from runbooks.fleet.targets import InvalidTargets


def targeted_clusters(reads: Reads, *, owner: Object) -> list[Object]:
    """The Clusters that a GitRepo, HelmOp or Bundle deploys to, by workspace and name.

    Only a Bundle shows what fleet.yaml changes (`overrideTargets`, `doNotDeploy`).
    """
    try:
        return targeting.targeted(owner, reads)
    except InvalidTargets:
        return []


def why_no_targets(reads: Reads, *, owner: Object) -> Sequence[untargeted.Cause]:
    """Why a GitRepo, HelmOp or Bundle deploys to no cluster. Empty if it deploys to any.

    Each cause has a `message`, the `nearest` clusters or groups as texts, and a `reason`:
    `no-clusters`, `no-targets`, `empty-target`, `invalid-selector`, `no-such-cluster`,
    `display-name`, `labels`, `no-such-group`, `group-labels`, `empty-group`, `combination`,
    `restricted`, `do-not-deploy` or, as a hint after the others, `other-workspace`.
    """
    return untargeted.causes(owner, reads)
