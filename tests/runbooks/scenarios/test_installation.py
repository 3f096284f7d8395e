import base64
import gzip
import hashlib
import json

import pytest

from kube.objects import Ref, ref_of
from runbooks.scenarios import Simulation, find_scenarios, load_scenario
from tests.harness.scenarios import play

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


def missing_from(stored, written, path=""):
    """The paths that a server pruned or changed. What it added is of no concern."""
    if isinstance(written, dict) and isinstance(stored, dict):
        pairs = [(key, stored.get(key), value) for key, value in written.items()]
    elif isinstance(written, list) and isinstance(stored, list):
        pairs = [(index, *pair) for index, pair in enumerate(zip(stored, written, strict=False))]
    else:
        return [] if stored == written or not (stored or written) else [path]
    return [each for key, *pair in pairs for each in missing_from(*pair, f"{path}.{key}")]


@pytest.mark.parametrize("version", ["0.9.5", "0.11.4", "0.13.4", "0.16.1"])
def test_a_real_server_keeps_every_field(scenario, clock, management, downstream, version):
    case = scenario(f"installation: {{fleet: {version}}}")
    planes = {"management": management, "edge-1": downstream}
    play(case, clock, planes)
    sandboxes = Simulation(case, clock).sandboxes
    for name, plane in planes.items():
        for obj in sandboxes[name].objects():
            del obj["metadata"]["uid"], obj["metadata"]["resourceVersion"]
            assert missing_from(plane.api.get(*ref_of(obj)), obj) == [], ref_of(obj)


def test_reactions_play_on_real_servers(scenario, clock, management, downstream):
    case = scenario("reactions: [{use: agent-redeploy, for: edge-1}, {use: force-sync, for: shop}]")
    playback = play(case, clock, {"management": management, "edge-1": downstream})
    cluster = ("clusters.fleet.cattle.io", "fleet-default", "edge-1")
    repo = ("gitrepos.fleet.cattle.io", "fleet-default", "shop")
    management.api.patch(*cluster, {"spec": {"redeployAgentGeneration": 3}})
    management.api.patch(*repo, {"spec": {"forceSyncGeneration": 1}})
    playback.tick()
    clock.sleep(60)
    playback.tick()
    status = management.api.get(*cluster)["status"]
    assert status["agentDeployedGeneration"] == 3
    assert status["agent"]["lastSeen"] == "2026-03-01T12:00:30Z"
    [pod] = downstream.api.list("pods", labels="app=fleet-agent")
    assert pod["metadata"]["creationTimestamp"] == "2026-03-01T12:00:05Z"
    bundle = management.api.get("bundles.fleet.cattle.io", "fleet-default", "shop-web")
    assert bundle["status"]["observedGeneration"] == bundle["metadata"]["generation"] == 2
