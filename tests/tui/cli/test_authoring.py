"""`new`, `lint`, `test` and `schema`, as an author uses them."""

from pathlib import Path

import jsonschema
import pytest

from kube.text.documents import read_document
from runbooks.catalog import BUILT_IN
from tests.harness.cli import fleetmedic

RUNBOOK = Path("team/mine.yaml")
SCENARIO = Path("team/scenarios/mine/mine.yaml")
CURE = "cure: Alert on Deployments that stay paused."
PODS = "that: [{some: pods, where: [{condition: Ready, status: true}]}]"


@pytest.fixture(autouse=True)
def team(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert fleetmedic("new", "mine", "--runbooks", "team").code == 0


def edit(path, old, new):
    """Returns the number of the line on which the new text ends."""
    before, found, after = path.read_text().partition(old)
    assert found
    path.write_text(before + new + after)
    return (before + new).count("\n") + 1


def test_new_runbooks_pass_side_by_side_and_are_listed():
    assert fleetmedic("new", "other", "--runbooks", "team").code == 0
    assert fleetmedic("lint", "--strict", "team").code == 0
    assert fleetmedic("test", "team").out == "4 scenarios: 4 passed, 0 failed.\n"
    assert "other" in fleetmedic("list", "--runbooks", "team").out


def test_new_writes_to_the_users_folder_by_default():
    fleetmedic("new", "at-home")
    assert fleetmedic("show", "at-home").code == 0


@pytest.mark.parametrize(
    "name", ["mine", "cluster-offline", "../up", "Big", "123", "null", "a" * 64]
)
def test_new_refuses_an_id_and_changes_nothing(name):
    edit(RUNBOOK, CURE, "cure: [half written")
    before = {path: path.read_bytes() for path in Path().rglob("*.yaml")}
    assert fleetmedic("new", name, "--runbooks", "team").code == 2
    assert {path: path.read_bytes() for path in Path().rglob("*.yaml")} == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("symptoms:", "symptons:", "Did you mean `symptoms`"),
        ("some: pods", "some: pod", "Did you mean `pods`"),
        ("pods | listing", "pods | lsting", "Did you mean `listing`"),
        (CURE, "causes: [cluster-ofline]", "Did you mean `cluster-offline`"),
        (CURE, "after: [nothing-like-it]", "there is no runbook"),
        (CURE, "after: [cluster-offline]\ncauses: [cluster-offline]", "form a loop"),
        ("working on it.", "working on it., runbook: gone", "there is no runbook `gone`"),
        ("end: unresolved", "handover: {runbook: gone}", "there is no runbook `gone`"),
        ("end: unresolved", "handover: {runbook: mine}", "loop: mine -> mine"),
        ("field: spec.paused", "field: spec.pasued", "Did you mean `paused`"),
        ("field: spec.paused", "field: status.conditions.type", "is read from a list"),
        ("condition: Ready", "condition: ready", "Did you mean `Ready`"),
        ("target: deployments.apps", "target: deployments", "Did you mean `deployments.apps`"),
        ("list: pods", "list: pod", "Did you mean `pods`"),
        ("labels: app=", "labels: apps=", "Did you mean `app`"),
        ("target.metadata.namespace", "target.metadata.ns", "there is no `ns` here"),
        ("pods | listing", "pods[0].status.condtions", "Did you mean `conditions`"),
        ("pods | listing", "pods | field('metadata.nmae')", "Did you mean `name`"),
        ("{{ pods | listing }}", "{% for p in pods %}{{ p.staus }}{% endfor %}", "`status`"),
        (PODS, "that: [{some: pods, where: [{expr: item.sepc}]}]", "Did you mean `spec`"),
        (PODS, "that: [{some: shared.gaps.bundle}]", "Did you mean `bundles`"),
        (PODS, "that: [{expr: shared.agent_credential.data}]", "there is no `data` here"),
        ("probes:", "probes:\n  e: {events: target, where: [{field: msg, is: set}]}", "`msg`"),
    ],
)
def test_lint_gives_the_line_and_the_cause(old, new, message):
    line = edit(RUNBOOK, old, new)
    done = fleetmedic("lint", RUNBOOK)
    assert done.code == 1
    assert any(x.startswith(f"{RUNBOOK}:{line}: ") and message in x for x in done.out.split("\n"))


def test_a_field_that_no_scenario_holds_is_a_warning_until_one_does():
    edit(RUNBOOK, "  where:\n", "  where:\n    - {field: spec.minReadySeconds, is: unset}\n")
    report = fleetmedic("lint", "team", "-o", "json").json
    assert (report["passed"], report["errors"], len(report["warnings"])) == (True, [], 1)
    assert fleetmedic("lint", "--strict", "team").code == 1
    edit(SCENARIO, "{paused: true}", "{paused: true, minReadySeconds: 0}")
    assert fleetmedic("lint", "--strict", "team").code == 0


def test_lint_finds_a_loop_through_another_runbook():
    fleetmedic("new", "other", "--runbooks", "team")
    edit(RUNBOOK, "end: unresolved", "handover: {runbook: other}")
    assert fleetmedic("lint", "team").code == 0
    edit(Path("team/other.yaml"), "end: unresolved", "handover: {runbook: mine}")
    assert "mine -> other -> mine" in fleetmedic("lint", RUNBOOK).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("page:", "pager:", "Did you mean `page`"),
        ("object: Deployment/web, field:", "object: Deployment/wbe, field:", "to watch"),
        ("approve: [unpause]", "approve: [unpaus]", "Did you mean `unpause`"),
        ("outcome: resolved", "outcome: resolve", "Did you mean `resolved`"),
    ],
)
def test_lint_of_a_runbook_covers_its_scenarios(old, new, message):
    line = edit(SCENARIO, old, new)
    done = fleetmedic("lint", RUNBOOK, "-o", "json")
    (error,) = done.json["errors"]
    assert (done.code, error["file"], error["line"]) == (1, str(SCENARIO), line)
    assert message in error["message"]


