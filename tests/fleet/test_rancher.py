"""Real Rancher. fleetmedic has the kubeconfig that Rancher hands out, and reaches nothing else."""

import time
from contextlib import contextmanager

import pytest
import yaml

from tests.fleet import outages
from tests.fleet.conftest import Installations
from tests.fleet.faults import workload
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.images import SHELL_IMAGE
from tests.fleet.lab.installation import CLUSTER, SYSTEM, WORKSPACE, field
from tests.fleet.lab.medic import UNRESOLVED, Medic
from tests.fleet.rancher import charts, images
from tests.fleet.rancher.installation import SETTINGS, URL, RancherInstallation

MANAGED_CHARTS = "managedcharts.management.cattle.io"
REVIEWS = {"selfsubjectreviews", "selfsubjectaccessreviews", "selfsubjectrulesreviews"}
GIVE_URL = ("--set", f"server_url={URL}")


@pytest.fixture(scope="module")
def installations():
    if reason := images.obstacle():
        pytest.skip(reason)
    installations = Installations(RancherInstallation)
    yield installations
    installations.clear()


def causes(medic):
    findings = medic.findings(complete=False)
    return [(each["runbook"], field(each, "cause.id")) for each in findings]


def until_quiet(fleet, medic):
    fleet.wait(lambda: not causes(medic) or time.sleep(10), "triage to find nothing")


def until_found(fleet, medic, *wanted):
    fleet.wait(lambda: wanted in causes(medic) or time.sleep(10), f"triage to find {wanted}")


@contextmanager
def using(fleet, kubeconfig):
    usual, fleet.kubeconfig = fleet.kubeconfig, kubeconfig
    yield
    fleet.kubeconfig = usual


def import_that_waits(fleet):
    fleet.install()
    medic = Medic(fleet)
    until_quiet(fleet, medic)
    assert "It is empty" in medic.report()["notices"][0]["message"]
    fleet.create_cluster()
    fleet.apply_import_manifest()
    until_found(fleet, medic, "server-url-missing", "rancher-waits")
    return medic


def test_server_url_in_the_setting(empty):
    medic = import_that_waits(empty)
    medic.run("server-url-missing", "--target", CLUSTER, *GIVE_URL, approve=["set-server-url"])
    assert empty.last_seen()
    medic.command("undo", "last", "--headless", "--approve=set-server-url", expect=(0,))
    assert not empty.setting("server-url")
    empty.set_setting("server-url", URL)
    empty.deploy_shop()


def test_server_url_in_the_environment(empty):
    fleet, medic = empty, import_that_waits(empty)
    medic.run("server-url-missing", *GIVE_URL, approve=["set-server-url-env"])
    assert fleet.last_seen()
    fleet.deploy_shop()
    medic.command("undo", "last", "--headless", "--approve=set-server-url-env", expect=(0, 1))
    fleet.wait_for_restart()
    assert "CATTLE_SERVER_URL" not in str(fleet.management.api.list("pods", charts.NAMESPACE))

    # The Setting still names the variable as its source, and the same address is about to return.
    assert fleet.management.api.get(SETTINGS, "", "server-url")["source"] == "env"
    fleet.set_setting("server-url", "")
    fleet.wait(lambda: not fleet.configuration()["apiServerURL"], "Fleet to lose the address")
    fleet.wait_for_helm()
    fleet.downstream.api.delete("deployments.apps", SYSTEM, "fleet-agent")
    fleet.patch("clusters", fleet.cluster, {"spec": {"redeployAgentGeneration": 1}})
    let_time_pass(fleet)
    medic.run("server-url-missing", *GIVE_URL, approve=["set-server-url", "restart-import"])
    fleet.wait_until_deployed("shop-app", fleet.change_shop())


def test_healthy_is_quiet(fleet, medic):
    until_quiet(fleet, medic)
    report = medic.report()
    assert report["notices"] == report["in_progress"] == []
    assert all(each["downstream"] for each in report["unchecked"])
    [delivery] = medic.trace("shop", "--cluster", CLUSTER, expect=0)
    assert delivery["cluster_display_name"] == CLUSTER


def test_an_agent_is_diagnosed_by_its_own_log(fleet, medic):
    outages.expire_import_token(fleet)
    let_time_pass(fleet)
    # Rancher replaces its own agent when a node's taints change.
    fleet.wait_for_steady_tunnel()
    until_found(fleet, medic, "agent-bootstrap-stuck", "token-rejected")
    [finding] = medic.findings(complete=False)
    assert (finding["runbook"], finding["confidence"]) == ("agent-bootstrap-stuck", "confirmed")
    assert finding["read_through"] == f"{URL}/k8s/clusters/{fleet.cluster}"
    assert "Unauthorized" in str(finding["evidence"])

    with using(fleet, fleet.kubeconfig_with_token(fleet.scoped_token("local"))):
        report = medic.report()
    assert report["findings"] and "scoped to one cluster" in str(report["unchecked"])

    sides = (fleet.management, fleet.downstream)
    before = [len(each.asked_by_fleetmedic()) for each in sides]
    options = ("--headless", "--read-only", "--through-rancher=write", "--approve=force-redeploy")
    medic.command("run", "agent-bootstrap-stuck", *options, expect=(UNRESOLVED,))
    sent = {
        x for side, n in zip(sides, before, strict=True) for x in side.asked_by_fleetmedic()[n:]
    }
    assert sent and sent <= REVIEWS

    medic.run("agent-bootstrap-stuck", "--target", CLUSTER, approve=["force-redeploy"])
    assert "clusters" in fleet.management.asked_by_fleetmedic()
    fleet.wait_until_deployed("shop-app", fleet.change_shop())


