"""A context that leads to another cluster than its name says, or than it did a moment ago."""

import json

import pytest

from runbooks.simulation import load_scenario
from tests.faults.night import LIBRARY, RESUME, UNDO, Night, resolved
from tests.harness import proxy as p
from tests.harness.controlplane import write_kubeconfig

FIX = ("run", "label-agent", "--headless", "--approve", "sync", "--downstream-context", "edge-1")


@pytest.fixture
def night(stage, clock, tmp_path):
    played = stage(load_scenario(LIBRARY / "scenarios" / "two-clusters.yaml"), clock)
    return Night(played, tmp_path, "edge-1")


def become_another(plane):
    """The same address and the same objects, as after a rebuild or another port-forward."""
    system = plane.api.get("namespaces", "", "kube-system")
    system["metadata"]["uid"] = "another"
    agent = plane.api.get("configmaps", "cattle-fleet-system", "fleet-agent")
    if agent:
        agent["data"]["config"] = json.dumps({"clientID": "clientid-edge-2"})
    plane.put_raw(filter(None, [system, agent]))


def test_resume_and_undo_refuse_another_management_cluster(night):
    night.at("verify", p.status(403))
    night.run(*FIX)
    assert night.outcomes() == ["applied"]
    night.proxy.heal()
    recorded = night.audit_file.read_bytes()

    def check_refused(*flags):
        for command in (RESUME, UNDO):
            result = night.run(*command, *flags)
            assert result.code == 2
            assert "is another cluster" in result.err

    check_refused("--context", "edge-1")
    proxies, kubeconfig = night.played.proxies, night.played.kubeconfig
    contexts = {name: proxy.context("alice") for name, proxy in proxies.items()}
    write_kubeconfig(kubeconfig, dict(zip(contexts, reversed(contexts.values()), strict=True)))
    check_refused()
    write_kubeconfig(kubeconfig, contexts)
    become_another(night.played.planes["management"])
    check_refused()
    assert night.audit_file.read_bytes() == recorded
    assert (len(night.proxy.writes), proxies["management"].writes) == (1, [])


def test_the_same_cluster_is_known_under_another_name_and_address(night):
    assert resolved(night.run(*FIX))
    planes = night.played.planes
    write_kubeconfig(night.played.kubeconfig, {f"{n}-new": x.context() for n, x in planes.items()})
    assert night.run(*UNDO, "--downstream-context", "edge-1-new").code == 0
    assert len(night.stored()) == 2


def test_a_downstream_context_is_not_believed_for_its_name(night):
    become_another(night.plane)
    result = night.run(*FIX, "--vouch", "edge-1")
    assert result.code == 1
    assert "edge-1 is another cluster" in result.out
    assert [call for call in night.proxy.calls if call.method == "PATCH"] == []


def test_a_downstream_cluster_swapped_after_the_preview_gets_no_write(night):
    night.at("dry run", p.after(lambda call: become_another(night.plane)))
    result = night.run(*FIX)
    assert (result.code, night.proxy.writes) == (1, [])
    assert "edge-1 is another cluster" in result.out


def test_a_downstream_cluster_swapped_after_the_write_proves_nothing(night):
    night.at("write", p.after(lambda call: become_another(night.plane)))
    assert night.run(*FIX).code == 1
    result = night.run(*UNDO)
    assert (result.code, len(night.proxy.writes)) == (1, 1)
    assert "no context is the cluster" in result.out
