"""What a team adds to a built-in runbook, and what it can never take away."""

from functools import cache
from textwrap import dedent

import pytest
import yaml

from kube.objects import Ref
from runbooks.authoring.expectations import steps_taken
from runbooks.authoring.testing import START, scripted_run
from runbooks.catalog import Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import UserError
from runbooks.engine.frontend import Answer, ManualStep, Move, Question
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters, simulated_session
from runbooks.triage import triage
from runbooks.triage.snapshot import take_snapshot
from tests.harness.cli import fleetmedic
from tests.harness.sampling import on_request
from tests.runbooks.workshop import Script, transcript

SCENARIOS = find_scenarios()
AUTH, OFFLINE = "git-auth-failed", "cluster-offline"
# A target that disappears, a choice, and a guard that leads elsewhere.
ALWAYS_PLAYED = (
    "deletion-stuck-orphans",
    "helm-release-pending",
    "cluster-offline-self-registered",
)
MARK = "(added by library/ours.yaml)"
AZURE = """
    cases:
      - {id: azure, matches: TF401019, example: TF401019, cause: Azure hides it., do: Renew it.}
"""
ANY_CASE = "cases: [{id: ours, when: [{expr: 'true'}], cause: Ours., do: Ask us.}]"


def extend(shop, runbook, text, name="ours"):
    path = shop.folder / f"{name}.yaml"
    path.write_text(f"format: 1\nextends: {runbook}\n{dedent(text).strip()}\n")
    return path


def job_fails(message):
    return f"""
    management:
      objects:
        - kind: GitRepo
          metadata: {{name: shop}}
          status:
            gitJobStatus: Failed
            conditions:
              - {{type: Stalled, status: "True", lastUpdateTime: now-1h, message: "{message}"}}
    """


def findings(shop):
    report = triage(simulated_clusters(shop.simulation), shop.catalog)
    return [(each.runbook.id, each.cause and each.cause.id) for each in report.findings]


def test_a_contact_and_a_new_wording_show_everywhere_with_their_origin(shop, tmp_path):
    shop.scenario(job_fails("repository not found: TF401019: It does not exist"))
    assert findings(shop)[0][0] == "git-job-failed"
    extend(shop, AUTH, f"    escalation: Call the desk.\n    tags: [blue-team]{AZURE}")
    assert findings(shop) == [(AUTH, "azure")]

    dump, team = tmp_path / "dump.json", ("--runbooks", shop.folder)
    take_snapshot(simulated_clusters(shop.simulation), shop.catalog, dump)
    audit = ("--audit-file", tmp_path / "run.jsonl")
    for words in (
        ("triage", "--from", dump),
        ("show", AUTH),
        ("run", AUTH, "--headless", "--from", dump, *audit),
        ("export", "last", *audit),
    ):
        text = " ".join(fleetmedic(*words, *team).out.replace("\\", "").split())
        assert f"Azure hides it. {MARK}" in text, words
        assert f"Call the desk. {MARK}" in text, words
    for query in ("blue-team", "fatal: TF401019"):
        assert fleetmedic("search", query, *team, "-o", "json").json[0]["id"] == AUTH
    assert "[extended by library/ours.yaml]" in fleetmedic("list", *team).out


def test_a_fix_that_only_an_added_case_leads_to_needs_an_acknowledgement(shop):
    extend(shop, AUTH, AZURE)
    flags = {"manual": ["replace-credential"], "approve": ["force-sync"]}
    shop.scenario(job_fails("TF401019"))
    state = shop.run(Script(**flags), AUTH)
    assert (state.outcome().value, shop.management.writes) == ("refused", [])
    assert state.events(e.Refused)[-1].acknowledge == "added-cause"
    assert shop.resume(Script(**flags, acknowledge=["added-cause"])).standing_writes


def test_so_does_one_whose_error_has_changed_to_an_added_case_since_the_diagnosis(shop):
    def change_error(_):
        gitrepo = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
        shop.change(gitrepo, lambda x: [c.update(message="TF401019") for c in stalled(x)])

    def stalled(obj):
        return [each for each in obj["status"]["conditions"] if each["type"] == "Stalled"]

    extend(shop, AUTH, AZURE)
    shop.scenario(job_fails("authentication required"))
    script = Script(
        (ManualStep, change_error), manual=["replace-credential"], approve=["force-sync"]
    )
    assert shop.run(script, AUTH).events(e.Refused)[-1].acknowledge == "added-cause"


