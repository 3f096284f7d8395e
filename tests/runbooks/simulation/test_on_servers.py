"""A scenario shows the product the same on real API servers as in sandboxes."""

import pytest

from kube.access import Write
from kube.errors import Forbidden, NotInstalled, Unreachable
from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from kube.objects import Ref, ref_of
from runbooks.simulation import Simulation
from tests.harness.sampling import on_request

EDGE = Ref("clusters.fleet.cattle.io", "fleet-default", "edge-1")
SHOP = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
SYSTEM = "cattle-fleet-system"
SERVER_ADDS_TO = {"namespaces", "configmaps", "services"}


def reach(played, context="management"):
    return Connection(Kubeconfig.load(str(played.kubeconfig)).select(context), timeout=60)


def send(reader, writer, ref, method, body):
    metadata = reader.get(ref)["metadata"]
    writer.send(Write(ref, metadata["uid"], metadata["resourceVersion"], method, body))


def missing_from(stored, written, path=""):
    """The paths that a server pruned or changed. What it added is of no concern."""
    if isinstance(written, dict) and isinstance(stored, dict):
        pairs = [(key, stored.get(key), value) for key, value in written.items()]
    elif isinstance(written, list) and isinstance(stored, list) and len(stored) == len(written):
        pairs = [(index, *pair) for index, pair in enumerate(zip(stored, written, strict=True))]
    else:
        return [] if stored == written or not (stored or written) else [path]
    return [each for key, *pair in pairs for each in missing_from(*pair, f"{path}.{key}")]


def assert_alike(played, simulation):
    for name, plane in played.planes.items():
        sandbox = simulation.sandboxes[name]
        objects = {ref_of(obj): obj for obj in sandbox.objects()}
        for resource in {ref.resource for ref in objects} - SERVER_ADDS_TO:
            listed = set(map(ref_of, plane.api.list(resource)))
            assert listed == {ref for ref in objects if ref.resource == resource}
        for ref, obj in objects.items():
            del obj["metadata"]["uid"], obj["metadata"]["resourceVersion"]
            # The server's have its real time, and the sandbox's contract test compares the owners.
            obj["metadata"].pop("managedFields", None)
            assert missing_from(plane.api.get(*ref), obj) == [], ref


@pytest.mark.parametrize("version", ["0.9.5", on_request("0.11.4"), "0.16.1", on_request("0.13.4")])
def test_a_real_server_keeps_and_accepts_the_installation(scenario, clock, stage, version):
    case = scenario(f"installation: {{fleet: {version}}}\ncontexts: [edge-1]")
    played = stage(case, clock)
    simulation = Simulation(case, clock)
    assert_alike(played, simulation)
    api = played.planes["management"].api
    one_of_each = {ref_of(obj).resource: obj for obj in simulation.management.objects()}
    for obj in one_of_each.values():
        del obj["metadata"]["resourceVersion"]
        obj["metadata"]["name"] = "copy"
        api.create(obj, dryRun="All")


def test_writes_and_time_have_the_same_effects_again_and_again(scenario, clock, stage):
    case = scenario("""
        contexts: [edge-1, edge-2]
        reactions:
          - {use: agent-redeploy, for: edge-1}
          - {use: force-sync, for: shop}
          - when: {on: edge-2, deleted: Pod/fleet-agent-*}
            after: 3
            downstream: {edge-2: {restore: [Pod/fleet-agent-*, Deployment/fleet-agent]}}
    """)
    pod = Ref("pods", SYSTEM, "fleet-agent-5d8f7c-abcde")
    writes = [
        ("management", EDGE, "merge", {"spec": {"redeployAgentGeneration": 3}}),
        ("management", SHOP, "merge", {"spec": {"forceSyncGeneration": 1}}),
        ("edge-2", pod, "delete", {}),
    ]
    for _ in range(2):
        played, simulation = stage(case, clock), Simulation(case, clock)
        for name, *write in writes:
            live, sandbox = reach(played, name), simulation.sandboxes[name]
            send(live.reader, live.writer(), *write)
            send(sandbox, sandbox.writer(), *write)
            simulation.tick()
        clock.sleep(60)
        simulation.tick()
        assert reach(played).reader.get(EDGE)["status"]["agentDeployedGeneration"] == 3
        assert_alike(played, simulation)
        [controller] = simulation.management.find("pods", SYSTEM, "app=fleet-controller")
        log = (SYSTEM, controller["metadata"]["name"], "fleet-agentmanagement")
        lines = reach(played).reader.logs(*log)
        assert lines == simulation.management.logs(*log)
        assert "Deployed new agent" in lines[-1].text
        assert played.misses == []


def test_limits_old_shapes_and_other_kinds_reach_the_product(scenario, clock, stage):
    case = scenario("""
        contexts: [edge-1]
        management:
          forbid: [pods/log, "list,patch clusters.fleet.cattle.io"]
          objects:
            - kind: GitRepo
              metadata: {name: shop}
              status: {resources: [{name: web, perClusterState!: [{clusterId: a/b}]}]}
        downstream:
          edge-1: {unreachable: true}
        reactions:
          - when: {manual: power-on}
            downstream:
              edge-1:
                unreachable: false
                objects: [{apiVersion: example.com/v1, kind: Widget, metadata: {name: one}}]
    """)
    played = stage(case, clock)
    reader = reach(played).reader
    assert reader.get(SHOP)["status"]["resources"][1]["perClusterState"] == [{}]
    assert reader.get(EDGE)
    assert (reader.can("get", EDGE), reader.can("patch", EDGE)) == (True, False)
    with pytest.raises(Forbidden):
        reader.find(EDGE.resource)
    with pytest.raises(Forbidden):
        reader.logs(SYSTEM, "gitjob-5d8f7c-abcde", "gitjob")
    with pytest.raises(NotInstalled):
        reader.find("restores.resources.cattle.io")
    with pytest.raises(Unreachable):
        reach(played, "edge-1").reader.find("pods")
    played.did_manual("power-on")
    played.planes["edge-1"].grant("alice", ["get"], ["widgets.example.com"])
    assert reach(played, "edge-1").reader.get(Ref("widgets.example.com", "", "one"))


def test_the_reader_role_gives_no_secret_and_no_write(scenario, clock, stage):
    live = reach(stage(scenario("contexts: []"), clock, roles=["reader"]))
    assert live.reader.logs(SYSTEM, "gitjob-5d8f7c-abcde", "gitjob")
    with pytest.raises(Forbidden, match="secrets"):
        live.reader.find("secrets", "fleet-default")
    with pytest.raises(Forbidden, match="patch"):
        send(live.reader, live.writer(), SHOP, "merge", {"spec": {"paused": True}})
