"""The management cluster is set up wrongly, upgraded or restored."""

from functools import partial

from tests.fleet import faults, upgrades
from tests.fleet.lab import backup, samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.installation import CLUSTER, SYSTEM, field
from tests.fleet.lab.medic import UNRESOLVED, Medic


def test_no_server_url(empty):
    fleet, medic = empty, Medic(empty)
    fleet.install(apiServerURL="")
    fleet.wait_until_settled()
    fleet.register()
    fleet.wait(lambda: fleet.deployment(f"fleet-agent-{CLUSTER}"), "Fleet to try the import")
    let_time_pass(fleet)
    samples.save(fleet, "server-url-missing")
    assert fleet.downstream.api.list("pods") == []
    assert medic.triage(complete=False) == [("server-url-missing", CLUSTER)]

    answer = f"--set=server_url={fleet.management.url}"
    medic.run("server-url-missing", answer, by_hand={"upgrade-fleet": fleet.install})
    assert fleet.last_seen()
    fleet.deploy_shop()
    assert medic.triage() == []


def test_old_status(fleet, medic):
    upgrades.leave_old_status(fleet, "shop")
    fleet.wait(
        lambda: "cannot unmarshal array" in fleet.management.log(SYSTEM, "gitjob", "gitjob"),
        "gitjob to fail",
    )
    commit = fleet.change_shop()
    let_time_pass(fleet)
    samples.save(fleet, "gitrepo-status-shape")
    assert not fleet.is_deployed("shop-app", commit)
    assert medic.triage() == [("gitrepo-status-shape", "shop")]

    medic.run("gitrepo-status-shape", approve=["reset-status"])
    fleet.wait_until_deployed("shop-app", commit)
    assert medic.triage() == []


def test_deleted_controller(fleet, medic):
    fleet.management.api.delete("deployments.apps", SYSTEM, "fleet-controller")
    assert medic.triage(complete=False) == [("fleet-pod-failing", "fleet-controller")]

    def roll_back():
        history, rollback = medic.last_run()["manual"][0]["commands"]
        revision = medic.paste(history).splitlines()[-1].split()[0]
        medic.paste(rollback.replace("REVISION", revision))

    medic.run("fleet-pod-failing", by_hand={"reinstall-controller": roll_back})
    fleet.wait_until_deployed("shop-app", fleet.change_shop())
    assert medic.triage() == []


def test_controller_over_quota(fleet, medic):
    kubectl = fleet.management.kubectl
    kubectl("create", "quota", "full", "-n", SYSTEM, "--hard=pods=1")
    quota = partial(fleet.management.api.get, "resourcequotas", SYSTEM, "full")
    fleet.wait(lambda: field(quota(), "status.used"), "the quota to be in force")
    kubectl("delete", "pods", "-n", SYSTEM, "-l", "app=fleet-controller")
    let_time_pass(fleet)
    [finding] = medic.findings(complete=False)
    assert (finding["runbook"], finding["target"]["name"]) == (
        "fleet-pod-failing",
        "fleet-controller",
    )
    assert "exceeded quota: full" in " ".join(finding["evidence"])

    def lift():
        for command in medic.last_run()["manual"][0]["commands"]:
            medic.paste(command)
        kubectl("delete", "quota", "full", "-n", SYSTEM)

    medic.run("fleet-pod-failing", by_hand={"unblock-controller": lift})
    fleet.wait_until_deployed("shop-app", fleet.change_shop())
    assert medic.triage() == []


def workloads(fleet):
    """Reinstalling one would change its uid."""
    found = fleet.downstream.api.list("configmaps", "default")
    return {each["metadata"]["name"]: each["metadata"]["uid"] for each in found}


def test_restore(fleet, medic):
    fleet.git.passwords["ledger"] = "deploy:right"
    credential = faults.login("ledger", "right")
    fleet.create(credential)
    files = faults.chart("ledger", helm={"values": {"page": {"colour": "blue"}}})
    fleet.add_gitrepo("ledger", files, clientSecretName="ledger")
    fleet.wait_until_deployed("ledger-app")
    deployed, saved = workloads(fleet), backup.back_up(fleet)
    if fleet.version == "v0.12.0":
        # Later versions cannot use a restored Bundle, as its Helm values are in a lost Secret.
        saved = [each for each in saved if each["metadata"]["name"] != "ledger-app"]

    fleet.replace_management()
    fleet.install_crds()
    backup.restore(fleet, saved)
    fleet.install()
    fleet.wait_for_check_in("local", "fleet-local")
    let_time_pass(fleet)
    samples.save(fleet, "restore-agents-disconnected")
    assert medic.triage() == [
        ("gitrepo-secret-missing", "ledger"),
        ("restore-agents-disconnected", CLUSTER),
    ]

    # An agent that connected now would uninstall the ledger.
    assert not fleet.deployment("ledger-app")
    said = medic.run("restore-agents-disconnected", approve=["force-redeploy"], expect=UNRESOLVED)
    assert "ledger" in said
    assert [each for each in fleet.management.audit() if "selfsub" not in each["requestURI"]] == []

    by_hand = {"recreate-secret": lambda: fleet.create(credential)}
    medic.run("gitrepo-secret-missing", approve=["force-sync"], by_hand=by_hand)
    fleet.wait(lambda: fleet.deployment("ledger-app"), "the ledger's BundleDeployment")
    medic.run("restore-agents-disconnected", approve=["force-redeploy"])
    fleet.wait_until_settled()
    assert workloads(fleet) == deployed
    assert medic.triage() == []
