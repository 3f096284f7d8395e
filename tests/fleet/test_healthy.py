"""A healthy installation raises no alarm, live or from a dump."""

import subprocess

import pytest

from kube.errors import ConfigError
from runbooks.fleet.dump import open_evidence
from tests.fleet.lab import programs, samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.installation import SYSTEM
from tests.fleet.lab.medic import Medic
from tests.fleet.outages import redeploy_agent


def test_triage_is_quiet_from_registration_to_rollout(empty):
    fleet, medic = empty, Medic(empty)

    def quiet_until(condition, what):
        def checked():
            assert medic.triage(complete=False) == []
            return condition()

        fleet.wait(checked, what)
        assert medic.triage() == []

    fleet.install()
    fleet.wait_for_check_in("local", "fleet-local")
    fleet.register()
    quiet_until(fleet.last_seen, "the registration")
    samples.save(fleet, "just-registered")
    fleet.deploy_shop()

    let_time_pass(fleet)
    samples.save(fleet, "healthy")
    commit = fleet.change_shop()
    quiet_until(lambda: fleet.is_deployed("shop-app", commit), "the rollout")
    redeploy_agent(fleet)
    quiet_until(fleet.last_seen, "the new agent")


def fleet_dump(fleet, path):
    command = [programs.folder(fleet.version) / "fleet", "dump", "-A", "--with-content", "-p", path]
    environment = {"KUBECONFIG": str(fleet.management.kubeconfig)}
    return subprocess.run(command, env=environment, capture_output=True, timeout=120).returncode


def names(objects):
    return sorted(each["metadata"]["name"] for each in objects)


def test_real_dumps_are_read(installations, request, tmp_path):
    if installations.version != programs.VERSIONS[-1]:
        pytest.skip("this version has no `fleet dump`")
    fleet, medic = map(request.getfixturevalue, ("fleet", "medic"))
    archive, folder = tmp_path / "dump.tgz", tmp_path / "cluster-info"

    # No port can be forwarded here, so it fails on the metrics and leaves its archive unfinished.
    assert fleet_dump(fleet, archive) != 0
    try:
        [warning] = open_evidence([archive]).warnings
    except ConfigError as nothing_left:
        warning = str(nothing_left)
    assert "cut short" in warning

    fleet.install(metrics={"enabled": False})
    fleet.management.kubectl("rollout", "status", "deployments", "-n", SYSTEM)
    assert fleet_dump(fleet, archive) == 0
    fleet.management.kubectl("cluster-info", "dump", "-A", "--output-directory", folder)
    evidence = open_evidence([archive, folder])
    assert evidence.warnings == []
    for kind in ("gitrepos", "bundles", "bundledeployments", "clusters", "contents"):
        assert names(evidence.find(f"{kind}.fleet.cattle.io")) == names(fleet.list(kind, ""))
    assert names(evidence.find("deployments.apps")) == names(
        fleet.management.api.list("deployments.apps")
    )
    medic.command("triage", "--from", archive, "--from", folder, expect=(0, 3))
