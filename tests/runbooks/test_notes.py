"""The incident note, and `export`."""

import re

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from runbooks import engine
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report.note import Note, incident_note
from tests.harness.cli import fleetmedic
from tests.runbooks.workshop import Script

SCENARIO = """
management:
  objects: [{kind: Cluster, metadata: {name: edge-1}, spec: {paused: true}}%s]
  forbid: [secrets]
reactions:
  - when: {object: Cluster/edge-1, field: spec.paused}
    after: 20
    management:
      objects: [{kind: Cluster, metadata: {name: "*"}, status: {display: {state: Back}}}]
"""
RUNBOOK = """
target: clusters.fleet.cattle.io
cure: Stop pausing.
probes:
  secret: {get: secrets, namespace: fleet-default, name: shop-git}
detect: {where: [{field: spec.paused, is: set}], evidence: "Paused: {{ target.spec.why }}"}
steps:
  - id: new
    probe: {that: [{age: "< 1m"}], present: {say: New.}, absent: {say: It is not new.}}
  - id: secret
    probe: {that: [{some: secret}], present: {say: a}, absent: {say: b}, unknown: {say: c}}
  - id: unpause
    guards: [{checks: it is free, that: [{field: spec.held, is: unset}], otherwise: It is held.}]
    fix: {patch: {spec: {paused: false}}, risk: low, follow_up: Tell its owner.}
    verify: {within: 1m, stages: [
      {see: It is back, that: [{field: status.display.state, equals: Back}]}]}
"""
FOREIGN = "<img src=x> [a](http://b) **c** @d #1 | `e`\n# f\n```\npassword=hunter2xyz"


@pytest.fixture
def run(shop):
    def run(more="", **session):
        shop.scenario(SCENARIO % more)
        shop.runbook(RUNBOOK)
        return shop.run(Script(approve=["unpause"]), **{"scenario": ""} | session)

    return run


def sections(note):
    parts = re.split(r"(?m)^## (.*)$", note)
    return {"top": parts[0], **dict(zip(parts[1::2], parts[2::2], strict=True))}


def test_a_note_holds_what_the_next_person_needs(run):
    state = run(", {kind: Cluster, metadata: {name: edge-2}, spec: {paused: true, held: true}}")
    note, (write,) = incident_note(state), state.writes.values()
    wanted = {
        "top": [
            "**Evidence at 03:00:** Paused:",
            "**Cause:** Not known.",
            "The start is not known.",
            "(2 clusters, ",
            "Open. Applied, not resolved",
            f"resume {state.id}",
        ],
        "Findings": ["`Cluster fleet-default/edge-1`: confirmed at 2030-01-15T03:00:00Z"],
        "Ruled out": ["It is not new."],
        "Could not check": ["forbidden"],
        "Writes": [
            write.intent.change.object.uid,
            "(--approve)",
            "- spec.paused: true\n+ spec.paused: false",
            """edge-1 --type=merge -p '{"spec":{"paused":false}}'""",
            "Re-check: recovered after 2",
        ],
        "Fixes not applied": ["fleet-default/edge-2: `unpause` was refused", "It is held."],
        "Undo": [f"fleetmedic undo {state.id}"],
        "Follow-ups": ["Tell its owner.", "Stop pausing."],
        "Runs": ["sandbox-admin", "0.13.4", state.digest[:12], state.records[-1].hash],
    }
    parts = sections(note)
    assert [x for title, texts in wanted.items() for x in texts if x not in parts[title]] == []
    assert note.startswith("# edge-1, edge-2 - A case\n") and "For a test." not in note
    assert list(parts)[-1] == "Runs" and "\\" not in note


def test_a_run_cut_off_during_a_write_says_so_first(run):
    records = run().records
    cut = next(n for n, each in enumerate(records) if isinstance(each.event, e.WriteIntended))
    parts = sections(incident_note(RunState(records[: cut + 1])))
    assert "**Unfinished.**" in parts["top"]
    assert "outcome is unknown. Look it up" in parts["top"]
    assert "outcome unknown" in parts["Writes"] and "not checked" in parts["Writes"]
    found = e.WriteEnded(1, "applied", "it holds", "audit-1", looked_up=True)
    note = incident_note(RunState([*records[: cut + 1], replace(records[cut], event=found)]))
    assert "- Looked up: it holds\n- Audit-Id: `audit-1`" in note


