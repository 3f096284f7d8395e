"""A healthy installation raises no alarm, live or from a dump."""

import subprocess
import time
from contextlib import ExitStack

import pytest

from kube.errors import ConfigError
from runbooks.fleet.dump import open_evidence
from tests.fleet.faults import app, workload
from tests.fleet.lab import programs, samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.cluster import Cluster
from tests.fleet.lab.installation import CLUSTER, SYSTEM
from tests.fleet.lab.medic import Medic
from tests.fleet.lab.network import NEWCOMER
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


def change_things(fleet, number):
    """Commits, two GitRepos of which one depends on the other, and a restart."""
    first, second = f"base-{number}", f"top-{number}"
    fleet.add_gitrepo(second, app(second, dependsOn=[{"name": f"{first}-app"}]))
    fleet.add_gitrepo(first, workload(first))
    fleet.change_shop()
    fleet.git.commit("base-0", workload("base-0", f"registry.fleet.test/web:{number + 2}"))
    program = ("gitjob", "fleet-controller", "fleet-agent")[number % 3]
    cluster = fleet.downstream if program == "fleet-agent" else fleet.management
    for pod in cluster.api.list("pods", SYSTEM, f"app={program}"):
        cluster.api.delete("pods", SYSTEM, pod["metadata"]["name"])
    return first, second


def test_triage_is_quiet_under_steady_change(fleet, medic):
    """For ten minutes, in which a cluster also joins twice, under two names."""
    # By default a git job gives up when it loses one race for its Bundle, and that is a real fault.
    fleet.install(extraEnv=[{"name": "FLEET_APPLY_CONFLICT_RETRIES", "value": "10"}])
    fleet.management.kubectl("rollout", "status", "deployments", "-n", SYSTEM)
    began, names, seen_in_progress, joined = time.monotonic(), [], False, []
    with ExitStack() as newcomer:
        while (spent := time.monotonic() - began) < STEADY_SECONDS:
            names += change_things(fleet, len(names) // 2)
            if spent > (len(joined) + 0.3) * STEADY_SECONDS / 2:
                newcomer.close()
                joined.append(f"new-{len(joined)}")
                fleet.register(joined[-1], newcomer.enter_context(Cluster(NEWCOMER, fleet.routes)))
                newcomer.callback(leave, fleet, joined[-1])
            for _ in range(15):
                report = medic.report()
                assert report["findings"] == []
                seen_in_progress |= bool(report["in_progress"])
                time.sleep(2)
        for cluster in (CLUSTER, joined[-1]):
            medic.trace(f"Cluster/{cluster}", "--wait=240", expect=0)
    assert seen_in_progress and len(joined) == 2
    for name in names:
        fleet.delete("gitrepos", name)
    fleet.wait(lambda: not any(fleet.get("gitrepos", name) for name in names), "GitRepos to go")


def leave(fleet, cluster):
    fleet.delete("clusters", cluster)
    fleet.wait(lambda: not fleet.get("clusters", cluster), "the Cluster to go")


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