def test_a_crash_loop_is_traced_to_its_pod(fleet, medic):
    command = ["sh", "-c", "echo DATABASE_URL is not set; exit 3"]
    fleet.add_gitrepo("till", workload("till", SHELL_IMAGE, command=command))

    def crashed():
        return "CrashLoopBackOff" in str(pods := fleet.downstream.api.list("pods", "till")) and pods

    [pod] = fleet.wait(crashed, "the app to crash")
    fleet.wait(lambda: field(fleet.deployment("till-app"), "status.nonReadyStatus"), "its status")
    [delivery] = medic.trace("till", expect=1)
    assert (delivery["state"], delivery["runbook"]) == ("failed", "workload-not-ready")
    assert pod["metadata"]["name"] in str(delivery["evidence"])
    assert "DATABASE_URL is not set" in str(delivery["evidence"])

    medic.command("run", "workload-not-ready", "--target", "till", "--headless", expect=(1,))
    [command] = medic.last_run()["manual"][0]["commands"]
    assert "DATABASE_URL is not set" in medic.paste(command)
    fleet.delete("gitrepos", "till")


def test_a_write_through_rancher_must_be_asked_for(fleet, medic):
    fleet.downstream.kubectl("patch", "configmap", "api", "-p", '{"data": {"colour": "blue"}}')
    until_found(fleet, medic, "bundle-modified-drift", "field-changed")

    with using(fleet, fleet.kubeconfig_of_workspace_user(WORKSPACE)):
        report = medic.report()
    assert [each["runbook"] for each in report["findings"]] == ["bundle-modified-drift"]
    assert report["cluster"]["workspace"] == WORKSPACE
    assert "forbidden" in str(report["unchecked"])

    steps = ["release-fields", "force-sync"]
    said = medic.run("bundle-modified-drift", approve=steps, expect=UNRESOLVED)
    assert "--through-rancher write" in said and not medic.last_run()["writes"]
    medic.run("bundle-modified-drift", "--through-rancher=write", approve=steps)
    assert medic.last_run()["writes"][0]["context"] == f"{fleet.cluster} through Rancher"


def test_a_downstream_context_names_the_one_to_use(fleet, medic):
    with using(fleet, fleet.download_kubeconfig(fleet.cluster)):
        assert f"cluster local from {URL}" in medic.command("triage", expect=(3,))


def test_a_lost_tunnel(fleet, medic):
    def lost():
        # While the tunnel is still up, the agent can be scaled back.
        fleet.scale_cluster_agent(0)
        return fleet.rancher_condition("Connected")["status"] == "False"

    fleet.wait(lost, "the tunnel's loss")
    fleet.wait_until_deployed("shop-app", fleet.change_shop())
    until_found(fleet, medic, "rancher-tunnel-down", None)
    assert "Fleet still deploys there" in str(medic.findings(complete=False))
    by_hand = {"restore-tunnel": lambda: fleet.scale_cluster_agent(1)}
    medic.run("rancher-tunnel-down", by_hand=by_hand)


def test_a_broken_managed_chart(fleet, medic):
    def change(**spec):
        fleet.management.api.patch(MANAGED_CHARTS, WORKSPACE, charts.APP, {"spec": spec})

    spec = {"repoName": "team-charts", "chart": "dashbords", "version": "9.9.9"}
    spec["targets"] = [{"clusterSelector": {}}]
    metadata = {"namespace": WORKSPACE, "name": charts.APP}
    kind = {"apiVersion": "management.cattle.io/v3", "kind": "ManagedChart"}
    fleet.create({**kind, "metadata": metadata, "spec": spec})
    until_found(fleet, medic, "managed-chart-failed", "repository-missing")
    change(repoName="rancher-charts")
    until_found(fleet, medic, "managed-chart-failed", "chart-missing")
    change(chart=charts.APP)
    until_found(fleet, medic, "managed-chart-failed", "version-missing")
    [delivery] = medic.trace(charts.APP, expect=1)
    assert (delivery["source"]["kind"], delivery["stage"]) == ("ManagedChart", "fetched")
    by_hand = {"correct-chart": lambda: change(version=charts.APP_VERSION)}
    medic.run("managed-chart-failed", by_hand=by_hand)
    medic.trace(charts.APP, "--wait=90", expect=0)

    fleet.downstream.api.delete("configmaps", "default", charts.APP)
    until_found(fleet, medic, "bundle-modified-drift", "object-missing")

    def sync():
        medic.paste(medic.last_run()["manual"][0]["commands"][0])

    said = medic.run("bundle-modified-drift", by_hand={"mend-objects": sync})
    assert "fleet.yaml of" not in said


def test_a_chart_that_the_repository_lacks(fleet, medic):
    fleet.set_setting("fleet-min-version", "110.0.9+up0.16.9")
    until_found(fleet, medic, "fleet-chart-outdated", "chart-not-in-repository")
    by_hand = {"unblock-upgrade": lambda: fleet.set_setting("fleet-min-version", "")}
    medic.run("fleet-chart-outdated", by_hand=by_hand)


def test_a_missing_workspace(fleet, medic):
    """It is taken from under Rancher, as a restore can. Deleting it could delete its namespace."""
    api = fleet.management.api
    fleet.management.remove_raw(
        [api.get("fleetworkspaces.management.cattle.io", "", "fleet-local")]
    )
    until_found(fleet, medic, "rancher-cluster-unlinked", "workspace-missing")

    def create():
        api.create(yaml.safe_load(medic.last_run()["manual"][0]["snippet"]))

    medic.run("rancher-cluster-unlinked", by_hand={"restore-link": create})
