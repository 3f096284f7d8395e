"""The functions that a probe can `call`. Their names, arguments and results are part of the format.

Each takes the cluster's reader and the probe's `with`, returns plain data, and raises `Unknown`
for what it cannot check.
"""

from collections.abc import Callable
from typing import Any

from runbooks.fleet import (
    charts,
    commits,
    content,
    controllers,
    dependencies,
    drift,
    emptiness,
    expected,
    leftovers,
    lineage,
    managers,
    pods,
    rancher,
    releases,
    rollouts,
    server_url,
    starvation,
    targeting,
    untargeted,
)

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "blocked_by": dependencies.blocked_by,
    "blockers_of": dependencies.blockers_of,
    "blocked_by_namespace": starvation.blocked_by_namespace,
    "chart_sources": charts.chart_sources,
    "clusters_without_deployment": expected.clusters_without_deployment,
    "commits_seen": commits.commits_seen,
    "container_faults": pods.container_faults,
    "content_proof": content.content_proof,
    "deployment_error": releases.deployment_error,
    "deployment_state": dependencies.deployment_state,
    "deployments_of": lineage.deployments_of,
    "deployments_without_bundle": leftovers.deployments_without_bundle,
    "edited_objects": drift.edited_objects,
    "files_cut_at_dashes": charts.files_cut_at_dashes,
    "fleet_series": rancher.fleet_series,
    "helm_release_name": releases.helm_release_name,
    "is_empty": emptiness.is_empty,
    "made_by_rancher": rancher.made_by_rancher,
    "managers_of": managers.managers_of,
    "missing_controllers": controllers.missing_controllers,
    "missing_deployments": expected.missing_deployments,
    "paused_by": managers.paused_by,
    "last_edit": managers.last_edit,
    "registrations_of": leftovers.registrations_of,
    "removed_by_rollback": commits.removed_by_rollback,
    "rollout_of": rollouts.rollout_of,
    "targeted_clusters": targeting.targeted_clusters,
    "unready_workloads": pods.unready_workloads,
    "who_answers": server_url.who_answers,
    "why_no_targets": untargeted.why_no_targets,
}
