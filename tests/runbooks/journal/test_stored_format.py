"""`audit-v1.jsonl` stands for the files that users have. Append to it, and never rewrite it."""

import json
import typing
from pathlib import Path

from runbooks.journal import events
from tests.harness.cli import fleetmedic

SAMPLE = Path(__file__).with_name("audit-v1.jsonl")
ADDED = SAMPLE.with_name("audit-v1-added.jsonl")
DOCS = Path(__file__).parents[3] / "docs" / "audit-file.md"
TYPES = {each.__struct_config__.tag: each for each in typing.get_args(events.Event)}


def output(*words):
    done = fleetmedic(*words, "--audit-file", SAMPLE)
    assert done.code == 0, done.err
    return done.out


def whole_records(sample=SAMPLE):
    return [json.loads(line) for line in sample.read_bytes().splitlines() if line.endswith(b"}")]


def test_the_samples_hold_every_event():
    records = (each for path in SAMPLE.parent.glob("*.jsonl") for each in whole_records(path))
    assert {record["event"]["type"] for record in records} == TYPES.keys()


def test_what_was_added_to_the_format_is_still_read():
    shown = fleetmedic("audit", "show", "last", "-o", "json", "--audit-file", ADDED).json
    assert shown["records"] == whole_records(ADDED)
    fates = [(each["dropped"], each["resolved"]) for each in shown["targets"]]
    assert fates == [(True, False), (False, False)]


def test_a_run_that_followed_its_delivery_is_still_read():
    sample = SAMPLE.with_name("audit-v1-onward.jsonl")
    shown = fleetmedic("audit", "show", "last", "-o", "json", "--audit-file", sample).json
    assert (shown["records"], shown["outcome"]) == (whole_records(sample), "applied-not-resolved")


def test_an_imported_run_is_still_read_and_marked():
    sample = SAMPLE.with_name("audit-v1-imported.jsonl")
    shown = fleetmedic("audit", "show", "last", "-o", "json", "--audit-file", sample).json
    assert (shown["records"], shown["imported"]) == (whole_records(sample), True)


def test_a_drill_is_still_read():
    sample = SAMPLE.with_name("audit-v1-drill.jsonl")
    shown = fleetmedic("audit", "show", "last", "-o", "json", "--audit-file", sample).json
    assert shown["records"] == whole_records(sample)
    assert "Score: 6 of 10" in fleetmedic("export", "last", "--audit-file", sample).out


def test_the_manual_names_every_event_and_field():
    rows = {line.split("`")[1]: line for line in DOCS.read_text().splitlines() if line[:3] == "| `"}
    for tag, event in TYPES.items():
        assert [name for name in event.__struct_fields__ if f"`{name}`" not in rows[tag]] == []


def test_it_verifies():
    report = json.loads(output("audit", "verify", "-o", "json"))
    assert (report["ok"], report["records"]) == (True, len(whole_records()))
    assert report["head"] == whole_records()[-1]["hash"]
    assert len(report["notes"]) == 1


def test_it_lists():
    runs = json.loads(output("audit", "list", "-o", "json"))
    assert [(run["run"], run["mode"], run["writes"], run["outcome"]) for run in runs] == [
        ("a1b2c3d4", "live", 2, "undone"),
        ("e5f6a7b8", "simulated", 0, "unresolved"),
    ]


def test_every_stored_value_is_still_read():
    shown = [json.loads(output("audit", "show", run, "-o", "json")) for run in ("a1", "last")]
    assert [each for run in shown for each in run["records"]] == [
        each for each in whole_records() if each["run"]
    ]
    writes = [(each["outcome"], each["undone"]) for each in shown[0]["writes"]]
    assert writes == [("not-applied", False), ("applied", True), ("applied", False)]


def test_it_shows_and_exports():
    for command in (("audit", "show"), ("export",)):
        text = output(*command, "a1")
        for part in ("edge-1", "spec.paused", "6f0c2a1e-55b7-4d0a-8c3e-1a9b7d5e3f21", "café"):
            assert part in text
        assert "simulated" in output(*command, "e5").lower()
