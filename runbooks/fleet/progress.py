"""Which version of its Bundle a BundleDeployment has been given, and which it runs."""

from collections.abc import Callable

from kube.objects import Object
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.paths import dig
from runbooks.core.status import current_condition
from runbooks.fleet.route import Route


def commit_of(obj: Object | None) -> str:
    return str(labels_of(obj).get(names.COMMIT_LABEL) or "") if obj else ""


def release_test(bundle: Object) -> Callable[[Object], bool]:
    """A quick test that neither `targeted` nor `released` can stop at a BundleDeployment."""
    commit, staged = labels_of(bundle).get(names.COMMIT_LABEL), dict[str, bool]()

    def is_released(deployment: Object) -> bool:
        spec = deployment.get("spec") or {}
        wanted = spec.get("deploymentID", "")
        if spec.get("stagedDeploymentID") != wanted or spec.get("waitingForValues"):
            return False
        if "deletionTimestamp" in deployment["metadata"]:
            return False
        if (spec.get("paused") or spec.get("offSchedule")) and not is_applied(deployment):
            return False
        if wanted not in staged:
            staged[wanted] = is_staged(bundle, deployment)
        return staged[wanted] and labels_of(deployment).get(names.COMMIT_LABEL) == commit

    return is_released


def is_settled(deployment: Object) -> bool:
    """The same for the stages from `applied` on."""
    status = deployment.get("status") or {}
    has_it = status.get("appliedDeploymentID") == dig(deployment, "spec", "deploymentID")
    if not (has_it and status.get("ready") and status.get("nonModified")):
        return False
    # After a failed install, the earlier release can still be ready.
    return "False" not in [each.get("status") for each in status.get("conditions") or ()]


def running_commit(route: Route) -> str:
    """Empty if it is an earlier one: Fleet changes the label before the agent has deployed."""
    deployment = route.deployment
    installed = dig(current_condition(deployment, "Installed"), "status")
    if not (deployment and is_applied(deployment)) or installed == "False":
        return ""
    is_released = deployment["spec"].get("stagedDeploymentID") == deployment["spec"]["deploymentID"]
    is_labelled_early = route.bundle and not is_staged(route.bundle, deployment)
    is_labelled_early = is_labelled_early and commit_of(deployment) == commit_of(route.bundle)
    return commit_of(deployment) if is_released and not is_labelled_early else ""


def is_staged(bundle: Object, deployment: Object) -> bool:
    """The name of a Content starts with the checksum of the Bundle's files."""
    checksum = dig(bundle, "status", "resourcesSha256Sum") or ""
    spec = deployment.get("spec") or {}
    is_elsewhere = spec.get("helmChartOptions") or spec.get("ociContents")
    staged = spec.get("stagedDeploymentID") or ""
    return bool(is_elsewhere) or checksum[:61] in staged or staged != spec.get("deploymentID")


def is_applied(deployment: Object | None) -> bool:
    wanted = dig(deployment, "spec", "deploymentID")
    return bool(wanted) and wanted == dig(deployment, "status", "appliedDeploymentID")
