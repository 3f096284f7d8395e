"""Runbooks and scenarios that a team wrote for the first release."""

import json
from pathlib import Path

from runbooks.catalog import Catalog
from tests.harness.cli import fleetmedic

HERE = Path(__file__).parent
# Copies of three built-in runbooks and their scenarios, as that release had them.
TEAM = HERE / "team-v1"


def test_copies_of_built_in_runbooks_still_lint_and_pass():
    assert fleetmedic("lint", "--strict", TEAM).code == 0
    report = fleetmedic("test", TEAM, "-o", "json").json
    own = [each for each in report["scenarios"] if TEAM.name in each["file"]]
    assert report["passed"] and len(own) == 5
    warnings = [text for each in own for check in each["checks"] for text in check["warnings"]]
    assert warnings == ["the run never says: Mend the controller"]


def test_every_shared_probe_is_still_there():
    released = (HERE / "shared-probes-v1.txt").read_text().split()
    assert len(released) > 50 and not set(released) - Catalog().shared.probes.keys()


def test_a_teams_shared_names_never_collide_with_built_in_ones(simulate, tmp_path):
    built_in = Catalog().shared
    probes = {name: {"text": "ours"} for name in built_in.probes}
    fixes = [{"id": name, "manual": {"do": "Call us."}} for name in built_in.fixes]
    ours = {
        "format": 1,
        "id": "ours",
        "title": "Ours",
        "summary": "Ours.",
        "target": "gitrepos.fleet.cattle.io",
        "detect": {"where": [{"expr": "shared.next_sync"}], "evidence": "{{ shared.next_sync }}"},
        "steps": [{"id": "call", "use": "rejoin"}],
    }
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "ours.yaml").write_text(
        json.dumps({"format": 1, "probes": probes, "fixes": fixes})
    )
    (tmp_path / "ours.yaml").write_text(json.dumps(ours))
    simulate("controller-keeps-retrying")
    options = ("--runbooks", tmp_path)

    findings = fleetmedic("triage", *options, "-o", "json").json["findings"]
    assert {x["runbook"]: x["evidence"][0] for x in findings}["ours"] == "ours"
    assert "Call us." in fleetmedic("run", "ours", "--headless", *options).out
    done = fleetmedic(
        "run", "controller-keeps-retrying", "--headless", "--approve=force-sync", *options
    )
    assert done.code == 0 and "+ spec.forceSyncGeneration: 1" in done.out
