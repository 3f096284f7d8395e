"""The functions that a probe can `call`. Their names, arguments and results are part of the format.

Each takes the cluster's `Reads` and the probe's `with`, returns plain data, and raises `Unknown`
for what it cannot see.
"""

from collections.abc import Callable
from typing import Any

from runbooks.fleet.calls import deployments, targets

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "blocked_by": deployments.blocked_by,
    "clusters_without_deployment": deployments.clusters_without_deployment,
    "content_proof": deployments.content_proof,
    "deployment_state": deployments.deployment_state,
    "deployments_of": deployments.deployments_of,
    "missing_deployments": deployments.missing_deployments,
    "targeted_clusters": targets.targeted_clusters,
    "why_no_targets": targets.why_no_targets,
}
