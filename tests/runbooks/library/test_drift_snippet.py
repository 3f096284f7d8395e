"""The comparePatches entry names the paths of a patch, and never shows its values."""

import json

import pytest
import yaml

from runbooks.triage.snapshot import take_snapshot
from tests.harness.cli import fleetmedic
from tests.runbooks.workshop import transcript

VALUE = "plain-looking-value"
PATCH = {
    "data": {"a/b~c": VALUE, "password": VALUE, "on: off": None},
    "spec": {"$retainKeys": ["ports"], "$setElementOrder/ports": [VALUE], "ports": [VALUE]},
}
OBJECT = {"apiVersion": "v1", "kind": "Service", "namespace": "123", "name": "no"}
ENTRY = OBJECT | {
    "jsonPointers": ["/data/a~1b~0c", "/data/password", "/data/on: off", "/spec/ports"]
}


@pytest.fixture
def drifted(shop):
    patch = json.dumps(PATCH)
    ready = {"type": "Ready", "status": "False", "message": f"service.v1 123/no modified {patch}"}
    status = {"nonModified": None, "modifiedStatus": [OBJECT | {"patch": patch}]}
    deployment = {
        "kind": "BundleDeployment",
        "metadata": {"name": "shop-web", "namespace": "*-edge-2-*"},
        "status": status | {"conditions": [ready]},
    }
    shop.scenario(f"management: {json.dumps({'objects': [deployment]})}")
    return shop


def entries_in(text):
    start = text.index("diff:\n")
    end = text.index("/spec/ports", start) + len("/spec/ports")
    return yaml.safe_load(text[text.rindex("\n", 0, start) : end])["diff"]["comparePatches"]


def test_from_a_cluster(drifted):
    shown = transcript(drifted.run(id="bundle-modified-drift", read_only=True))
    assert entries_in(shown) == [ENTRY]
    assert VALUE not in shown


def test_from_a_snapshot(drifted, tmp_path):
    session, file = drifted.session(), tmp_path / "snapshot.json"
    take_snapshot(session.clusters, session.catalog, file)
    assert VALUE not in file.read_text()
    audit = tmp_path / "read.jsonl"
    done = fleetmedic(
        "run", "bundle-modified-drift", "--headless", "--from", file, "--audit-file", audit
    )
    assert entries_in(done.out + done.err) == [ENTRY]
