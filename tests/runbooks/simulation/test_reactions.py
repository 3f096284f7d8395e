import pytest

from kube.access import Write
from kube.objects import Ref
from runbooks.core.errors import FormatError

SHOP = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
WEB = Ref("bundles.fleet.cattle.io", "fleet-default", "shop-web")
EDGE = Ref("clusters.fleet.cattle.io", "fleet-default", "edge-1")
LOCAL = Ref("clusters.fleet.cattle.io", "fleet-local", "local")
STALE = """
management:
  objects: [{kind: Cluster, metadata: {name: "*"}, status: {agent: {lastSeen: now-3h}}}]
"""


def write(box, ref, spec=None):
    metadata = box.get(ref)["metadata"]
    method, body = ("merge", {"spec": spec}) if spec else ("delete", {})
    box.writer().send(Write(ref, metadata["uid"], metadata["resourceVersion"], method, body))


def wait(simulation, seconds):
    simulation.tick()
    simulation.clock.sleep(seconds)
    simulation.tick()


def last_seen(simulation, ref=EDGE):
    return simulation.management.get(ref)["status"]["agent"].get("lastSeen")


def test_reactions_wait_chain_and_fire_again(simulate):
    simulation = simulate("""
        reactions:
          - when: {object: GitRepo/shop, field: spec.branch}
            after: 10
            management:
              objects: [{kind: GitRepo, metadata: {name: shop}, status: {commit: $value}}]
          - when: {object: GitRepo/shop, field: status.commit, equals: two}
            after: 5
            management: {objects: [{kind: Bundle, metadata: {name: shop-web}, status: {at: now}}]}
    """)
    box = simulation.management
    write(box, SHOP, {"branch": "one"})
    wait(simulation, 9)
    assert box.get(SHOP)["status"]["commit"] != "one"
    wait(simulation, 51)
    assert box.get(SHOP)["status"]["commit"] == "one"
    assert "at" not in box.get(WEB)["status"]
    write(box, SHOP, {"branch": "two"})
    wait(simulation, 60)
    assert box.get(WEB)["status"]["at"] == "2026-03-01T12:01:15Z"


@pytest.mark.parametrize("version", ["0.3.5", "0.11.4", "0.16.1"])
@pytest.mark.parametrize("ref", [EDGE, LOCAL], ids=["edge", "local"])
def test_a_redeploy_replaces_the_agent_and_then_it_checks_in(simulate, version, ref):
    reactions = "reactions: [{use: agent-redeploy, for: [local, edge-1]}]"
    simulation = simulate(f"installation: {{fleet: {version}}}{STALE}{reactions}")
    box = simulation.downstream.get(ref.name, simulation.management)
    [old] = box.find("pods", labels="app=fleet-agent")

    def secrets():
        found = box.find("secrets", old["metadata"]["namespace"])
        return [each["metadata"]["name"] for each in found]

    write(simulation.management, ref, {"redeployAgentGeneration": -1})
    wait(simulation, 10)
    assert simulation.management.get(ref)["status"]["agentDeployedGeneration"] == -1
    assert (last_seen(simulation, ref), secrets()) == (None, ["fleet-agent-bootstrap"])
    [new] = box.find("pods", labels="app=fleet-agent")
    assert new["metadata"]["uid"] != old["metadata"]["uid"]
    wait(simulation, 30)
    assert (last_seen(simulation, ref), secrets()) == ("2026-03-01T12:00:30Z", ["fleet-agent"])
    write(simulation.management, ref, {"redeployAgentGeneration": -1})
    wait(simulation, 60)
    assert last_seen(simulation, ref) == "2026-03-01T12:00:30Z"


def test_a_redeploy_works_under_other_names(simulate):
    simulation = simulate(STALE + "reactions: [{use: agent-redeploy, for: edge-1}]", seed=4)
    ref = EDGE._replace(name=simulation.scenario.clusters[0])
    write(simulation.management, ref, {"redeployAgentGeneration": 1})
    wait(simulation, 60)
    assert last_seen(simulation, ref) == "2026-03-01T12:00:30Z"


