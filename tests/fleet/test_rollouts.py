"""Stopping a bad rollout: pause, pin and resume."""

import io
import tarfile

import pytest
import yaml

from tests.fleet.causes.sources import helmop
from tests.fleet.faults import ABSENT_IMAGE, app, workload
from tests.fleet.lab.installation import CLUSTER, WORKSPACE, config_map, field
from tests.fleet.lab.medic import UNRESOLVED
from tests.fleet.test_gitrepos import forget

NAME, BUNDLE = "parcel", "parcel-app"
REPO, EDGE = f"--target=GitRepo/{WORKSPACE}/{NAME}", f"--target=Cluster/{WORKSPACE}/{CLUSTER}"


def value_on(fleet, name=NAME, namespace="default"):
    return field(fleet.downstream.api.get("configmaps", namespace, name), "data.a")


def push(fleet, value):
    return fleet.git.commit(NAME, {"app/main.yaml": config_map(NAME, a=value)})


def serve_commits_by_id(fleet):
    """From 0.15.4, a git job cannot clone a commit in any other way."""
    fleet.git.run(NAME, "config", "uploadpack.allowReachableSHA1InWant", "true")


def wait_until_held(fleet, bundle):
    def is_held():
        spec = fleet.deployment(bundle)["spec"]
        return spec["stagedDeploymentID"] != spec["deploymentID"]

    fleet.wait(is_held, f"a new version of {bundle} to be staged")


def noticed(medic):
    return {each["target"]["name"]: each["message"] for each in medic.report()["notices"]}


def test_a_bad_commit_is_paused_rolled_back_and_corrected(fleet, medic):
    def image():
        web = fleet.downstream.api.get("deployments.apps", NAME, NAME)
        return web["spec"]["template"]["spec"]["containers"][0]["image"]

    good = fleet.add_gitrepo(NAME, workload(NAME), paths=["app", "extra*"], pollingInterval="3s")
    serve_commits_by_id(fleet)
    fleet.wait_until_deployed(BUNDLE, good)
    extra = {"extra/main.yaml": config_map("extra", a="1")}
    bad = fleet.git.commit(NAME, workload(NAME, ABSENT_IMAGE) | extra)
    fleet.wait_until_deployed(f"{NAME}-extra", bad)
    fleet.wait(lambda: image() == ABSENT_IMAGE, "the bad image")

    said = medic.run("pause-rollout", REPO, approve=["pause"])
    assert f"already have commit {bad[:8]}: {CLUSTER}." in said

    said = medic.run("pin-commit", REPO, f"--set=commit={good[:7]}", approve=["pin"])
    pin = medic.last_run()["run"]
    assert f"with any data in it: Bundle {NAME}-extra." in said
    assert "not deployed until you run resume-rollout" in said
    fleet.wait(lambda: not value_on(fleet, "extra"), "the uninstall, which no pause holds")
    assert image() == ABSENT_IMAGE

    said = medic.run("resume-rollout", REPO, approve=["resume"])
    assert f"deploys commit {good[:8]} of {BUNDLE} on 1 cluster ({CLUSTER})" in said
    fleet.wait_until_deployed(BUNDLE, good)
    assert image() != ABSENT_IMAGE and medic.triage() == []
    assert f"pinned to commit {good[:8]}" in noticed(medic)[NAME]

    corrected = fleet.git.commit(NAME, workload(NAME, "registry.fleet.test/web:2"))
    said = medic.command("undo", pin, "--headless", "--approve=pin", expect=(0,))
    assert "goes back to the head of the branch main" in said
    fleet.wait_until_deployed(BUNDLE, corrected)
    assert image().endswith("web:2") and NAME not in noticed(medic)
    forget(fleet, NAME)


def test_a_paused_cluster_gets_a_commit_only_when_it_is_resumed(fleet, medic):
    fleet.wait_until_deployed(BUNDLE, fleet.add_gitrepo(NAME, app(NAME), pollingInterval="3s"))
    medic.run("pause-rollout", EDGE, approve=["pause"])
    second = push(fleet, "2")
    wait_until_held(fleet, BUNDLE)
    assert medic.triage() == [] and "It is paused" in noticed(medic)[CLUSTER]
    assert value_on(fleet) == "1"
    said = medic.run("resume-rollout", EDGE, approve=["resume"])
    assert f"deploys commit {second[:8]} of {BUNDLE} on 1 cluster" in said
    fleet.wait(lambda: value_on(fleet) == "2", "the commit")
    forget(fleet, NAME)


