"""A file whose encoding had to be guessed still loads, and the guess is named."""

from pathlib import Path

import pytest

from kube.text.encoding import file_text
from runbooks.catalog import BUILT_IN, Catalog
from runbooks.core.clock import RealClock
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness.cli import fleetmedic
from tests.kube.dumps.builders import as_bytes, obj, save

GUESS = "is not UTF-8, and was read as Windows-1252"
STRAY = b"# caf\xe9\n"
SHARED = b"format: 1\nprobes:\n  team_name: {value: target.metadata.name}\n"


@pytest.fixture
def library(tmp_path):
    folder = tmp_path / "team"
    fleetmedic("new", "ours", "--runbooks", folder)
    save(folder / "shared" / "team.yaml", SHARED)
    with (folder / "ours.yaml").open("a") as file:
        file.write("# See shared.team_name.\n")
    return folder


def spoil(path):
    path.write_bytes(STRAY + path.read_bytes())
    return path


@pytest.mark.parametrize("file", ["ours.yaml", "shared/team.yaml", "scenarios/ours/ours.yaml"])
def test_lint_and_test_name_the_guess_and_still_pass(library, file):
    spoil(library / file)
    linted = fleetmedic("lint", "--strict", library)
    assert linted.code == 0
    assert f"{file}:1: warning: this file {GUESS}" in linted.out
    assert "save it as UTF-8" in linted.out
    tested = fleetmedic("test", library)
    assert tested.code == 0
    assert f"{file} {GUESS}" in tested.err


@pytest.mark.parametrize("file", ["ours.yaml", "shared/team.yaml"])
def test_a_runbook_carries_the_guesses_of_its_files(library, file):
    assert Catalog([library])["ours"].warnings == ()
    spoil(library / file)
    catalog = Catalog([library])
    [warning] = catalog["ours"].warnings
    assert f"{file} {GUESS}" in warning
    assert catalog["cluster-offline"].warnings == ()
    for command in (["list"], ["show", "ours"], ["search", "agent"]):
        done = fleetmedic(*command, "--runbooks", library)
        assert (done.code, done.err.count(warning)) == (0, 1)


def test_no_built_in_file_needs_a_guess():
    files = list(BUILT_IN.rglob("*.yaml"))
    assert files
    assert [path.name for path in files if file_text(path.read_bytes()).assumed] == []


def test_the_config(tmp_path, library):
    config = save(tmp_path / "config.yaml", STRAY + b"read_only: true\n")
    for command in (["list"], ["lint", library]):
        done = fleetmedic(*command, "--config", config)
        assert done.code == 0
        assert f"config.yaml {GUESS}" in done.err


def test_the_kubeconfig(tmp_path, stage):
    played = stage(load_scenario(find_scenarios()["healthy"]), RealClock())
    path = save(tmp_path / "kubeconfig", STRAY + Path(played.kubeconfig).read_bytes())
    done = fleetmedic("triage", "--kubeconfig", path)
    assert f"kubeconfig {GUESS}" in done.err
    assert "management cluster" in done.out


def test_a_dump(tmp_path):
    path = save(tmp_path / "a.yaml", STRAY + as_bytes(obj("GitRepo", "shop/a")))
    assert f"a.yaml {GUESS}" in fleetmedic("triage", "--from", path).err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("space", ["\xa0", "\xa0 ", "\u202f", " \u200b"], ids=ascii)
def test_search_reads_a_log_from_a_chat(space, encoding):
    log = "Failed to register agent: x509: certificate signed by unknown authority\n"
    clean = fleetmedic("search", "-", stdin=log).out
    assert "matched:" in clean
    assert fleetmedic("search", "-", stdin=log.replace(" ", space).encode(encoding)).out == clean
