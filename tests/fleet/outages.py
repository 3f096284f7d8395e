"""Ways to cut off the downstream cluster's agent."""

from tests.fleet.lab.installation import field
from tests.harness.kubelet import NODE


def redeploy_agent(fleet):
    generation = fleet.get("clusters", fleet.cluster)["spec"].get("redeployAgentGeneration", 0) + 1
    fleet.patch("clusters", fleet.cluster, {"spec": {"redeployAgentGeneration": generation}})
    fleet.wait(
        lambda: (
            field(fleet.get("clusters", fleet.cluster), "status.agentDeployedGeneration")
            == generation
        ),
        "a new agent",
    )


def wait_for_agent_to_say(fleet, text):
    fleet.wait(lambda: text in fleet.agent_log(), f"the agent to say {text}")


def expire_import_token(fleet):
    """A new agent cannot be scheduled until Fleet has let its token expire."""
    token = f"import-token-{fleet.cluster}"
    fleet.downstream.kubectl("cordon", NODE)
    redeploy_agent(fleet)
    fleet.patch("clusterregistrationtokens", token, {"spec": {"ttl": "1s"}})
    fleet.wait(lambda: not fleet.get("clusterregistrationtokens", token), "the token to expire")
    fleet.wait(lambda: not fleet.agent_log(), "the old agent to end")
    fleet.downstream.kubectl("uncordon", NODE)
    wait_for_agent_to_say(fleet, "Unauthorized")


def lose_namespace(fleet):
    name = fleet.get("clusters", fleet.cluster)["status"]["namespace"]
    fleet.management.api.delete("namespaces", "", name)
    fleet.wait(lambda: not fleet.management.api.get("namespaces", "", name), f"{name} to go")
