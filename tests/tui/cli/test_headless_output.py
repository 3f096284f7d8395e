"""What a headless run prints: results first, the guards, and alike targets as one."""

from pathlib import Path

import pytest
import yaml

from runbooks.core.alike import merged
from runbooks.core.clock import SimulatedClock
from runbooks.core.config import Flags
from runbooks.core.model import RunRequest
from tests.harness.cli import fleetmedic
from tests.tui.app.driving import NOW
from tui.cli.headless import run_headless
from tui.sessions import DemoSessions, scenario_named
from tui.settings import Settings

RUNBOOK = Path(__file__).parents[1] / "app" / "library" / "repo-paused.yaml"


@pytest.fixture
def run(tmp_path, capsys):
    """Runs `repo-paused` on one GitRepo for each reason, after `edit` has changed the runbook."""

    def play(reasons, approve, edit=lambda runbook: None):
        runbook = yaml.safe_load(RUNBOOK.read_text())
        edit(runbook)
        repos = [
            {
                "apiVersion": "fleet.cattle.io/v1alpha1",
                "kind": "GitRepo",
                "metadata": {
                    "namespace": "fleet-default",
                    "name": f"app-{n:03}",
                    "annotations": {"why": why},
                },
                "spec": {"repo": "https://git.example.com/app", "paused": True},
            }
            for n, why in enumerate(reasons)
        ]
        scenario = {"format": 1, "title": "Paused", "management": {"objects": repos}}
        (library := tmp_path / "library" / "scenarios").mkdir(parents=True)
        (library / "many.yaml").write_text(yaml.safe_dump(scenario))
        (library.parent / RUNBOOK.name).write_text(yaml.safe_dump(runbook))
        settings = Settings(Flags(runbooks=(library.parent,)))
        sessions = DemoSessions(settings, scenario_named(settings, "many"), SimulatedClock(NOW))
        settings.session = sessions.session_for
        inputs = (("ticket", "7"),)
        request = RunRequest("run", "repo-paused", inputs=inputs, wait=0, approve=(approve,))
        run_headless(settings, request)
        return capsys.readouterr().out

    return play


def test_a_run_on_270_targets_is_short_and_the_audit_file_has_them_all(run):
    text = run(["a sale"] * 269 + ["an audit"], "unpause")
    assert len(text.splitlines()) < 60
    assert "Confirmed: 269 GitRepos: fleet-default/app-000" in text
    assert "fleet-default/app-269 is paused: an audit" in text
    assert "Checked: Nobody has frozen it." in text
    assert "And 262 more applied." in text
    assert fleetmedic("audit", "show", "last", "--simulated").out.count("Write to GitRepo") == 270


def test_what_differs_is_cut_with_a_count_and_each_command_is_kept(run):
    text = run([f"reason {n}" for n in range(9)], "by-hand")
    assert text.count("Confirmed:") == 8 and "And 1 more target with other details." in text
    assert text.count("Remove the pause") == 1
    assert all(f"git grep -l app-00{n}" in text for n in range(9))


def test_a_result_comes_before_its_explanation(run):
    text = run(["a sale"], "by-hand", lambda x: x["steps"][0].update(explain="Why we look."))
    assert text.index("It does not.") < text.index("Why we look.") < text.index("Name the ticket")


@pytest.mark.parametrize("condition", [{"none": "pods", "if_unknown": True}, {"expr": "no_pods"}])
def test_a_guard_that_could_not_be_checked_is_not_listed_as_passed(run, condition):
    def add_guard(runbook):
        runbook["probes"]["pods"] = {"list": "pods", "namespace": "x", "side": "downstream"}
        runbook["probes"]["no_pods"] = {"holds": [{"none": "pods", "if_unknown": True}]}
        runbook["steps"][3]["guards"].append(
            {"checks": "No pod runs", "that": [condition], "otherwise": "One does."}
        )

    text = run(["a sale"], "unpause", add_guard)
    assert "Could not check, which does not stop this fix: No pod runs." in text
    assert "Checked: No pod runs" not in text and "Checked: Nobody has frozen it." in text


def test_reasons_that_differ_in_one_name_are_said_once():
    reasons = [f"no downstream context for fleet-default/edge-{n}" for n in range(12)]
    assert merged([*reasons, "it is forbidden"], 1) == [
        "no downstream context for fleet-default/edge-0 and 11 more",
        "it is forbidden",
    ]


def test_without_a_kubeconfig_the_error_points_to_the_demo():
    done = fleetmedic("triage")
    assert done.code == 2 and "fleetmedic demo" in done.err