def test_an_added_case_does_not_hide_the_cause_that_a_guard_reads(shop):
    extend(shop, "deletion-stuck", ANY_CASE)
    shop.scenario("based_on: deletion-stuck-old-finalizer")
    script = Script(approve=["restart-controller"], acknowledge=["added-cause"])
    state = shop.run(script, "deletion-stuck")
    assert "never remove this finalizer" in state.events(e.Refused)[0].reason
    assert not shop.management.writes
    for text in (f"Cause: Ours. {MARK}", "Ask us.", "By itself, the runbook names this cause"):
        assert text in transcript(state)


def test_an_added_case_takes_no_message_from_the_table(shop):
    any_message = "cases: [{id: all, matches: ., example: x, cause: A., do: B.}]"
    for name in ("helm-release-pending", "manifest-rejected"):
        extend(shop, name, any_message, name)
    shop.scenario("based_on: helm-ownership-conflict")
    assert "helm-ownership-conflict" in [runbook for runbook, _ in findings(shop)]


def test_a_shared_probe_of_the_team_does_not_replace_one_that_a_guard_reads(shop):
    (shop.folder / "shared").mkdir()
    (shop.folder / "shared/ours.yaml").write_text(
        "format: 1\nprobes: {polls_in_vain: {value: '0'}}"
    )
    extend(shop, AUTH, "owner: Us")
    shop.scenario("based_on: git-auth-failed\nreactions: []")
    state = shop.run(Script(manual=["replace-credential"], approve=["force-sync"]), AUTH)
    assert "the login still fails" in state.events(e.Refused)[0].reason


GATE = """
    inputs: {allowed: {ask: "Is it allowed?", type: bool}}
    steps:
      - {id: ask, before: force-redeploy, ask: allowed}
      - id: gate
        before: force-redeploy
        probe:
          that: [{expr: inputs.allowed}]
          present: {say: Allowed.}
          absent: {say: Not allowed., end: unresolved}
      - {id: tell, after: force-redeploy, manual: {do: Tell the chat.}}
      - {id: seen, after: check-agent, explain: Seen.}
"""


def offline(shop, answer, *answers, manual=("tell",)):
    extend(shop, OFFLINE, GATE)
    shop.scenario("based_on: cluster-offline")
    script = Script(*answers, approve=["force-redeploy"], manual=manual)
    return shop.run(script, OFFLINE, inputs=answer and {"allowed": answer})


def test_added_steps_lie_on_a_jump(shop):
    state = offline(shop, "Yes")
    path = ["check-tunnel", "check-agent", "seen", "ask", "gate", "force-redeploy", "tell"]
    assert (steps_taken(state), state.outcome().value) == (path, "resolved")
    assert f"Gate {MARK}" in transcript(state)


@pytest.mark.parametrize("answer", ["no", "N", "false"])
def test_no_is_false(shop, answer):
    assert (offline(shop, answer).outcome().value, shop.management.writes) == ("unresolved", [])


def test_a_yes_or_no_takes_nothing_else(shop):
    with pytest.raises(UserError, match="write yes or no"):
        offline(shop, "maybe")
    asked = []
    offline(shop, None, (Question, asked.append))
    assert asked[0].choices == ["no", "yes"]


def test_a_step_after_the_fix_keeps_the_run_open_and_may_be_skipped(shop):
    assert offline(shop, "yes", manual=()).outcome().value == "applied-not-resolved"
    assert shop.resume(Script((ManualStep, Answer(Move.SKIP)))).outcome().value == "resolved"


def test_a_step_after_one_that_has_failed_does_not_run(shop):
    extend(shop, AUTH, "steps: [{id: ours, after: replace-credential, explain: X}]")
    shop.scenario(job_fails("authentication required"))
    taken = steps_taken(shop.run(Script(manual=["replace-credential"]), AUTH))
    assert taken[-2:] == ["replace-credential", "force-sync"]