def test_the_clusters_are_offered_when_the_git_job_fails(fleet, medic):
    first = fleet.add_gitrepo(NAME, app(NAME), pollingInterval="3s")
    fleet.wait_until_deployed(BUNDLE, first)
    fleet.git.commit(NAME, {"app/fleet.yaml": "helm: [\n"})
    fleet.wait(lambda: field(fleet.get("gitrepos", NAME), "status.gitJobStatus") == "Failed", "it")
    said = medic.run("pause-rollout", REPO, approve=["pause"], expect=UNRESOLVED)
    assert "The git job failed" in said and "`pause-clusters` was not approved" in said
    assert not field(fleet.get("bundles", BUNDLE), "spec.paused")

    said = medic.run("pause-rollout", REPO, approve=["pause-clusters"])
    assert "already paused" in said and field(fleet.deployment(BUNDLE), "spec.paused")
    medic.command("undo", "last", "--headless", "--approve=pause-clusters", expect=(0,))

    if fleet.version == "v0.16.1":
        said = medic.run(
            "pin-commit", REPO, f"--set=commit={first}", approve=["pin"], expect=UNRESOLVED
        )
        assert "did not hand out the commit by its id" in said
        medic.command("undo", "last", "--headless", "--approve=pin", expect=(0,))
    serve_commits_by_id(fleet)
    said = medic.run("pin-commit", REPO, f"--set=commit={first}", approve=["pin"])
    assert "the pin uninstalls nothing" in said
    medic.run("resume-rollout", REPO, approve=["resume"])
    forget(fleet, NAME)


def publish(fleet, *versions):
    """Charts whose ConfigMap holds their version. Returns the repository's URL."""
    files, entries = {}, []
    for version in versions:
        about = {"apiVersion": "v2", "name": "web", "version": version}
        parts = {
            "Chart.yaml": yaml.safe_dump(about),
            "templates/a.yaml": config_map(NAME, a=version),
        }
        with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
            for path, text in parts.items():
                info = tarfile.TarInfo(f"web/{path}")
                info.size = len(text)
                tar.addfile(info, io.BytesIO(text.encode()))
        files[f"web-{version}.tgz"] = archive.getvalue()
        entries.append(about | {"urls": [f"web-{version}.tgz"]})
    index = yaml.safe_dump({"apiVersion": "v1", "entries": {"web": entries}})
    fleet.git.commit(f"{NAME}-charts", files | {"index.yaml": index})
    return fleet.git.url(f"{NAME}-charts")


def test_a_paused_helmop_keeps_its_version(fleet, medic):
    if fleet.version == "v0.12.0":
        pytest.skip("Fleet 0.12 has no HelmOp")
    url, target = publish(fleet, "1.0.0", "2.0.0"), f"--target=HelmOp/{WORKSPACE}/{NAME}"
    helmop(fleet, NAME, {"repo": url, "chart": "web", "version": "1.0.0"})
    fleet.wait_until_deployed(NAME)
    assert f"have version 1.0.0: {CLUSTER}." in medic.run(
        "pause-rollout", target, approve=["pause"]
    )
    fleet.patch("helmops", NAME, {"spec": {"helm": {"version": "2.0.0"}}})
    wait_until_held(fleet, NAME)
    assert medic.triage() == [] and "It is paused" in noticed(medic)[NAME]
    assert value_on(fleet) == "1.0.0"
    said = medic.run("resume-rollout", target, approve=["resume"])
    assert f"deploys version 2.0.0 of {NAME} on 1 cluster" in said
    fleet.wait(lambda: value_on(fleet) == "2.0.0", "the new chart")
    fleet.delete("helmops", NAME)
    fleet.wait(lambda: not (value_on(fleet) or fleet.get("helmops", NAME)), "the uninstall")
