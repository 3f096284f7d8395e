"""The functions that a probe can `call`. Their names, arguments and results are part of the format.

Each takes the cluster's `Reads` and the probe's `with`, returns plain data, and raises `Unknown`
for what it cannot see.
"""

from collections.abc import Callable
from typing import Any

from runbooks.fleet import controllers, drift
from runbooks.fleet.calls import deployments, leftovers, pods, targets

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "blocked_by": deployments.blocked_by,
    "blockers_of": deployments.blockers_of,
    "blocked_by_namespace": deployments.blocked_by_namespace,
    "clusters_without_deployment": deployments.clusters_without_deployment,
    "container_faults": pods.container_faults,
    "content_proof": deployments.content_proof,
    "deployment_state": deployments.deployment_state,
    "deployments_of": deployments.deployments_of,
    "deployments_without_bundle": leftovers.deployments_without_bundle,
    "edited_objects": drift.edited_objects,
    "helm_release_name": deployments.helm_release_name,
    "missing_controllers": controllers.missing_controllers,
    "missing_deployments": deployments.missing_deployments,
    "registrations_of": leftovers.registrations_of,
    "targeted_clusters": targets.targeted_clusters,
    "why_no_targets": targets.why_no_targets,
}