def test_a_note_can_be_written_at_every_moment(run):
    records = run().records
    notes = [incident_note(RunState(records[:n])) for n in range(1, len(records))]
    assert all("unfinished" in note.partition("\n")[0] for note in notes)


def test_read_only_and_simulated_runs_are_marked(run):
    note = incident_note(run(read_only=True, scenario="case"))
    assert note.startswith("# edge-1 - A case (simulated, read-only)\n")
    assert "**To do:** Work on fleet-default/edge-1 on the live cluster" in note
    assert "fleetmedic run" not in note
    assert "## Writes" not in note
    assert "+ spec.paused: false" in sections(note)["Fixes not applied"]


def test_an_undone_write_is_no_longer_owed(run, shop):
    run()
    parts = sections(incident_note(shop.undo(Script(approve=["unpause"]), scenario="")))
    assert "applied, undone" in parts["Writes"] and "Undo of write 1" in parts["Writes"]
    assert "1 write applied and undone." in parts["top"] and "may be back" in parts["top"]
    assert "fleetmedic undo" not in parts["Undo"]
    assert "Tell its owner." not in parts["Follow-ups"]


def test_a_step_named_in_a_sentence_is_code(shop):
    shop.scenario(SCENARIO % "")
    shop.runbook(RUNBOOK)
    parts = sections(incident_note(shop.run(Script(), scenario="")))
    assert all("The fix `unpause` was not approved" in parts[x] for x in ("top", "Timeline"))
    assert "fleetmedic resume" in parts["top"] and "fleetmedic resume" not in parts["Timeline"]


def test_foreign_text_stays_text(run, shop):
    why = FOREIGN.replace("\n", "\\n")
    state = run(f', {{kind: Cluster, metadata: {{name: edge-1}}, spec: {{why: "{why}"}}}}')
    state.apply(engine.add_remark(shop.session(), state.id, FOREIGN))
    parts = sections(incident_note(state))
    parts["short"] = Note([state]).short()
    for title in ("top", "short", "Findings", "Timeline"):
        html = MarkdownIt().render(parts[title].removeprefix("# edge-1 - A case"))
        own = {"ul", "li", "code", "p", "strong" if title == "top" else ""}
        assert "@d" not in re.sub("<code>.*?</code>", "", html)
        assert set(re.findall(r"<(\w+)", html)) <= own
        assert (
            "<code>&lt;img</code> <code>src=x&gt;</code>" in html and "password=[redacted]" in html
        )


def test_three_hundred_targets_fit_a_ticket_and_the_failure_stands_out(run):
    copies = (f", {{like: Cluster/edge-1, metadata: {{name: c{n:03}}}}}" for n in range(299))
    records = run("".join(copies)).records
    for index, record in enumerate(records):
        if isinstance(record.event, e.WriteEnded) and record.event.write == 250:
            failure = e.WriteEnded(250, "rejected", "a webhook said no", "audit-250")
            records[index] = replace(record, event=failure)
    note = incident_note(RunState(records))
    assert len(note) < 16_000
    assert "300 targets" in note and "299 writes applied; 1 write rejected" in note
    assert "| rejected | `audit-250` | not checked |" in note
    assert "c249 (edge-1): `unpause`: rejected. a webhook said no" in note


def test_export_never_loses_a_file(run, shop, tmp_path):
    note, file, audit = incident_note(run()), tmp_path / "note.md", shop.journal.path

    def export(*more):
        return fleetmedic("export", "last", "--audit-file", audit, *more)

    assert export().out == export("-o", "json").json["note"] == note
    file.write_text("mine")
    assert (export("--file", file).code, file.read_text()) == (2, "mine")
    assert (export("--file", file, "--force").code, file.read_text()) == (0, note)
    (tmp_path / "link").symlink_to(audit)
    (tmp_path / "hard").hardlink_to(audit)
    recorded = audit.read_bytes()
    for path in (audit, tmp_path / "link", tmp_path / "hard", tmp_path, tmp_path / "no" / "note"):
        assert export("--file", path, "--force").code == 2
    assert audit.read_bytes() == recorded
    audit.rename(audit.with_name("audit-simulated.jsonl"))
    assert (export().code, export("--simulated").out) == (2, note)