def test_a_step_that_is_added_during_a_run_is_not_passed_by(shop):
    shop.scenario("based_on: cluster-offline")
    assert shop.run(Script(), OFFLINE).outcome().value == "stopped"
    extend(shop, OFFLINE, GATE)
    script = Script(approve=["force-redeploy"], acknowledge=["runbook-changed"])
    assert shop.resume(script, inputs={"allowed": "no"}).outcome().value == "unresolved"
    assert not shop.management.writes


def test_an_added_step_is_no_half_of_a_repair(shop):
    """After such a half, a fix is sent although the incident has gone."""
    verify = "verify: {stages: [{see: Done, that: [{expr: 'true'}]}]}"
    extend(
        shop, OFFLINE, f"steps: [{{id: x, before: force-redeploy, manual: {{do: X}}, {verify}}}]"
    )
    shop.scenario("""
        based_on: cluster-offline
        reactions: [{when: {manual: x}, management: {heal: ["Cluster/*"]}}]
    """)
    state = shop.run(Script(manual=["x"], approve=["force-redeploy"]), OFFLINE)
    assert (state.outcome().value, shop.management.writes) == ("not-present", [])


def step(keys, place="before: force-sync"):
    return f"steps: [{{id: ours, {place}, {keys}}}]"


def probe(branch):
    return f"probe: {{that: [{{expr: 'true'}}], present: {{say: A, {branch}}}, absent: {{say: B}}}}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (step("explain: X", "before: force-synk"), "has no step `force-synk`. Did you mean"),
        (step("explain: X", "title: T"), "exactly one of: before, after"),
        ("steps: [{id: force-sync, before: check-type, explain: X}]", "`force-sync` is taken"),
        (step("explain: X, then: end"), "cannot jump"),
        (step(probe("goto: force-sync"), "before: check-secret"), "cannot jump"),
        (step(probe("end: not-present")), "cannot rule the incident out"),
        (step(probe("handover: {runbook: cluster-offline}")), "cannot leave"),
        (step(probe("end: unresolved"), "after: force-sync"), "only a step with `before`"),
        (step("use: force-sync"), "cannot change a cluster"),
        (step("fix: {risk: low, patch: {spec: {paused: true}}}"), "cannot change a cluster"),
        (step("explain: X, remember: {a: target}"), "cannot set `before`"),
        ("probes: {wanted_type: {value: '1'}}", "`wanted_type` is taken"),
        ("probes: {errors: {value: '1'}}", "`errors` is taken"),
        ("probes: {gitrepo: {value: '1'}}", "`gitrepo` is a built-in name"),
        ("cases: [{id: a, when: [{expr: cause}], cause: A, do: B}]", "need each other"),
        ("detect: {where: [], evidence: X}", "unknown key `detect`"),
        ("escalation: [", "line"),
    ],
)
def test_a_broken_extension_is_named_by_lint_and_the_built_in_still_runs(shop, text, cause):
    path = extend(shop, AUTH, text, name=AUTH)
    problems = [each for each in shop.catalog.problems if each.file == str(path)]
    assert cause in f"line {problems[0].line} {problems[0].message}"
    session = simulated_session(shop.scenario(f"based_on: {AUTH}"), shop.catalog, shop.journal)
    state = scripted_run(session, load_scenario(SCENARIOS[AUTH]).expect.runs[0])
    assert state.outcome().value == "resolved"
    assert f"{path} has mistakes" in transcript(state)


def test_an_input_of_the_runbook_cannot_be_replaced_or_asked(shop):
    name = next(iter(shop.catalog["server-url-missing"].runbook.inputs))
    ask = f"steps: [{{id: x, before: ask-url, ask: {name}}}]"
    for text, cause in ((f"inputs: {{{name}: {{ask: X}}}}\n{ask}", "is taken"), (ask, "no input")):
        extend(shop, "server-url-missing", text)
        assert cause in shop.catalog.problems[0].message