@pytest.mark.parametrize("command", ["lint", "test"])
def test_a_runbook_without_scenarios_does_not_pass(command):
    for path in SCENARIO.parent.iterdir():
        path.unlink()
    done = fleetmedic(command, RUNBOOK)
    assert done.code == 1
    assert "no scenario expects this runbook" in done.out


@pytest.mark.parametrize("command", ["lint", "test"])
def test_only_what_is_named_counts(command):
    Path("team/broken.yaml").write_text("steps: [")
    assert fleetmedic(command, RUNBOOK).code == 0
    assert fleetmedic(command, SCENARIO.parent).code == 0
    assert "team/broken.yaml:" in fleetmedic(command, "team").out
    Path("empty").mkdir()
    assert [fleetmedic(command, path).code for path in ("team", "empty", "gone")] == [1, 2, 2]


def test_shared_files_may_use_each_other_but_not_in_a_circle():
    Path("team/shared").mkdir()
    Path("team/shared/a.yaml").write_text("format: 1\nprobes: {a: {value: shared.b}}\n")
    Path("team/shared/b.yaml").write_text("format: 1\nprobes: {b: {value: target}}\n")
    assert fleetmedic("lint", "team").code == 0
    edit(Path("team/shared/b.yaml"), "target", "shared.a")
    assert "these need each other" in fleetmedic("lint", "team").out


def test_a_broken_shared_file_is_reported_without_its_echoes():
    Path("team/shared").mkdir()
    Path("team/shared/ours.yaml").write_text("format: 1\nprobes:\n  ours: {value: nothing}\n")
    edit(RUNBOOK, "some: pods", "some: shared.ours")
    errors = fleetmedic("lint", RUNBOOK, "-o", "json").json["errors"]
    assert [each["file"] for each in errors] == ["team/shared/ours.yaml"]


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("older_than: 30m", "older_than: 9h", "- mine store/web\nmine: `detect` matches no"),
        ("older_than: 30m", "older_than: 1s", "+ mine store/web"),
        ("paused: false", "paused: null", "spec.paused: expected false, got (absent)"),
        ("within: 2m", "within: 2s", "outcome: expected resolved, got applied-not-resolved"),
        ("Ready, status: true", "Ready, status: false", "  check-pods\n- unpause"),
    ],
)
def test_a_failing_scenario_shows_the_difference(old, new, difference):
    edit(RUNBOOK, old, new)
    done = fleetmedic("test", RUNBOOK, "-o", "json")
    checks = [check for each in done.json["scenarios"] for check in each["checks"]]
    assert (done.code, done.json["passed"]) == (1, False)
    assert any(difference in text for check in checks for text in check["differences"])


def test_files_saved_on_windows_pass():
    for path in Path().rglob("*.yaml"):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert fleetmedic("lint", RUNBOOK).code == 0
    assert fleetmedic("test", RUNBOOK).out == "2 scenarios: 2 passed, 0 failed.\n"


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        ("runbook", [RUNBOOK, *BUILT_IN.glob("a*.yaml")]),
        ("shared", list(BUILT_IN.glob("shared/*.yaml"))),
        ("scenario", [SCENARIO, *BUILT_IN.glob("scenarios/agent-*/*.yaml")]),
    ],
)
def test_the_schema_takes_real_files_and_refuses_an_unknown_key(kind, paths):
    schema = fleetmedic("schema", kind).json
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in paths:
        data = read_document(path, aliases=True).data
        validator.validate(data)
        assert not validator.is_valid(data | {"unheard_of": 1})


def test_a_newer_library_only_warns_in_a_teams_scenario():
    Path("team/scenarios/theirs.yaml").write_text(
        """
        format: 1
        title: Written before the library could find a missing controller
        based_on: cluster-offline
        management: {remove: [Deployment/fleet-controller, Pod/fleet-controller-*]}
        expect:
          findings: [{runbook: cluster-offline, target: fleet-default/edge-2, evidence: old words}]
          runs: [{runbook: cluster-offline, outcome: stopped, says: [other old words]}]
        """
    )
    done = fleetmedic("test", "team/scenarios/theirs.yaml")
    assert (done.code, done.out.count("warning:")) == (0, 3), done.out
    edit(Path("team/scenarios/theirs.yaml"), "outcome: stopped", "outcome: resolved")
    assert fleetmedic("test", "team/scenarios/theirs.yaml").code == 1


def test_text_that_yaml_cuts_at_a_hash_gets_a_warning():
    Path("team/desk.yaml").write_text(
        "format: 1 #one\n"
        "extends: cluster-offline #ours\n"
        "owner: Caf\u00e9 #network\n"
        "escalation: Ask in #fleet-oncall or call 4242\n"
        "cases:\n"
        "  - id: ours\n"
        "    when: [{field: kind, is: set}]\n"
        "    cause: It is ours. # A comment\n"
        '    do: "Ask in #ours" #quoted\n',
        encoding="utf-8",
    )
    line = edit(RUNBOOK, CURE, "cure: See #42.")
    result = fleetmedic("lint", "--strict", "team", "-o", "json").json
    found = sorted((Path(x["file"]).stem, x["line"]) for x in result["warnings"])
    assert found == [("desk", 3), ("desk", 4), ("mine", line)] and result["passed"]
    assert "`escalation` ends before `#fleet-oncall`" in str(result["warnings"])
