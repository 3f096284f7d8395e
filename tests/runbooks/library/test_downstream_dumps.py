"""A dump that was taken on a downstream cluster, with nothing of the management cluster."""

import json

import pytest

from runbooks.authoring.testing import START
from runbooks.core.clock import SimulatedClock
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from tests.harness.cli import fleetmedic

NAMESPACE = "cattle-fleet-system"


def cluster_info_dump(name, folder, cluster=None):
    """It has pods, Deployments and their logs, and no Secrets or StatefulSets."""
    scenario = load_scenario(find_scenarios()[name])
    cluster = cluster or scenario.expect.findings[0].target.partition("/")[2]
    sandbox = Simulation(scenario, SimulatedClock(START)).sandboxes[cluster]
    home = folder / NAMESPACE
    home.mkdir()
    for resource, version, kind in (
        ("pods", "v1", "Pod"),
        ("deployments.apps", "apps/v1", "Deployment"),
    ):
        items = sandbox.find(resource, NAMESPACE)
        listed = {"apiVersion": version, "kind": f"{kind}List", "items": items}
        (home / f"{kind.lower()}s.json").write_text(json.dumps(listed))
    for pod in sandbox.find("pods", NAMESPACE):
        name, lines = pod["metadata"]["name"], []
        for container in (each["name"] for each in pod["spec"]["containers"]):
            about = f"logs for container {container} of pod {NAMESPACE}/{name} ===="
            logged = [line.text for line in sandbox.logs(NAMESPACE, name, container)]
            lines += [f"==== START {about}", *logged, f"==== END {about}"]
        (home / name).mkdir()
        (home / name / "logs.txt").write_text("\n".join(lines) + "\n")
    return str(folder)


@pytest.mark.parametrize(
    "incident",
    [
        "agent-bootstrap-stuck",
        "agent-cannot-reach-manager",
        "agent-leader-election-panic",
        "agent-tls-untrusted",
    ],
)
def test_the_agents_incident_is_the_one_finding(incident, tmp_path):
    done = fleetmedic("triage", "--from", cluster_info_dump(incident, tmp_path), "-o", "json")
    assert [each["runbook"] for each in json.loads(done.out)["findings"]] == [incident]


@pytest.mark.parametrize(("cluster", "is_downstream"), [("edge-1", True), ("management", False)])
def test_a_healthy_agent_does_not_clear_the_installation(cluster, is_downstream, tmp_path):
    done = fleetmedic("triage", "--from", cluster_info_dump("healthy", tmp_path, cluster))
    assert (done.code, "is a downstream cluster" in done.out) == (3, is_downstream)