def test_a_step_that_is_gone_costs_neither_the_contact_nor_the_cases(shop):
    gone = step("explain: X", "before: gone")
    extend(shop, AUTH, f"    escalation: Call the desk.\n    {gone}{AZURE}")
    linted = fleetmedic("lint", shop.folder)
    assert linted.code == 1
    assert "ours.yaml:4: steps[0].before: git-auth-failed has no step `gone`" in linted.out
    shown = fleetmedic("show", AUTH, "--runbooks", shop.folder).out
    assert all(text in shown for text in ("Call the desk.", "Azure hides it.", "has mistakes"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format: 1\nextend: git-auth-failed", "Did you mean `extends`?"),
        ("format: 1\nextends: git-auth-faild", "Did you mean `git-auth-failed`?"),
        ("format: 1\nescalation: Call us.", "the key `extends` is missing"),
        (
            f"format: 1\nextends: {AUTH}{dedent(AZURE).replace('example: TF', 'example: XX')}",
            "match",
        ),
    ],
)
def test_lint_names_a_slip(shop, text, cause):
    (shop.folder / f"{AUTH}.yaml").write_text(text)
    linted = fleetmedic("lint", shop.folder)
    assert (linted.code, cause in linted.out) == (1, True), linted.out
    assert fleetmedic("show", AUTH, "--runbooks", shop.folder).code == 0


def test_a_wrong_added_cause_fails_the_teams_test(shop):
    extend(shop, AUTH, AZURE)
    found = f"{{runbook: {AUTH}, target: fleet-default/shop, cause: azure}}"
    shop.scenario(f"based_on: {AUTH}\nexpect: {{findings: [{found}]}}")
    tested = fleetmedic("test", shop.folder / "ours.yaml")
    assert (tested.code, "expected the cause azure" in tested.out) == (1, True)


def test_built_in_scenarios_are_tested_without_extensions(shop):
    extend(shop, OFFLINE, GATE)
    tested = fleetmedic("test", SCENARIOS[OFFLINE], "--runbooks", shop.folder)
    assert tested.out == "1 scenario: 1 passed, 0 failed.\n"


@pytest.fixture(scope="module")
def everywhere(tmp_path_factory):
    """By whether every runbook also has a case for any message: steps around every step."""

    @cache
    def catalog(with_cases):
        folder = tmp_path_factory.mktemp("team")
        for runbook in (each.runbook for each in Catalog().with_fallback):
            steps = [
                {"id": f"{place}-{each.id}", place: each.id, "explain": "Ours."}
                for each in runbook.steps
                for place in ("before", "after")
                if (place, each.kind) != ("after", "handover")
            ]
            case = {"id": "ours", "matches": ".", "example": "x", "cause": "A.", "do": "B."}
            cases = [case] if with_cases and not runbook.is_procedure else []
            file = {"format": 1, "extends": runbook.id, "steps": steps, "cases": cases}
            (folder / f"{runbook.id}.yaml").write_text(yaml.safe_dump(file))
        catalog = Catalog([folder])
        assert catalog.problems == []
        return catalog

    return catalog


@pytest.mark.parametrize("name", [x if x in ALWAYS_PLAYED else on_request(x) for x in SCENARIOS])
def test_no_addition_leads_to_a_write_that_the_runbook_would_not_make(name, everywhere, tmp_path):
    scenario = load_scenario(SCENARIOS[name])

    def played(catalog, run):
        simulation = Simulation(scenario, SimulatedClock(START))
        journal = Journal(tmp_path / "audit.jsonl")
        session = simulated_session(simulation, catalog, journal, read_only=run.read_only)
        state = scripted_run(session, run)
        writes = {(x.intent.step, x.intent.change.command) for x in state.writes.values()}
        return state, writes

    for run in (x for x in scenario.expect.runs if x.approve and x.outcome != "bad-input"):
        alone, writes = played(everywhere(False).plain, run)
        with_steps, same = played(everywhere(False), run)
        assert (with_steps.outcome(), same) == (alone.outcome(), writes)
        begun = [each.step for each in with_steps.events(e.StepStarted)]
        own = [each.step for each in alone.events(e.StepStarted)]
        assert [each for each in begun if not each.startswith(("before-", "after-"))] == own
        assert all(f"before-{each}" in begun[: begun.index(each)] for each in own)
        assert played(everywhere(True), run)[1] <= writes
