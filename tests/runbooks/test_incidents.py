"""One note for several runs, and its short, JSON and templated forms."""

import json
import re
from datetime import timedelta

import pytest
from markdown_it import MarkdownIt

from runbooks import engine
from runbooks.authoring.testing import START
from runbooks.core.clock import format_time
from runbooks.core.errors import UserError
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.journal.history import load_incident
from runbooks.report import markdown as md
from runbooks.report.note import Note, model
from runbooks.report.note.versions import deployed_text
from tests.benchmarks.history import write_history
from tests.harness.cli import fleetmedic
from tests.runbooks.engine.sickness import CURE, FIRST, HEAD, SICK, curing, set_state
from tests.runbooks.journal.test_stored_format import SAMPLE
from tests.runbooks.workshop import Script, Workshop
from tests.safety.foreign import EVERYTHING
from tests.safety.test_foreign_text import check_markdown
from tui import locations

LIVE = {"scenario": ""}
REPO = ["GitRepo/fleet-default/shop"]
CASES = "cases: [{id: flu, when: [{field: kind, is: set}], cause: It has the flu., do: Rest.}]\n"
HEALS = """
based_on: dependency-blocked-not-drift
reactions:
  - {when: {manual: ignore-fields}, after: 5, management: {restore: [BundleDeployment/shop-*]}}
"""


def everything(shop):
    return Note(load_incident(shop.journal.path, since=START))


@pytest.fixture
def ward(shop):
    shop.scenario(SICK % ("[edge-1, edge-2, edge-3]", "Well"))
    shop.runbook(CASES + HEAD + CURE)
    return shop


@pytest.fixture(scope="module")
def drift(tmp_path_factory):
    """A blocked dependency, and the run on its drift that this has handed over to."""
    shop = Workshop(tmp_path_factory.mktemp("drift"))
    shop.scenario("based_on: dependency-blocked-not-drift")
    first = shop.run(None, "dependency-blocked", **LIVE)
    shop.resume(Script(approve=["ignore-fields"]), **LIVE)
    return first.id, shop.journal.path.read_bytes()


@pytest.fixture
def first(drift):
    locations.audit_file().parent.mkdir(parents=True)
    locations.audit_file().write_bytes(drift[1])
    return drift[0]


def test_linked_runs_come_along_and_make_one_fault(first):
    exported = fleetmedic("export", first, "-o", "json").json
    (_, second), incident = exported["runs"], exported["incident"]
    assert exported["run"] == first and exported["note"] == fleetmedic("export", "last").out
    assert [each["continued_by"] for each in incident["runs"]] == [[second], []]
    [fault] = incident["faults"]
    assert fault["cause"].startswith("The dependency shop-api is Modified. A controller or")
    assert "the engineer answered: A controller did" in exported["note"].splitlines()[5]
    assert (incident["title"].partition(" - ")[0], fault["began"]) == (
        "shop on edge-2",
        "2030-01-15T02:00:00Z",
    )
    assert [each["command"] for each in incident["todo"]] == [f"fleetmedic resume {second}"]
    running = "on edge-1, edge-3; commit a1b2c3d4 only in part on edge-2 (its install has failed),"
    assert f"shop has commit a1b2c3d4 {running}" in exported["note"]


def test_what_was_handed_over_is_not_called_resolved_unseen(shop):
    shop.scenario(HEALS)
    shop.run(None, "dependency-blocked", **LIVE)
    shop.resume(Script(manual=["ignore-fields"]), **LIVE)
    incident = everything(shop).incident
    assert incident.state == "cause-fixed" and "shop-web on edge-2" in incident.todo[0].text
    shop.run(None, "dependency-blocked", **LIVE)
    incident = everything(shop).incident
    assert (incident.state, len(incident.faults), incident.todo) == ("resolved", 1, [])


