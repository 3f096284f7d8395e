"""What an upgrade from Fleet 0.11 leaves behind. Fleet 0.11 itself does not run."""

import copy

from tests.fleet.lab.installation import CRDS, SYSTEM, field
from tests.harness.api import ApiError

GITREPOS = "gitrepos.fleet.cattle.io"


def leave_old_status(fleet, name):
    """Store a list under a schema that allows it, then start the controllers on the new one."""
    api = fleet.management.api
    # The GitRepo's status follows its BundleDeployment's, and nothing writes it once scaled down.
    fleet.wait(lambda: field(fleet.get("gitrepos", name), "status.resources"), "its resources")
    fleet.management.kubectl("scale", "deployments", "--all", "-n", SYSTEM, "--replicas=0")
    fleet.wait(lambda: not api.list("pods", SYSTEM), "the controllers to end")

    new = api.get(CRDS, "", GITREPOS)["spec"]["versions"]
    old = copy.deepcopy(new)
    status = old[0]["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]
    status["resources"]["items"] = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    api.patch(CRDS, "", GITREPOS, {"spec": {"versions": old}})

    def stored():
        repo = fleet.get("gitrepos", name)
        unready, *others = repo["status"]["resources"]
        unready["perClusterState"] = [{"clusterId": "fleet-default/edge", "state": "Modified"}]
        for ready in others:
            del ready["perClusterState"]
        try:
            return api.replace(repo, "status")
        except ApiError as error:
            if error.status != 422:
                raise
            return None

    fleet.wait(stored, "the old schema to take effect")
    api.patch(CRDS, "", GITREPOS, {"spec": {"versions": new}})
    fleet.management.kubectl("scale", "deployments", "--all", "-n", SYSTEM, "--replicas=1")


def leave_old_agent(fleet):
    """The new image in the old StatefulSet, which sets no leader election variables."""
    api = fleet.downstream.api
    spec = api.get("deployments.apps", SYSTEM, "fleet-agent")["spec"]
    pod = spec["template"]["spec"]
    [agent] = pod["containers"]
    agent["env"] = [each for each in agent["env"] if "ELECTION" not in each["name"]]

    def container(role):
        return agent | {"name": f"fleet-agent-{role}", "command": ["fleetagent", role]}

    pod["initContainers"] = [container("register")]
    pod["containers"].append(container("clusterstatus"))
    api.delete("deployments.apps", SYSTEM, "fleet-agent")
    api.create(
        {
            "apiVersion": "apps/v1",
            "kind": "StatefulSet",
            "metadata": {"namespace": SYSTEM, "name": "fleet-agent"},
            "spec": {key: spec[key] for key in ("selector", "template")},
        }
    )
