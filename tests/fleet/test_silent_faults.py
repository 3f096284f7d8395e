"""Faults that no condition reports. Each must be named without any waiting for a minimum age."""

import time

import pytest

from tests.fleet.faults import app, chart, edit, encoded
from tests.fleet.lab.installation import WORKSPACE, config_map, field
from tests.fleet.lab.programs import VERSIONS
from tests.fleet.test_gitrepos import forget

NAME, BUNDLE = "quiet", "quiet-app"


@pytest.fixture
def newest(installations, request):
    if installations.version != VERSIONS[-1]:
        pytest.skip("this version does not have the fault")
    fleet = request.getfixturevalue("fleet")
    yield fleet
    forget(fleet, NAME)


def wait_for_cause(fleet, medic, group):
    def groups():
        time.sleep(5)
        return [each["group"] for each in medic.findings(complete=False)]

    assert fleet.wait(groups, "a finding", 90) == [group]


@pytest.mark.parametrize("cause", ["values-secret-missing", "values-secret-changed"])
def test_values_secret(newest, medic, cause):
    fleet, api = newest, newest.management.api
    fleet.add_gitrepo(NAME, chart(NAME, helm={"values": {"page": {"colour": "blue"}}}))
    fleet.wait_until_deployed(BUNDLE)
    if cause == "values-secret-missing":
        api.delete("secrets", WORKSPACE, BUNDLE)
    else:
        api.patch("secrets", WORKSPACE, BUNDLE, {"data": {"values.yaml": encoded(b'{"a":1}')}})
    fleet.delete("bundledeployments", BUNDLE, fleet.deployment(BUNDLE)["metadata"]["namespace"])
    wait_for_cause(fleet, medic, f"controller-keeps-retrying/{cause}")
    medic.run("controller-keeps-retrying", f"--target={NAME}", approve=["force-sync"])
    fleet.wait_until_deployed(BUNDLE)


def test_field_that_kubectl_still_owns(newest, medic):
    fleet = newest
    fleet.add_gitrepo(NAME, app(NAME))
    fleet.wait_until_deployed(BUNDLE)
    edit(fleet, NAME, "2")
    fleet.wait(lambda: field(fleet.deployment(BUNDLE), "status.modifiedStatus"), "the drift")
    edit(fleet, NAME, "1")
    fleet.wait_until_deployed(BUNDLE)
    commit = fleet.git.commit(NAME, {"app/main.yaml": config_map(NAME, a="3")})
    wait_for_cause(fleet, medic, "agent-not-applying/field-still-owned")

    def release():
        show, patch = medic.last_run()["manual"][0]["commands"]
        managers = [x.split()[-1] for x in medic.paste(show).splitlines() if " manager: " in x]
        medic.paste(patch.replace("INDEX", str(managers.index("kubectl-patch"))))

    medic.run("agent-not-applying", f"--target={NAME}", by_hand={"fix-cause": release})
    fleet.wait_until_deployed(BUNDLE, commit)