def test_the_impact_counts_all_targets_together(shop):
    shop.scenario("based_on: gitrepo-status-shape")
    shop.run(None, "gitrepo-status-shape", **LIVE)
    impact = everything(shop).incident.impact
    assert impact == "Fleet could not deploy changes (3 clusters, 3 bundles)."


def test_repeated_runs_are_one_fault_and_a_relapse_is_another(ward):
    ward.run(targets=FIRST, read_only=True, **LIVE)
    ward.run(curing(), targets=FIRST, **LIVE)
    incident = everything(ward).incident
    assert (incident.state, len(incident.faults), incident.todo) == ("resolved", 1, [])
    assert (incident.began, incident.seconds, incident.marks) == (None, None, [])
    ward.simulation.clock.sleep(60)
    set_state(ward, "Sick", "edge-1")
    ward.run(targets=FIRST, **LIVE)
    assert [each.state for each in everything(ward).incident.faults] == ["resolved", "open"]


def test_a_later_look_that_finds_nothing_closes_a_fault(ward):
    ward.run(targets=FIRST, **LIVE)
    ward.run(targets=["edge-2"], **LIVE)
    set_state(ward, "Well", "edge-1", "edge-2", "edge-3")
    ward.run(targets=FIRST, **LIVE)
    assert [each.state for each in everything(ward).incident.faults] == ["recovered", "open"]
    ward.run(**LIVE)
    assert everything(ward).incident.state == "recovered"


def test_the_short_note_has_ten_lines_and_keeps_the_open_faults(ward):
    for number in range(7):
        set_state(ward, "Sick", "edge-1")
        ward.runbook(CASES + HEAD + CURE.replace("yes", f"v{number}"))
        ward.run(curing(), targets=FIRST, **LIVE)
        ward.simulation.clock.sleep(1)
    ward.run(targets=["edge-2"], **LIVE)
    lines = everything(ward).short().splitlines()
    assert len(lines) == 10 and lines[4].startswith("edge-2, open: Start not known")
    assert lines[4].endswith("Cause: It has the flu.") and lines[8].startswith("More: 4,")


def test_a_pause_or_pin_is_owed_until_it_is_ended(shop):
    def owed():
        return re.findall("paused|pinned", " ".join(x.text for x in everything(shop).incident.todo))

    shop.scenario("based_on: pin-commit")
    shop.run(Script(approve=["pause"]), "pause-rollout", REPO, **LIVE)
    pin = shop.run(Script(approve=["pin"]), "pin-commit", REPO, {"commit": "a1b2c3d4" * 5}, **LIVE)
    # The last says that the pause holds the pinned commit back.
    assert owed() == ["paused", "pinned", "paused"]
    shop.run(Script(approve=["resume"]), "resume-rollout", REPO, **LIVE)
    assert "paused" not in owed() and "pinned" in owed()
    engine.undo(shop.session(**LIVE), Script(approve=["pin"]), pin.id)
    assert owed() == []


def test_remarks_reach_the_top_and_the_latest_label_counts(first):
    words = ("--ticket", "INC-1", "--severity", "2", "--impact", "No checkout in Berlin")
    assert fleetmedic("remark", first, *words).code == 0
    fleetmedic("remark", "last", "Ticket:", "INC-2")
    fleetmedic("remark", "last", "Called", "Ben.", "--cause", "Ben scaled it by hand")
    top = fleetmedic("export", "last", "--short").out
    for text in ("Ticket: INC-2. Severity: 2.", "Impact: No checkout in Berlin. The new version"):
        assert text in top
    assert "Cause: Ben scaled it by hand. The dep" in top and "Remark: Called Ben." in top
    assert "INC-1" in fleetmedic("export", "last").out
    for bad in ([], ["--ticket", " "], ["--ticket", "x" * 201]):
        assert fleetmedic("remark", "last", *bad).code == 2
    assert fleetmedic("audit", "verify").code == 0


