"""Deliveries that stop although nothing reports an error, or that stop again after a fix."""

import pytest

from tests.fleet.faults import app
from tests.fleet.lab.installation import CLUSTER, config_map
from tests.fleet.lab.medic import UNRESOLVED
from tests.fleet.test_gitrepos import forget

NAME, BUNDLE = "parcel", "parcel-app"


@pytest.fixture(autouse=True)
def tidy(fleet):
    yield
    forget(fleet, NAME)


@pytest.mark.parametrize("setting", ["revision", "disablePolling"])
def test_a_commit_that_is_never_fetched(fleet, medic, setting):
    fleet.add_gitrepo(NAME, app(NAME))
    fleet.git.run(NAME, "tag", "v1.0.0")
    fleet.wait_until_deployed(BUNDLE)
    held = {"revision": "v1.0.0", "branch": None} if setting == "revision" else {setting: True}
    fleet.patch("gitrepos", NAME, {"spec": held})
    medic.trace(NAME, "--wait=60", expect=0)
    second = fleet.git.commit(NAME, {"app/main.yaml": config_map(NAME, a="2")})
    [delivery] = medic.trace(NAME, "--commit", second, "--wait=20", expect=1)
    assert delivery["state"] == "held" and f"spec.{setting}" in delivery["message"]
    assert medic.triage() == []


def test_a_removed_label(fleet, medic):
    fleet.add_gitrepo(
        NAME, app(NAME), targets=[{"clusterSelector": {"matchLabels": {"env": "prod"}}}]
    )
    fleet.wait_until_deployed(BUNDLE)
    fleet.patch("clusters", CLUSTER, {"metadata": {"labels": {"env": None}}})
    fleet.wait(lambda: not fleet.downstream.api.get("configmaps", "default", NAME), "the uninstall")
    [finding] = fleet.wait(medic.findings, "a finding", 60)
    assert "may have uninstalled it" in " ".join(finding["evidence"])
    assert "env" in medic.trace(NAME, "--cluster", CLUSTER, expect=1)[0]["message"]

    def restore():
        fleet.patch("clusters", CLUSTER, {"metadata": {"labels": {"env": "prod"}}})

    medic.run("no-targets-matched", by_hand={"correct-targets": restore})
    fleet.wait_until_deployed(BUNDLE)


def test_a_repair_that_brings_the_next_fault(fleet, medic):
    fleet.add_gitrepo(NAME, app(NAME) | {"app/fleet.yaml": "helm: [\n"})
    fleet.wait(lambda: medic.triage(complete=False), "a finding")
    service = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: 70000}]}\n"
    by_hand = {"mend-cause": lambda: fleet.git.commit(NAME, app(NAME) | {"app/a.yaml": service})}
    said = medic.run("git-job-failed", by_hand=by_hand, expect=UNRESOLVED)
    assert "Outcome: applied, not resolved" in said and "fleetmedic run manifest-rejected" in said


def test_an_empty_bundle(fleet, medic):
    fleet.add_gitrepo(
        NAME,
        {
            "app/main.yaml.tmpl": config_map(NAME, a="1"),
            "app/fleet.yaml": "defaultNamespace: default",
        },
    )
    [finding] = fleet.wait(lambda: medic.findings(complete=False), "a finding", 90)
    assert finding["group"] == "bundle-is-empty/no-manifest-files"
    medic.run(
        "bundle-is-empty", by_hand={"add-manifests": lambda: fleet.git.commit(NAME, app(NAME))}
    )
