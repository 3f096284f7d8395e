"""An id may end in a word such as `token`. The text after it is still no secret."""

from pathlib import Path

import pytest

from kube.text.redaction import MARK
from tests.harness.cli import fleetmedic

TITLE = "Rollouts wait for x509 v3"
DUMP = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: store, labels: {example: %s}}
spec: {paused: true}
status: {conditions: [{type: Progressing, status: Unknown}]}
"""


@pytest.fixture(params=["expired-token", "azure-auth"])
def runbook_id(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fleetmedic("new", request.param, "--runbooks", "team")
    retitle(request.param, TITLE)
    Path("dump.yaml").write_text(DUMP % request.param)
    return request.param


def retitle(runbook_id, title):
    path = Path(f"team/{runbook_id}.yaml")
    lines = path.read_text().splitlines()
    path.write_text("\n".join(f"title: {title}" if x.startswith("title:") else x for x in lines))


def headings(runbook_id):
    """Of each command that puts the title beside the id."""
    for command in (["show", runbook_id], ["search", runbook_id], ["triage", "--from=dump.yaml"]):
        lines = fleetmedic(*command, "--runbooks", "team").out.splitlines()
        yield [line for line in lines if line.startswith(runbook_id)][-1]


def test_the_title_is_shown_beside_the_id(runbook_id):
    assert list(headings(runbook_id)) == [f"{runbook_id} - {TITLE}"] * 3


def test_a_secret_in_the_title_is_still_hidden(runbook_id):
    retitle(runbook_id, "Login with password=canary-7f3a fails")
    assert list(headings(runbook_id)) == [f"{runbook_id} - Login with password={MARK} fails"] * 3


def test_an_input_is_named_beside_its_question(runbook_id):
    path = Path(f"team/{runbook_id}.yaml")
    asking = "inputs: {pull_secret: {ask: Which one}}\nsteps:\n  - {id: ask, ask: pull_secret}"
    path.write_text(path.read_text().replace("steps:", asking))
    shown = fleetmedic("show", runbook_id, "--runbooks", "team").out
    assert "pull_secret" in shown and MARK not in shown


def test_a_passed_check_is_named_beside_its_scenario(runbook_id):
    lines = fleetmedic("test", "-v", "team").out.splitlines()
    assert {f"ok {runbook_id} - triage", f"ok {runbook_id} - run 1 ({runbook_id})"} <= set(lines)
