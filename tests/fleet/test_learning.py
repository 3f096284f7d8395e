"""Real objects and real messages become a case and a scenario that pass as they are written."""

import json

from tests.fleet.faults import FAULTS
from tests.fleet.lab.medic import Medic
from tests.fleet.test_gitrepos import remove

CAUSE = "Somebody has broken fleet.yaml again."


def test_triage_names_the_cause_that_was_learned(fleet):
    medic, fault, name = Medic(fleet, proved=set()), FAULTS["broken-options"], "payroll"
    team = ("--runbooks", fleet.directory / "team")
    play = fault.play(fleet, name)
    next(play)
    fleet.wait(lambda: (fault.runbook, name) in medic.triage(complete=False), "a finding", 420)

    words = ("learn", "our-typo", "--target", name, "--cause", CAUSE, "-o", "json")
    assert json.loads(medic.command(*words, *team, expect=(0,)))["missing"] == []
    medic.command("lint", "--strict", team[1], expect=(0,))
    assert "warning" not in medic.command("test", team[1], expect=(0,))
    assert CAUSE in medic.command("triage", *team, expect=(1,))
    remove(fleet, [name])