def test_since_takes_the_runs_that_were_worked_on(ward):
    def runs(*words):
        done = fleetmedic("export", *words, "-o", "json", "--audit-file", ward.journal.path)
        return done.err if done.code else done.json["runs"]

    old = ward.run(targets=FIRST, **LIVE)
    ward.simulation.clock.sleep(86400)
    new, since = ward.run(targets=["edge-2"], **LIVE), format_time(START + timedelta(hours=1))
    fleetmedic("remark", old.id, "Late.", "--audit-file", ward.journal.path)
    assert runs("--since", since) == [new.id]
    assert runs(old.id, "--since", since) == runs(old.id, new.id, old.id[:6]) == [old.id, new.id]
    assert "has no run of an incident since 2999" in runs("--since", "2999-01-01T00:00Z")
    assert "not a duration" in runs("--since", "6") and "--since 6h" in runs()


def test_too_many_runs_are_refused(tmp_path):
    write_history(tmp_path / "audit.jsonl", 301)
    done = fleetmedic(
        "export", "--since=2020-01-01T00:00Z", "--audit-file", tmp_path / "audit.jsonl"
    )
    assert done.code == 2 and "301 runs, and a note has at most 300" in done.err


def test_the_first_releases_run_says_what_it_did_not_record():
    exported = fleetmedic("export", "a1", "-o", "json", "--audit-file", SAMPLE).json
    assert (exported["run"], exported["file"]) == ("a1b2c3d4", None)
    assert "The start is not known." in exported["note"] and "Running" not in exported["note"]


def test_a_drill_is_told_as_a_drill(ward):
    journal = Journal(locations.simulated_beside(locations.audit_file()))
    here = ward.run(targets=FIRST).here
    started = e.RunStarted("drill", "Sick", "", "simulated", here, "0", [], scenario="flu")
    quiz = e.Quizzed("What is it?", "A cold", "The flu", "It has a fever.")
    for event in (started, quiz, e.DrillScored("flu", 1, 4, 10), e.RunEnded(e.Outcome.RESOLVED)):
        journal.append("0123abcd", START, event)
    listed, note = (fleetmedic(*x, "--simulated").out for x in (["audit", "list"], ["export", "0"]))
    assert "drill flu" in listed and "scored 4 of 10" in listed and "resolved" not in listed
    assert "4 of 10" in note and "The right answer: The flu." in note and "esolved" not in note
    [row] = fleetmedic("audit", "list", "--simulated", "-o", "json").json
    assert row["drill"] == {"scenario": "flu", "points": 4, "out_of": 10}


TEMPLATE = """{{ ticket | default("No ticket") }}: {{ title }}
{% for fault in faults %}
{{ fault.state }} {{ fault.remarks | join(" ") }}
{% endfor %}
{% for task in todo %}{{ task.command }}{% endfor %}
"""


def templated(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-16")
    return fleetmedic("export", "last", "--template", tmp_path / name)


def test_a_template_gets_the_model_and_each_form_keeps_text_as_text(first, tmp_path):
    fleetmedic("remark", first, EVERYTHING)
    note = templated(tmp_path, "note.md.j2", TEMPLATE).out
    assert note.startswith("No ticket: shop on edge-2 - Bundles wait") and "\nopen " in note
    assert "`fleetmedic resume " in note
    check_markdown(note)
    assert "<" not in templated(tmp_path, "note.html", TEMPLATE).out
    as_json = templated(tmp_path, "note.json.j2", '{"a": "{{ remarks[0].text }}"}').out
    stored = fleetmedic("export", "last", "-o", "json").json["incident"]["remarks"][0]["text"]
    assert json.loads(as_json) == {"a": stored}
    config = tmp_path / "config.yaml"
    config.write_text("note_template: note.md.j2")
    assert fleetmedic("export", "last", "--config", config).out == note
    built_in = fleetmedic("export", "last", "--config", config, "--template", "built-in").out
    assert built_in == fleetmedic("export", "last").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{ titel }}", "Did you mean `title`?"),
        ("{{ faults[0].couse }}", "Did you mean `cause`?"),
        ("a\nb\n{% for %}", "note.md:3: bad expression"),
        ("{{ title.upper() }}", "a call is not allowed in a template"),
        ("{% include '/etc/passwd' %}", "`include` is not allowed"),
        ("{{ faults[0].__class__ }}", "is not defined"),
        ("{{ title + 1 }}", "does not fit"),
        ("{{ faults[0] }}", "several values"),
        ("{% for a in timeline %}" * 8 + "{% endfor %}" * 8, "loops ran more than"),
        ("x" * 90_000, "longer than the limit"),
        (" ", "is empty"),
    ],
    ids=range(11),
)
def test_a_bad_template_is_refused_with_the_cause(first, tmp_path, text, cause):
    done = templated(tmp_path, "note.md", text)
    assert (done.code, done.out) == (2, "") and cause in done.err


