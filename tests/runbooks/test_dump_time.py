"""What a dump's timestamps say about when it was saved, and what they do not."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from runbooks.core.clock import SimulatedClock, format_time
from runbooks.core.config import Flags
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from tests.harness.cli import fleetmedic
from tests.tui.app.driving import drive
from tui.app import Fleetmedic
from tui.sessions import RealSessions
from tui.settings import Settings

SAVED = datetime(2026, 3, 9, 12, tzinfo=UTC)
HOUR, DAY = 60, 1440
OFFLINE, NOT_SYNCING = "cluster-offline", "gitrepo-not-syncing"


def ago(minutes):
    return format_time(SAVED - timedelta(minutes=minutes))


def fleet(kind, path, status, **spec):
    namespace, name = path.split("/")
    metadata = {"namespace": namespace, "name": name, "creationTimestamp": ago(9 * DAY)}
    metadata["generation"] = 1
    about = {"apiVersion": "fleet.cattle.io/v1alpha1", "kind": kind, "metadata": metadata}
    return {**about, "spec": spec, "status": status}


def clusters(*seen):
    """By the minutes since each checked in. The first is `local`."""
    paths = ["fleet-local/local", *(f"stores/edge-{n}" for n in range(1, len(seen)))]
    return [
        fleet("Cluster", path, {"agent": {"lastSeen": ago(minutes)}})
        for path, minutes in zip(paths, seen, strict=True)
    ]


def repo(polled):
    status = {"lastPollingTriggered": ago(polled), "commit": "7c1f0e5", "observedGeneration": 1}
    status["conditions"] = [
        {"type": "GitPolling", "status": "True", "lastUpdateTime": ago(8 * DAY)}
    ]
    return fleet("GitRepo", "stores/till", status, repo="https://git.example.com/till")


@pytest.fixture
def dump(tmp_path):
    def save(*objects):
        file = tmp_path / "dump.json"
        file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
        return file

    return save


def verdict(runbook, file, *flags):
    """The names of the targets found, or `clear`, or `undated`."""
    report = fleetmedic("triage", "--from", file, "-o", "json", *flags).json
    if found := [x["target"]["name"] for x in report["findings"] if x["runbook"] == runbook]:
        return found
    reasons = [each["reason"] for each in report["unchecked"] if each["runbook"] == runbook]
    if any("--captured-at" in reason for reason in reasons):
        return "undated"
    return "clear" if runbook in report["clear"] else reasons


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        pytest.param(clusters(3 * DAY, 3 * DAY, 3 * DAY), "undated", id="all dead"),
        pytest.param(clusters(4, -HOUR, 4, 4), "undated", id="one clock ahead"),
        pytest.param(clusters(4, 4, 2 * HOUR), "undated", id="only check-ins"),
        pytest.param([*clusters(3 * DAY, 3 * DAY), repo(0)], ["local", "edge-1"], id="a poll"),
        pytest.param([*clusters(4, -HOUR, 4, 4), repo(0)], "clear", id="a poll, one ahead"),
        pytest.param([*clusters(4, 4, DAY), repo(3 * HOUR)], ["edge-2"], id="an old poll"),
        pytest.param([*clusters(4, DAY, DAY), repo(DAY)], "undated", id="only local lives"),
    ],
)
def test_check_ins_are_aged_by_the_management_clusters_clock(dump, objects, expected):
    assert verdict(OFFLINE, dump(*objects)) == expected


def test_a_change_is_no_heartbeat(dump):
    local, edge = clusters(3 * DAY, 3 * DAY)
    edge["status"]["conditions"] = [
        {"type": "Ready", "status": "True", "lastUpdateTime": ago(3 * DAY - 1)}
    ]
    assert verdict(OFFLINE, dump(local, edge)) == "undated"


@pytest.mark.parametrize(
    ("seen", "expected"), [((4, 4), ["till"]), ((4,), "undated"), ((), "undated")]
)
def test_a_poll_does_not_date_itself(dump, seen, expected):
    others = clusters(*seen) if seen else []
    assert verdict(NOT_SYNCING, dump(repo(3 * HOUR), *others)) == expected


def test_old_creation_times_do_not_make_a_cluster_new(dump):
    file = dump(*(fleet("Cluster", f"{space}/edge", {}) for space in ("stores", "labs")))
    assert verdict(OFFLINE, file) == "undated"
    assert verdict(OFFLINE, file, "--captured-at", ago(0)) == ["edge", "edge"]


def test_is_seen_does_not_pass_over_an_unknown_age(dump):
    """A cluster that may just have been imported is not offline."""
    token = fleet("ClusterRegistrationToken", "stores/import-token-edge", {})
    token["metadata"]["creationTimestamp"] = ago(1)
    file = dump(fleet("Cluster", "stores/edge", {}), token, *clusters(1))
    assert verdict(OFFLINE, file) == "undated"


def test_a_run_cannot_tell_and_says_how_to(dump):
    done = fleetmedic("run", OFFLINE, "--headless", "--from", dump(*clusters(3 * DAY, 3 * DAY)))
    assert done.code == 3
    assert "captured at an unknown time" in done.out and "--captured-at TIME" in done.out


def test_an_age_that_is_only_a_floor_says_so(dump):
    file = dump(*clusters(4, 4, DAY), repo(3 * HOUR))
    assert "last checked in at least 21h ago" in fleetmedic("triage", "--from", file).out


@pytest.mark.parametrize("time", ["2026-03-09T12:00Z", "2026-03-09 13:00:00+01:00"])
def test_a_stated_time_decides_and_is_repeated(dump, time):
    file = dump(*clusters(4, -HOUR, 3 * DAY))
    report = fleetmedic("triage", "--from", file, "--captured-at", time, "-o", "json").json
    (finding,) = report["findings"]
    assert (finding["target"]["name"], report["time_is_guess"]) == ("edge-2", False)
    assert f"--captured-at {ago(0)}" in finding["next"]


@pytest.mark.parametrize(
    ("time", "words"),
    [
        ("yesterday", "is not a time"),
        ("2026-03-09T12:00", "has no time zone"),
        ("0001-01-01T00:00+01:00", "the year 1"),
        ("2026-03-09T11:00Z", f"wrote in it at {ago(0)}"),
    ],
)
def test_a_time_that_cannot_be_is_refused(dump, time, words):
    done = fleetmedic("triage", "--from", dump(repo(0)), "--captured-at", time)
    assert (done.code, words in done.err) == (2, True)


def test_a_stated_time_needs_a_dump():
    done = fleetmedic("triage", "--captured-at", "now")
    assert (done.code, "Add --from" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("objects", "flags", "runbook", "expected"),
    [
        (clusters(3 * DAY, 3 * DAY), (), OFFLINE, "undated"),
        (clusters(4, 3 * DAY), ("--captured-at", ago(0)), OFFLINE, ["edge-1"]),
        ([repo(3 * HOUR)], (), NOT_SYNCING, "undated"),
        ([*clusters(4, 4), repo(0)], (), OFFLINE, "clear"),
    ],
)
def test_a_snapshot_knows_no_more_than_its_dump(dump, tmp_path, objects, flags, runbook, expected):
    assert fleetmedic("snapshot", tmp_path / "saved", "--from", dump(*objects), *flags).code == 0
    assert verdict(runbook, tmp_path / "saved") == expected


def test_the_clusters_screen_calls_no_cluster_ready_by_a_guess(dump):
    async def script(user):
        await user.press("2", "Captured unknown", "? Unknown", "≥ 21h ago")
        assert "✓ Ready" not in user.text

    file = dump(*clusters(4, 4, DAY), repo(3 * HOUR))
    drive(Fleetmedic(RealSessions(Settings(Flags(dumps=(str(file),))))), script)


def test_a_note_tells_of_the_time_of_the_dump(dump):
    def note(runbook, file, *flags):
        fleetmedic("run", runbook, "--from", file, "--headless", *flags)
        return fleetmedic("export", "last", "--short").out

    dated = note(OFFLINE, dump(*clusters(1, 3 * HOUR)), "--captured-at", format_time(SAVED))
    assert "State in the dump of 2026-03-09 12:00 UTC: Open." in dated
    assert "Began at 09:00. Found in the dump of 12:00. Still open in the dump, after 3h." in dated
    refused = {"type": "GitPolling", "status": "False", "message": "authentication required"}
    status = {"conditions": [refused | {"lastUpdateTime": ago(HOUR)}], "observedGeneration": 1}
    broken = fleet("GitRepo", "stores/till", status, repo="https://git.example.com/till")
    undated = note("git-auth-failed", dump(broken))
    assert "State in a dump of unknown time (2026-03-09 11:00 UTC or later): Open." in undated
    assert "Found in a dump of unknown time." in undated


def test_two_runs_on_copies_of_a_dump_say_once_what_runs(dump):
    simulation = Simulation(
        load_scenario(find_scenarios()["git-auth-failed"]), SimulatedClock(SAVED)
    )
    file = dump(*simulation.management.objects())
    for each in (file, shutil.copy(file, file.with_name("copy.json"))):
        flags = ("--from", each, "--captured-at", format_time(SAVED))
        fleetmedic("run", "git-auth-failed", "--headless", *flags)
    note = fleetmedic("export", "--since", "1h", "--short").out
    assert note.count("shop has commit a1b2c3d4") == note.count("seen in the dump of 12:00.") == 1