def test_an_agent_initiated_cluster_is_not_redeployed(simulate):
    simulation = simulate(STALE + "reactions: [{use: agent-redeploy, for: edge-1}]")
    write(simulation.management, EDGE, {"redeployAgentGeneration": 1, "kubeConfigSecret": None})
    wait(simulation, 3600)
    assert last_seen(simulation) == "2026-03-01T09:00:00Z"


def test_a_named_reaction_takes_another_trigger(simulate):
    simulation = simulate(
        STALE + "reactions: [{use: agent-redeploy, for: edge-1, when: {manual: helm}, after: 2}]"
    )
    simulation.did_manual("helm")
    wait(simulation, 60)
    assert last_seen(simulation) == "2026-03-01T12:00:02Z"


def test_a_force_sync_before_the_cure_is_used_up(simulate):
    simulation = simulate("""
        management:
          remove: [Secret/shop-git]
          objects: [{kind: GitRepo, metadata: {name: shop}, status: {commit: new}}]
        reactions:
          - {when: {manual: secret}, management: {restore: [Secret/shop-git]}}
          - {use: force-sync, for: shop, if: [{object: Secret/shop-git, is: set}]}
    """)
    box = simulation.management
    write(box, SHOP, {"forceSyncGeneration": 1})
    simulation.did_manual("secret")
    wait(simulation, 60)
    assert box.get(SHOP)["status"]["updateGeneration"] == 1
    assert box.get(WEB)["metadata"]["labels"]["fleet.cattle.io/commit"] != "new"
    write(box, SHOP, {"forceSyncGeneration": 2})
    wait(simulation, 60)
    bundle = box.get(WEB)
    assert bundle["metadata"]["labels"]["fleet.cattle.io/commit"] == "new"
    assert bundle["status"]["observedGeneration"] == bundle["metadata"]["generation"] == 2


def test_a_deleted_pod_comes_back_with_a_fresh_log(simulate):
    simulation = simulate("""
        downstream: {edge-1: {logs: [{pod: fleet-agent-*, lines: [stuck]}]}}
        reactions:
          - when: {deleted: Pod/fleet-agent-*, on: edge-1}
            after: 5
            downstream: {edge-1: {restore: [Pod/fleet-agent-*]}}
    """)
    box = simulation.downstream["edge-1"]
    pod = Ref("pods", "cattle-fleet-system", "fleet-agent-5d8f7c-abcde")
    for _ in range(2):
        write(box, pod)
        wait(simulation, 5)
        [line] = box.logs(pod.namespace, pod.name, "fleet-agent")
        assert line.time == simulation.clock.now()


def test_heal_follows_the_present_spec(simulate):
    simulation = simulate("""
        management:
          objects: [{kind: BundleDeployment, metadata: {name: shop-web}, spec: {deploymentID: b}}]
        reactions: [{when: start, management: {heal: [BundleDeployment/shop-web, Bundle/typo]}}]
    """)
    simulation.tick()
    found = simulation.management.find(
        "bundledeployments.fleet.cattle.io", labels="fleet.cattle.io/bundle-name=shop-web"
    )
    assert [each["status"]["appliedDeploymentID"] for each in found] == ["b"] * 3
    assert ["Bundle/typo" in miss.message for miss in simulation.misses] == [True]


def test_only_live_agents_keep_checking_in(simulate):
    simulation = simulate("""
        management:
          objects: [{kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-5m}}}]
    """)
    wait(simulation, 3600)
    wait(simulation, 3600)
    assert last_seen(simulation) == "2026-03-01T11:55:00Z"
    assert last_seen(simulation, LOCAL) == "2026-03-01T14:00:00Z"
    assert simulation.management.get(SHOP)["status"]["lastPollingTriggered"].endswith("14:00:00Z")


def test_an_endless_chain_is_a_mistake(simulate):
    simulation = simulate("""
        reactions:
          - when: {object: GitRepo/shop, field: spec.branch}
            management:
              objects: [{kind: GitRepo, metadata: {name: shop}, spec: {branch: x$value}}]
    """)
    write(simulation.management, SHOP, {"branch": "a"})
    with pytest.raises(FormatError, match="without end"):
        simulation.tick()
