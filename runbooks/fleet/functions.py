"""The functions that a probe can `call`. Their names, arguments and results are part of the format.

Each takes the cluster's reader and the probe's `with`, returns plain data, and raises `Unknown`
for what it cannot see.
"""

from collections.abc import Callable, Sequence
from typing import Any

from kube.objects import Object
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig
from runbooks.fleet import (
    content,
    controllers,
    dependencies,
    drift,
    expected,
    leftovers,
    lineage,
    pods,
    releases,
    starvation,
    targeting,
    untargeted,
)
from runbooks.fleet.targets import InvalidTargets


def deployments_of(reader: CachedReader, *, owner: Object) -> list[Object]:
    """The BundleDeployments of a Cluster, Bundle, GitRepo or HelmOp."""
    return lineage.deployments_of(owner, reader)


def deployment_state(reader: CachedReader, *, deployment: Object) -> str:
    """`ErrApplied`, `WaitApplied`, `NotReady`, `OutOfSync`, `Modified` or `Ready`."""
    return dependencies.state_of(deployment)


def helm_release_name(reader: CachedReader, *, deployment: Object) -> str:
    """The name under which the agent installs a BundleDeployment."""
    chosen = dig(deployment, "spec", "options", "helm", "releaseName")
    return str(chosen or releases.release_name(deployment["metadata"]["name"]))


def missing_deployments(reader: CachedReader, *, cluster: Object) -> expected.Gaps:
    """What an agent that connects to this Cluster would not find, and so would uninstall.

    Three lists of `namespace/name`: the `bundles` that target it and have no BundleDeployment
    there, the `gitrepos` and HelmOps that target it and have no Bundle, and the `invalid`
    Bundles without a BundleDeployment there, whose targets Fleet cannot evaluate.
    """
    return expected.gaps(cluster, reader)


def clusters_without_deployment(reader: CachedReader, *, bundle: Object) -> list[Object]:
    """The Clusters that a Bundle targets and that have no BundleDeployment of it."""
    return expected.unserved(bundle, reader)


def blocked_by_namespace(
    reader: CachedReader, *, cluster: Object, only_with_values: bool = False
) -> starvation.Blocked:
    """What waits behind a Cluster whose namespace is gone or being deleted.

    The `bundles` that target it, and the `clusters` with a namespace that come after it in a
    Bundle where it is the first to fail. Whether Fleet stops there depends on its version:
    newer ones only do in Bundles with Helm values, which `only_with_values` keeps.
    """
    return starvation.behind(cluster, reader, only_with_values=only_with_values)


def content_proof(reader: CachedReader, *, deployment: Object) -> content.ContentProof:
    """Hashes a BundleDeployment's Content. Unknown where its data is left out, as in a snapshot.

    The `verdict` is `agent-bug` (intact, and the agent reports the hash of all but the last byte),
    `damaged`, `intact`, `missing`, or `not-stored` (OCI storage or a HelmOp). Also the `content`'s
    name, its unpacked `size`, and the `expected`, `actual` and `reported` hashes, where known.
    """
    return content.prove(deployment, reader)


def blocked_by(reader: CachedReader, *, deployment: Object) -> dependencies.Blockage:
    """Follows a BundleDeployment's `dependsOn` on its cluster.

    `blocked` is true or false. `waits_for` names its own unready dependencies, and `chain` the way
    from it to the first cause. The causes are of three kinds:

    - `roots`, unready by their own fault: `namespace`, `name`, `state` and `message`.
    - `missing`: what is `wanted`, `wanted_by` whom, the `nearest` Bundles, and a `reason`:
      `no-such-bundle`, `not-targeted`, `labels-differ`, `invalid-selector`, or `not-on-cluster`
      if Bundles cannot be read.
    - `cycle`: names that wait for each other, with the first repeated at the end.
    """
    return dependencies.blockage(deployment, reader)


def blockers_of(reader: CachedReader, *, deployment: Object) -> list[Object]:
    """The objects to fix before a BundleDeployment can go on: the causes of `blocked_by`.

    A dependency that does not target the cluster is given as its Bundle. For any other missing
    one, it is the BundleDeployment that asks for it.
    """
    return dependencies.blockers(deployment, reader)


def targeted_clusters(reader: CachedReader, *, owner: Object) -> list[Object]:
    """The Clusters that a GitRepo, HelmOp or Bundle deploys to, by workspace and name.

    Only a Bundle shows what fleet.yaml changes (`overrideTargets`, `doNotDeploy`).
    """
    try:
        return targeting.targeted(owner, reader)
    except InvalidTargets:
        return []


def why_no_targets(reader: CachedReader, *, owner: Object) -> Sequence[untargeted.Cause]:
    """Why a GitRepo, HelmOp or Bundle deploys to no cluster. Empty if it deploys to any.

    Each cause has a `message`, the `nearest` clusters or groups as texts, and a `reason`:
    `no-clusters`, `no-targets`, `empty-target`, `invalid-selector`, `no-such-cluster`,
    `display-name`, `labels`, `no-such-group`, `group-labels`, `empty-group`, `combination`,
    `restricted`, `do-not-deploy` or, as a hint after the others, `other-workspace`.
    """
    return untargeted.causes(owner, reader)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "blocked_by": blocked_by,
    "blockers_of": blockers_of,
    "blocked_by_namespace": blocked_by_namespace,
    "clusters_without_deployment": clusters_without_deployment,
    "container_faults": pods.container_faults,
    "content_proof": content_proof,
    "deployment_state": deployment_state,
    "deployments_of": deployments_of,
    "deployments_without_bundle": leftovers.deployments_without_bundle,
    "edited_objects": drift.edited_objects,
    "helm_release_name": helm_release_name,
    "missing_controllers": controllers.missing_controllers,
    "missing_deployments": missing_deployments,
    "registrations_of": leftovers.registrations_of,
    "targeted_clusters": targeted_clusters,
    "why_no_targets": why_no_targets,
}
