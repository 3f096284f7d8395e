"""Archives that the real `fleet dump` wrote."""

import os
import subprocess
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kube.errors import NotCaptured
from kube.objects import ref_of
from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import Unknown
from runbooks.fleet.dump import open_evidence
from runbooks.simulation import find_scenarios, load_scenario
from tests.runbooks.fleet.objects import call
from tests.runbooks.fleet.test_dump import BUNDLE, CLUSTER, DEPLOYMENT, REPO, absence

FLEET = Path(os.environ.get("FLEET_BINARIES", ""), "v0.16.1", "fleet")


@pytest.mark.skipif(not FLEET.is_file(), reason="needs v0.16.1/fleet in $FLEET_BINARIES")
def test_each_scope_is_recognised(stage, tmp_path):
    now = datetime.now(UTC)
    scenario = replace(load_scenario(find_scenarios()["healthy-0.16"]), given_contexts=())
    played = stage(scenario, SimulatedClock(now))
    plane = played.planes["management"]

    def dump(*options):
        environment = {"KUBECONFIG": str(plane.kubeconfig), "HOME": str(tmp_path)}
        command = [FLEET, "dump", "-p", tmp_path / "dump.tgz", *options]
        subprocess.run(command, env=environment, check=True, timeout=120)
        return open_evidence([tmp_path / "dump.tgz"])

    whole = dump("-A", "--with-content", "--with-secrets")
    assert whole.warnings == []
    assert abs((whole.captured_at - now).total_seconds()) < 60
    for resource in (BUNDLE, CLUSTER, DEPLOYMENT, REPO):
        assert list(map(ref_of, whole.find(resource))) == sorted(
            map(ref_of, plane.api.list(resource))
        )
        assert absence(whole, resource, "elsewhere") == "missing"
    assert absence(whole, "secrets", "fleet-default") == "missing"
    with pytest.raises(NotCaptured):
        whole.find("pods")
    edge, deployment = whole.find(CLUSTER)[0], whole.find(DEPLOYMENT)[0]
    assert not any(call("missing_deployments", whole, cluster=edge).values())
    assert call("content_proof", whole, deployment=deployment)["verdict"] == "intact"

    workspace = dump("-n", "fleet-default", "--with-content-metadata")
    assert absence(workspace, REPO, "fleet-default") == "missing"
    assert absence(workspace, REPO, "fleet-local") == "unknown"
    with pytest.raises(Unknown, match="data of Content"):
        call("content_proof", workspace, deployment=deployment)

    narrowed = dump("-n", "fleet-default", "--gitrepo", "shop")
    assert absence(narrowed, CLUSTER, "fleet-default") == "missing"
    assert absence(narrowed, REPO, "fleet-default") == "unknown"
    assert absence(narrowed, DEPLOYMENT, edge["status"]["namespace"]) == "unknown"
