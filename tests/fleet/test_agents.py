"""The downstream agent is cut off, and a runbook brings it back."""

import base64
import time

import trustme
import yaml

from tests.fleet import outages, upgrades
from tests.fleet.lab import samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.installation import CLUSTER, SYSTEM, WORKSPACE, fleet_object
from tests.fleet.lab.medic import RESOLVED, UNRESOLVED
from tests.fleet.lab.network import EDGE, HOSTS
from tests.harness.kubelet import NODE


def diagnose(fleet, medic, runbook):
    let_time_pass(fleet)
    samples.save(fleet, runbook)
    assert medic.triage() == [(runbook, CLUSTER)]


def assert_recovered(fleet, medic):
    fleet.wait_until_deployed("shop-app", fleet.change_shop())
    assert medic.triage() == []


def registrations(fleet):
    return {each["metadata"]["uid"] for each in fleet.list("clusterregistrations")}


def test_expired_token_twice(fleet, medic):
    for _ in range(2):
        outages.expire_import_token(fleet)
        diagnose(fleet, medic, "agent-bootstrap-stuck")
        old = registrations(fleet)
        medic.run("agent-bootstrap-stuck", approve=["force-redeploy"])
        assert fleet.last_seen()
        assert registrations(fleet) - old
        assert_recovered(fleet, medic)


def test_lost_namespace(fleet, medic):
    # Only the place of its name in the alphabet matters, so it needs no agent.
    fleet.create(fleet_object("Cluster", "west", {}))
    fleet.wait(lambda: fleet.deployment("shop-app", "west"), "west's BundleDeployment")
    outages.lose_namespace(fleet)
    commit = fleet.change_shop()

    def reaches(cluster):
        return commit in fleet.deployment("shop-app", cluster)["metadata"]["labels"].values()

    # No time is skipped: that writes to the Cluster, which is the cure.
    fleet.wait(lambda: commit in str(fleet.get("bundles", "shop-app")), "the new Bundle")
    outages.wait_for_agent_to_say(fleet, "Unauthorized")
    time.sleep(10)
    samples.save(fleet, "cluster-namespace-missing")
    assert not fleet.deployment("shop-app")
    assert reaches("west") == (fleet.version == "v0.16.1")
    # west has no context, so it is listed as unchecked.
    assert medic.triage(complete=False)[0] == ("cluster-namespace-missing", CLUSTER)

    medic.run("cluster-namespace-missing", approve=["nudge-cluster", "force-redeploy"])
    assert reaches(CLUSTER)
    assert reaches("west")
    fleet.delete("clusters", "west")
    assert_recovered(fleet, medic)


def test_new_agent_in_old_stateful_set(fleet, medic):
    upgrades.leave_old_agent(fleet)
    diagnose(fleet, medic, "agent-leader-election-panic")
    said = medic.run("agent-leader-election-panic", approve=["force-redeploy"])
    assert ("FleetAgent" if fleet.version == "v0.12.0" else "LEASE_DURATION not set") in said
    assert fleet.downstream.api.list("statefulsets.apps") == []
    assert_recovered(fleet, medic)


def test_deleted_agent(fleet, medic):
    fleet.downstream.api.delete("deployments.apps", SYSTEM, "fleet-agent")
    diagnose(fleet, medic, "cluster-offline")
    medic.run("cluster-offline", approve=["force-redeploy"])
    assert_recovered(fleet, medic)


def test_revoked_import_token(fleet, medic):
    api, secret = fleet.management.api, f"{CLUSTER}-kubeconfig"
    good = api.get("secrets", WORKSPACE, secret)["data"]["value"]
    config = yaml.safe_load(base64.b64decode(good))
    config["users"][0]["user"] = {"token": "revoked"}
    api.patch("secrets", WORKSPACE, secret, {"stringData": {"value": yaml.safe_dump(config)}})
    fleet.downstream.api.delete("deployments.apps", SYSTEM, "fleet-agent")
    diagnose(fleet, medic, "cluster-offline")

    said = medic.run("cluster-offline", approve=["force-redeploy"], expect=UNRESOLVED)
    assert "the server has asked for the client to provide credentials" in said
    assert f"{WORKSPACE}/{secret}" in said
    events = [record["event"] for record in medic.last_run()["records"]]
    assert [each["seconds"] < 20 for each in events if each["type"] == "verified"] == [True]

    def restore():
        api.patch("secrets", WORKSPACE, secret, {"data": {"value": good}})

    assert medic.triage() == [("cluster-import-failed", CLUSTER)]
    redeploy = medic.last_run()["run"]
    medic.run("cluster-import-failed", by_hand={"replace-kubeconfig": restore})
    medic.command("resume", redeploy, "--headless", expect=(RESOLVED,))
    assert_recovered(fleet, medic)


def test_wrong_ca(fleet, medic):
    fleet.install(apiServerCA=trustme.CA().cert_pem.bytes().decode())
    outages.wait_for_agent_to_say(fleet, "x509")
    diagnose(fleet, medic, "agent-tls-untrusted")
    medic.run("agent-tls-untrusted", approve=["publish-ca"], by_hand={"publish-ca": fleet.install})
    assert_recovered(fleet, medic)


def test_unknown_host(fleet, medic):
    fleet.downstream.resolve([EDGE])
    fleet.downstream.restart(SYSTEM, "fleet-agent")
    outages.wait_for_agent_to_say(fleet, "no such host")
    diagnose(fleet, medic, "agent-cannot-reach-manager")
    by_hand = {"open-agent-path": lambda: fleet.downstream.resolve(HOSTS)}
    medic.run("agent-cannot-reach-manager", by_hand=by_hand)
    assert_recovered(fleet, medic)


def test_tainted_node(fleet, medic):
    fleet.downstream.kubectl("taint", "nodes", NODE, "dedicated=db:NoSchedule")
    fleet.downstream.restart(SYSTEM, "fleet-agent")
    diagnose(fleet, medic, "fleet-pod-unschedulable")
    medic.run("fleet-pod-unschedulable", "--set=taint=dedicated", approve=["tolerate"])
    assert_recovered(fleet, medic)
    fleet.downstream.kubectl("taint", "nodes", NODE, "dedicated-")


def test_agent_scaled_to_zero(fleet, medic):
    api = fleet.downstream.api
    api.patch("deployments.apps", SYSTEM, "fleet-agent", {"spec": {"replicas": 0}})
    fleet.wait(lambda: not api.list("pods", SYSTEM, "app=fleet-agent"), "the agent to stop")
    # No time is skipped: the Deployment shows it before the check-in is old.
    [finding] = medic.findings(complete=False)
    assert finding["cause"]["id"] == "agent-scaled-to-zero"
    medic.run("fleet-pod-failing", approve=["start-agent"])
    assert_recovered(fleet, medic)
