"""Three faults in one night: one note, and a hand-over of the one that is still open."""

import json
import re
from datetime import UTC, datetime, timedelta

from tests.fleet.faults import FAULTS
from tests.fleet.lab.installation import CLUSTER, field
from tests.fleet.lab.medic import UNRESOLVED, Medic
from tests.fleet.test_gitrepos import remove

NIGHT = {"billing": "broken-options", "ledger": "edited-by-mistake", "search": "absent-image"}


def now():
    return datetime.now(UTC).replace(microsecond=0)


def commit_on_cluster(fleet, name):
    return field(fleet.deployment(f"{name}-app"), "metadata.labels")["fleet.cattle.io/commit"]


def test_three_faults_make_one_note_and_a_colleague_resumes(fleet):
    medic, plays, windows = Medic(fleet, proved=set()), {}, {}

    def cause(name):
        """Returns when triage has found it. The fault began between those two moments."""
        fault, before = FAULTS[NIGHT[name]], now()
        plays[name] = fault.play(fleet, name)
        next(plays[name])
        wanted = {(fault.runbook, name), (fault.runbook, f"{name}-app")}
        fleet.wait(lambda: wanted & set(medic.triage(complete=False)), f"a finding on {name}", 420)
        windows[name] = before, now()

    def cure(name):
        next(plays[name], None)

    cause("billing")
    medic.run("git-job-failed", by_hand={"mend-cause": lambda: cure("billing")})
    billing_over = now()
    medic.command("remark", "last", "--ticket=INC-4711", "--severity=2", expect=(0,))
    cause("ledger")
    cause("search")
    medic.run("bundle-modified-drift", approve=["release-fields", "force-sync"])
    medic.run("workload-not-ready", expect=UNRESOLVED)
    medic.command("remark", "last", "The search team is building the image.", expect=(0,))

    file = fleet.directory / "night.jsonl"
    words = ("export", "--since=6h", "--handover", file, "-o", "json")
    exported = json.loads(medic.command(*words, quiet=True))
    top = medic.command("export", "--since=6h").splitlines()[:10]
    assert top[0] == f"# billing, ledger, search on {CLUSTER} - 3 faults"
    assert "Open. 2 of 3 faults are over. 2 writes applied. Ticket: INC-4711." in top[2]
    rows = {found[1]: line for line in top if (found := re.match(r"- \*\*(\w+), ", line))}
    assert "billing, resolved" in rows["billing"] and "fleet.yaml" in rows["billing"]
    assert "ledger, resolved" in rows["ledger"] and "It was a mistake" in rows["ledger"]
    assert "search, open" in rows["search"] and "The registry does not have" in rows["search"]
    faults = {each["subjects"][0]: each for each in exported["incident"]["faults"]}
    for name, (earliest, latest) in windows.items():
        began = datetime.fromisoformat(faults[name]["began"])
        assert earliest <= began <= latest and f"{began:%H:%M}" in rows[name]
        assert f"{name} has commit {commit_on_cluster(fleet, name)[:8]} on {CLUSTER}" in top[8]
    ended = datetime.fromisoformat(faults["billing"]["ended"])
    assert billing_over - timedelta(minutes=1) <= ended <= billing_over
    [run] = faults["search"]["runs"]
    assert f"fleetmedic resume {run}" in top[9]

    colleague = Medic(fleet)
    colleague.command("resume", run, "--headless", expect=(2,))
    said = colleague.command("import", file, "--head", exported["handover"]["head"], expect=(0,))
    assert "The search team is building the image." in said
    resume = ("resume", run, "--headless", *fleet.downstream_flags)
    said = colleague.command(*resume, expect=(UNRESOLVED,))
    assert "The registry does not have" in said and "[fix-workload]" in said
    cure("search")
    assert "Outcome: resolved" in colleague.command(*resume, "--wait=240", expect=(0,))
    top = colleague.command("export", "--since=6h").splitlines()[:10]
    assert (
        "Resolved. Not checked since the hand-over: billing, ledger." in top[2]
        and "Nothing urgent" in top[9]
    )
    assert f"search has commit {commit_on_cluster(fleet, 'search')[:8]} on {CLUSTER}," in top[8]
    colleague.command("audit", "verify", expect=(0,))
    remove(fleet, NIGHT)
