"""A printed command reaches the cluster that the run was on, whatever the shell's kubeconfig."""

import os
import re
import subprocess

import pytest

from kube.managed_fields import owned_fields
from kube.shell import with_kubeconfig
from runbooks.core.clock import RealClock
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness.cli import fleetmedic
from tests.harness.controlplane import write_kubeconfig

RUN = ("run", "gitrepo-secret-missing", "--headless", "-o", "json")


@pytest.fixture
def played(stage, monkeypatch):
    played = stage(load_scenario(find_scenarios()["gitrepo-secret-missing"]), RealClock())
    monkeypatch.chdir(played.kubeconfig.parent)
    return played


def paste(command, folder):
    """In another folder, and in a shell that has no kubeconfig."""
    path = os.pathsep.join([os.environ["KUBEBUILDER_ASSETS"], os.environ["PATH"]])
    subprocess.run(command, shell=True, check=True, cwd=folder, env={"PATH": path}, timeout=60)


def test_commands_keep_the_kubeconfig_and_work_as_printed(played, tmp_path):
    flags = ("--kubeconfig", played.kubeconfig.name)
    kept = f"--kubeconfig {played.kubeconfig}"
    [finding] = fleetmedic("triage", "-o", "json", *flags).json["findings"]
    assert f"{kept} --context management" in finding["next"]

    run = fleetmedic(*RUN, *flags).json
    assert run["next"] == f"fleetmedic resume {run['run']} {kept}"
    assert run["next"] in fleetmedic("export", "last").out
    assert kept in fleetmedic(*RUN, *flags, "--read-only").json["previews"][0]["kubectl"]

    create = run["manual"][0]["commands"][0]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for name in ("username", "password"):
        (elsewhere / name).write_text("made-up")
    # The documented roles cannot create a Secret, so the server is only asked about the kind.
    paste(f"{create} --dry-run=client && {create.partition(' create ')[0]} get secrets", elsewhere)


def test_the_command_that_releases_a_field_does_what_the_fix_does(stage, tmp_path):
    played = stage(load_scenario(find_scenarios()["bundle-modified-drift-helm-4"]), RealClock())
    flags = ("--kubeconfig", played.kubeconfig, "--downstream-context", "edge-2", "--read-only")
    run = fleetmedic("run", "bundle-modified-drift", "--headless", "-o", "json", *flags).json
    [command] = [each["kubectl"] for each in run["previews"] if each["step"] == "release-fields"]

    edge = played.planes["edge-2"]
    admin = write_kubeconfig(tmp_path / "admin", {"edge-2": edge.context()})
    paste(command.replace(str(played.kubeconfig), str(admin)), tmp_path)
    web = edge.api.get("configmaps", "shop", "web")
    owned = owned_fields(web["metadata"]["managedFields"])
    assert owned == {"fleetagent": {"data.size"}, "kubectl-edit": {"data.note"}}
    assert web["data"]["colour"] == "blue"


def test_from_a_dump_the_context_is_a_placeholder(played, tmp_path):
    dump = tmp_path / "saved.json"
    fleetmedic("snapshot", dump, "--kubeconfig", played.kubeconfig)
    fleetmedic(*RUN, "--from", dump)
    told = fleetmedic("audit", "show", "last", "-o", "json").out + fleetmedic("export", "last").out
    assert set(re.findall(r"--context ([\w./-]+)", told)) == {"CONTEXT"}


@pytest.mark.parametrize(
    "command",
    [
        "kubectl --context prod<> get pods",
        "helm --kube-context 'a b'<> history fleet",
        "kubectl<> get pods | xargs kubectl --context=prod<> delete",
        "(umask 077; kubectl --context prod<> get secret a > a.yaml)",
        'echo "$(kubectl<> get pods)" && helm<> list',
        "kubectl --context 'it'\"'\"'s'<> get pod 'x; kubectl --context y' kubectl",
        "git grep helm fleet.yaml",
    ],
)
def test_every_kubectl_and_helm_gets_it_and_no_quoted_value(command):
    expected = command.replace("<>", " --kubeconfig '/my files/kc'")
    assert with_kubeconfig(command.replace("<>", ""), "/my files/kc") == expected