@pytest.mark.parametrize(
    "text",
    [
        *("# a", "- a", "1. a", "1) a", "---", "===", "> a", "[a](b)", "![a](b)", "[a]: b"),
        *("(*a*)", "`a` `<b>`", "``` a", "a `b c` `", "<a b>", "&lt;", "a\\", "__a__", "~~a~~"),
        *("`a <b> c`", "a\\ `<b>`", "(`a`)`<b>`"),
    ],
)
def test_no_text_becomes_markup(text):
    html = MarkdownIt("commonmark").enable("strikethrough").render(md.plain(text))
    bare = html.replace("<code>", "").replace("</code>", "").removeprefix("<p>")
    assert bare.removesuffix("</p>\n").count("<") == 0 and "&lt;" * ("<" in text) in html


def test_the_manual_names_every_key_and_its_template_works(first, tmp_path):
    manual = (SAMPLE.parents[3] / "docs" / "notes.md").read_text()
    parts = (each for each in vars(model).values() if hasattr(each, "__struct_config__"))
    own = (each for each in parts if each.__module__ == model.__name__)
    assert [x for each in own for x in each.__struct_fields__ if f"`{x}`" not in manual] == []
    example = manual.partition("```jinja\n")[2].partition("```")[0]
    assert "- shop (open): The dependency" in templated(tmp_path, "note.md", example).out


def test_a_cluster_whose_bundles_differ_is_named_once(shop):
    shop.scenario("based_on: pause-rollout")
    shop.run(Script(approve=["pause"]), "pause-rollout", REPO)
    running = "shop has commit badc0de5 on edge-1; commit badc0de5 only in part on edge-2, edge-3,"
    assert running in everything(shop).short()
    mixed = [e.Deployed("a/b", "v1", "", ["x", "y"]), e.Deployed("a/b", "v2", "", ["y"], "ready")]
    assert deployed_text(mixed) == "b has v1 on x; v1 and v2, each only in part, on y (not ready)"


def test_no_template_lets_a_simulated_note_pass_for_a_real_one(ward, tmp_path):
    ward.run()

    def note(name, text):
        (tmp_path / name).write_text(text)
        return everything(ward).full(tmp_path / name)

    assert note("a.json", '"{{ title }}"').endswith(' (simulated)"\n')
    assert note("a.md", "{{ state }}") == "This note is of a demo or a drill (simulated).\n\nopen\n"
    with pytest.raises(UserError, match="would not say that it is simulated"):
        note("b.json", '"{{ state }}"')


def test_a_run_that_is_not_found_may_be_that_of_a_demo(first):
    done = fleetmedic("learn", "mine", "--run", "nothing")
    assert "add --simulated to `export`, `remark`, `learn` or `audit`" in " ".join(done.err.split())


def test_a_hand_over_promises_only_what_redaction_can_do(first, tmp_path):
    said = " ".join(fleetmedic("export", "last", "--handover", tmp_path / "out.jsonl").err.split())
    assert "Read the remarks before you send it" in said and "no credential" not in said
