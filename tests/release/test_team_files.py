"""Runbooks and scenarios that a team wrote for the first release."""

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
