"""`show`, for a terminal and for a wiki."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from runbooks.catalog import Catalog
from tests.harness.cli import fleetmedic

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


def test_the_text_says_where_it_is_from_and_how_it_was_proven():
    out = fleetmedic("show", "certificate-stuck", "--runbooks", EXAMPLES).out
    assert f"Origin: {EXAMPLES / 'certificate-stuck.yaml'}" in out
    assert "Proven on: simulation only" in out
    assert "[use-cluster-issuer] (fix, low risk)" in out
    assert "NAMESPACE/NAME is not ready, and there is no Issuer ISSUER_NAME." in out


def test_the_page_can_be_worked_with_kubectl():
    page = fleetmedic("show", "certificate-stuck", "--runbooks", EXAMPLES, "-o", "markdown").out
    for line in (
        "kubectl --context CONTEXT get clusterissuers.cert-manager.io ISSUER_NAME -o yaml",
        "- Nothing else manages this Certificate.",
        "> Risk: low.",
        "kubectl --context CONTEXT -n NAMESPACE patch certificates.cert-manager.io NAME"
        """ --type=merge -p '{"spec":{"issuerRef":{"kind":"ClusterIssuer"}}}'""",
    ):
        assert line in page.splitlines()


def test_symptoms_come_first_then_a_table_of_causes_then_the_steps():
    page = fleetmedic("show", "git-auth-failed", "-o", "markdown").out
    assert re.findall("(?m)^## (.*)", page)[:2] == ["Symptoms", "Causes"]
    assert "| Cause | Message | What to do |" in page
    assert re.search(r"(?m)^\| HOST does not accept the SSH key. \| `ssh: handshake failed", page)


@pytest.mark.parametrize("output", ["table", "markdown"])
def test_the_page_of_a_short_runbook_is_short(output):
    page = fleetmedic("show", "agent-bootstrap-stuck", "-o", output).out
    assert len(page.splitlines()) <= 150
    assert """-p '{"spec":{"redeployAgentGeneration":HIGHER_NUMBER}}'""" in page


@pytest.mark.parametrize("entry", Catalog(), ids=lambda entry: entry.runbook.id)
def test_no_page_shows_a_variable_a_template_or_a_secret(entry):
    page = fleetmedic("show", entry.runbook.id).out
    assert not re.search(r"\{\{|\{%|\b(?:target|shared|inputs|item)\.[a-z]", page)
    # An example is masked as the real message would be.
    assert "[redacted" not in re.sub(r"(?m)^  Message: .*", "", page)
    probes = {name for name in (*entry.runbook.probes, *Catalog().shared.probes) if "_" in name}
    assert not probes & set(re.findall(r"\w+", page))
    commands = re.findall(r"(?m)^ *(kubectl --context .*)", page)
    assert commands
    assert not any({"secrets", "yaml"} <= set(shlex.split(each)) for each in commands)


def test_json_keeps_the_definition():
    shown = fleetmedic("show", "git-auth-failed", "-o", "json").json
    assert shown["definition"]["cases"][0]["id"] == "key-unusable"


@pytest.mark.parametrize("words", ["--help", "list", "show cluster-offline"])
def test_reading_the_library_loads_neither_the_screens_nor_the_client(words):
    command = [sys.executable, "-X", "importtime", "-m", "tui", *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert {"click", "textual", "kubernetes"} & imported == {"click"}
