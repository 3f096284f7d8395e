"""The command line against real API servers, with their own audit logs as the witness."""

import shlex
import stat

import pytest

from runbooks.core.clock import RealClock
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness.cli import fleetmedic
from tests.harness.controlplane import write_kubeconfig
from tui import locations

STATUS = ("run", "gitrepo-status-shape", "--headless", "--approve", "reset-status", "--wait", "0")


@pytest.fixture
def played(stage, monkeypatch):
    played = stage(load_scenario(find_scenarios()["gitrepo-status-shape"]), RealClock())
    monkeypatch.setenv("KUBECONFIG", str(played.kubeconfig))
    return played


def writes(played, dry_runs=True):
    return [
        event
        for event in played.planes["management"].audit()
        if not event["objectRef"]["resource"].startswith("selfsubject")
        and (dry_runs or "dryRun" not in event["requestURI"])
    ]


def configure(text):
    locations.config_file().parent.mkdir(parents=True, exist_ok=True)
    locations.config_file().write_bytes(text.encode("utf-16"))


def test_triage_gives_the_documented_json_and_its_command_works(played):
    done = fleetmedic("--context", "management", "triage", "-o", "json")
    finding = done.json["findings"][0]
    assert (done.code, finding["confidence"]) == (1, "confirmed")
    assert finding["target"] == {
        "kind": "GitRepo",
        "namespace": "fleet-default",
        "name": "platform",
    }
    assert finding["next"] == (
        "fleetmedic run gitrepo-status-shape --target fleet-default/platform --context management"
    )
    run = fleetmedic(*finding["next"].split()[1:], "--headless", "-o", "json")
    assert (run.code, run.json["outcome"], run.json["writes"]) == (1, "stopped", [])
    assert "2 targets" in fleetmedic("triage").out
    assert fleetmedic("triage", "-o", "markdown").out.startswith("# Fleet triage")


def test_suggested_commands_keep_the_config_and_the_audit_file(played, tmp_path, monkeypatch):
    monkeypatch.delenv("KUBECONFIG")
    config = tmp_path / "team config.yaml"
    config.write_text("read_only: true")
    flags = ("--kubeconfig", played.kubeconfig, "--audit-file", tmp_path / "own.jsonl")
    command = fleetmedic("triage", *flags, "--config", config, "-o", "json").json["findings"][0]
    assert "READ-ONLY" in fleetmedic(*shlex.split(command["next"])[1:], "--headless").out
    stopped = fleetmedic(*STATUS[:3], *flags)
    assert "--headless --approve reset-status" in stopped.err
    resume = shlex.split(stopped.out.splitlines()[-1])[1:]
    assert len(fleetmedic(*resume, *STATUS[2:], "-o", "json").json["writes"]) == 2


def test_every_write_carries_the_servers_audit_id(played):
    done = fleetmedic(*STATUS, "-o", "json")
    assert (done.code, done.json["outcome"]) == (1, "applied-not-resolved")
    recorded = [write["audit_id"] for write in done.json["writes"]]
    assert recorded == [event["auditID"] for event in writes(played, dry_runs=False)]
    assert len(recorded) == 2
    assert stat.S_IMODE(locations.audit_file().stat().st_mode) == 0o600
    assert fleetmedic("audit", "verify").code == 0
    assert fleetmedic("audit", "list", "-o", "json").json[0]["writes"] == 2
    assert fleetmedic("undo", "last", "--headless", "--approve", "reset-status").code == 1


def test_the_offered_kubectl_makes_the_same_change(played):
    previews = fleetmedic(*STATUS, "--read-only", "-o", "json").json["previews"]
    for preview in previews:
        played.planes["management"].kubectl(*shlex.split(preview["kubectl"])[3:])
    assert len(previews) == 2
    assert fleetmedic(*STATUS, "-o", "json").json["outcome"] == "not-present"


def test_read_only_from_any_source_sends_no_write_or_dry_run(played, monkeypatch):
    results = [fleetmedic("--read-only", *STATUS)]
    with monkeypatch.context() as patch:
        patch.setenv("FLEETMEDIC_READ_ONLY", "yes please")
        results.append(fleetmedic(*STATUS))
    monkeypatch.setenv("FLEETMEDIC_READ_ONLY", "false")
    for text in ("read_only: true", "contexts:\r\n  management: {read_only: true}\r\n"):
        configure(text)
        results.append(fleetmedic(*STATUS))
    assert all(done.code == 1 and "computed locally" in done.out for done in results)
    assert writes(played) == []


def test_a_misspelt_config_stops_everything(played):
    configure("contexts:\n  management: {readonly: true}\n")
    done = fleetmedic(*STATUS)
    assert (done.code, writes(played)) == (2, [])
    assert "config.yaml:2:" in done.err
    assert "Did you mean `read_only`" in done.err


def test_flag_beats_environment_beats_file(played, monkeypatch, tmp_path):
    def downstream(*flags):
        fleetmedic(*STATUS, "--read-only", *flags)
        records = fleetmedic("audit", "show", "last", "-o", "json").json["records"]
        return records[0]["event"]["downstream"]

    configure("contexts: {management: {downstream: [edge-1]}}")
    assert downstream() == ["edge-1"]
    monkeypatch.setenv("FLEETMEDIC_DOWNSTREAM_CONTEXTS", "edge-2")
    assert downstream() == ["edge-2"]
    assert downstream("--downstream-context", "edge-3") == ["edge-3"]
    assert sorted(downstream("--all-contexts")) == ["edge-1", "edge-2", "edge-3"]


def test_rights_to_one_workspace_are_enough(played, tmp_path):
    plane = played.planes["management"]
    plane.grant("bob", ["get", "list"], ["*.fleet.cattle.io"], "fleet-default")
    own = write_kubeconfig(tmp_path / "bob", {"bob": plane.context("bob")})
    assert fleetmedic("triage", "--kubeconfig", own).code == 3
    report = fleetmedic("triage", "--kubeconfig", own, "-n", "fleet-default", "-o", "json").json
    assert [each["confidence"] for each in report["findings"]] == ["likely", "likely"]
    assert any("forbidden" in each["reason"] for each in report["unchecked"])
