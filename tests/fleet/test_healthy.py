"""A healthy installation raises no alarm, live or from a dump."""

import subprocess
import time

import pytest

from kube.errors import ConfigError
from runbooks.fleet.dump import open_evidence
from tests.fleet.faults import app, workload
from tests.fleet.lab import programs, samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.installation import CLUSTER, SYSTEM
from tests.fleet.lab.medic import Medic
from tests.fleet.outages import redeploy_agent

STEADY_SECONDS = 600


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


def test_a_pipeline_waits_for_its_own_commit(fleet, medic):
    commit = fleet.change_shop()
    (delivery,) = medic.trace("shop", "--commit", commit[:10], "--wait=120", expect=0)
    assert (delivery["wanted"], delivery["running"]) == (commit, commit)
    assert fleet.is_deployed("shop-app", commit)
    (delivery,) = medic.trace("shop", "--commit", "0123abcd", expect=1)
    assert "has not seen commit 0123abcd" in delivery["message"]


def test_triage_is_quiet_under_steady_change(fleet, medic):
    """Commits, new GitRepos that depend on one another, and restarts, for ten minutes."""
    began, names, seen_in_progress = time.monotonic(), [], False
    while time.monotonic() - began < STEADY_SECONDS:
        first, second = f"base-{len(names)}", f"top-{len(names)}"
        fleet.add_gitrepo(second, app(second, dependsOn=[{"name": f"{first}-app"}]))
        fleet.add_gitrepo(first, workload(first))
        names += [first, second]
        fleet.change_shop()
        fleet.git.commit(names[0], workload(names[0], f"registry.fleet.test/web:{len(names)}"))
        restarts = [(fleet.downstream, "fleet-agent"), (fleet.management, "gitjob")]
        cluster, program = [*restarts, (fleet.management, "fleet-controller")][len(names) // 2 % 3]
        for pod in cluster.api.list("pods", SYSTEM, f"app={program}"):
            cluster.api.delete("pods", SYSTEM, pod["metadata"]["name"])
        for _ in range(15):
            report = medic.report()
            assert report["findings"] == []
            seen_in_progress |= bool(report["in_progress"])
            time.sleep(2)
    medic.trace(f"Cluster/{CLUSTER}", "--wait=120", expect=0)
    assert seen_in_progress
    for name in names:
        fleet.delete("gitrepos", name)
    fleet.wait(lambda: not any(fleet.get("gitrepos", name) for name in names), "GitRepos to go")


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
