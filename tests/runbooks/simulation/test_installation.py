import base64
import gzip
import hashlib
import json

import pytest

from kube.objects import Ref
from runbooks.simulation import Simulation, find_scenarios, load_scenario

HEALTHY = {name: path for name, path in find_scenarios().items() if name.startswith("healthy")}


@pytest.mark.parametrize("name", HEALTHY)
def test_every_deployment_has_a_cluster_and_true_content(name, clock):
    box = Simulation(load_scenario(HEALTHY[name]), clock, seed=name).management
    homes = {each["status"]["namespace"] for each in box.find("clusters.fleet.cattle.io")}
    deployments = box.find("bundledeployments.fleet.cattle.io")
    assert {each["metadata"]["namespace"] for each in deployments} == homes
    for deployment in deployments:
        content = deployment["spec"]["deploymentID"].partition(":")[0]
        stored = box.get(Ref("contents.fleet.cattle.io", "", content))
        data = gzip.decompress(base64.b64decode(stored["content"]))
        assert content == f"s-{hashlib.sha256(data).hexdigest()}"[:63]
        workspace = deployment["metadata"]["labels"]["fleet.cattle.io/bundle-namespace"]
        bundle = box.get(Ref("bundles.fleet.cattle.io", workspace, deployment["metadata"]["name"]))
        assert json.loads(data)["resources"] == bundle["spec"]["resources"]


@pytest.mark.parametrize(
    ("installation", "agent_namespace", "owner", "controller_containers"),
    [
        ("{fleet: 0.3.5}", "fleet-system", "ReplicaSet", 1),
        ("{fleet: 0.9.5}", "cattle-fleet-local-system", "ReplicaSet", 1),
        ("{fleet: 0.10.0}", "cattle-fleet-local-system", "StatefulSet", 3),
        ("{fleet: 0.12.0-rc.1}", "cattle-fleet-local-system", "ReplicaSet", 3),
        ("{rancher: none, namespace: gitops}", "gitops", "ReplicaSet", 3),
    ],
)
def test_the_layout_follows_the_version(
    simulate, installation, agent_namespace, owner, controller_containers
):
    box = simulate(f"installation: {installation}").management
    [agent] = box.find("pods", agent_namespace, "app=fleet-agent")
    assert agent["metadata"]["ownerReferences"][0]["kind"] == owner
    [controller] = box.find("pods", labels="app=fleet-controller")
    assert len(controller["status"]["containerStatuses"]) == controller_containers
    assert box.get(Ref("namespaces", "", "cluster-fleet-local-local-1a3d67d0a899"))


@pytest.mark.sampled
@pytest.mark.parametrize("name", find_scenarios())
def test_every_scenario_plays_for_an_hour_under_any_names(name, clock):
    scenario = load_scenario(find_scenarios()[name])
    for seed in (None, name):
        simulation = Simulation(scenario, clock, seed=seed)
        clock.sleep(3600)
        simulation.tick()
        assert simulation.misses == []
