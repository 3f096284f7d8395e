"""Diagnosis, the steps that write nothing, and moving about in a run."""

import pytest

from runbooks import engine
from runbooks.authoring.expectations import steps_taken
from runbooks.core.errors import UserError
from runbooks.engine.frontend import Answer, ManualStep, Move, Proceed, Question
from runbooks.journal import events as e
from runbooks.journal.history import load_run
from tests.runbooks.workshop import Script, cluster, transcript

ON_EDGE_1 = """
target: clusters.fleet.cattle.io
detect: {where: [{field: metadata.name, equals: edge-1}], evidence: Found.}
"""
THREE = ON_EDGE_1 + "steps: [{id: a, explain: A}, {id: b, explain: B}, {id: c, explain: C}]"
ON = (Proceed, Answer())
PATCH = """
    fix: {patch: {spec: {paused: true}}, risk: low}
    verify: {stages: [{see: Paused, that: [{field: spec.paused, is: set}]}]}"""


def test_the_engineer_can_go_back_and_look_again(shop):
    shop.runbook(THREE)
    moves = [ON, ON, (Proceed, Answer(Move.BACK)), (Proceed, Answer(Move.AGAIN))]
    assert steps_taken(shop.run(Script(*moves))) == ["a", "b", "a", "a", "b", "c"]


def test_a_stopped_run_resumes_where_it_was(shop):
    shop.runbook(THREE)
    state = shop.run(Script(ON, (Proceed, Answer(Move.STOP))))
    assert (state.ended.outcome, state.ended.next) == ("stopped", f"fleetmedic resume {state.id}")
    assert steps_taken(shop.resume()) == ["a", "b", "c"]


def test_a_resumed_run_ends_once_its_rule_has_cleared(shop):
    shop.runbook(THREE.replace("metadata.name, equals: edge-1", "spec.paused, is: set"))
    shop.scenario()
    shop.change(cluster("edge-1"), lambda obj: obj["spec"].update(paused=True))
    shop.run(Script((Proceed, Answer(Move.STOP))))
    shop.change(cluster("edge-1"), lambda obj: obj["spec"].pop("paused"))
    state = shop.resume()
    assert (steps_taken(state), state.ended.outcome) == ([], "not-present")


def test_a_changed_runbook_is_noticed_on_resume(shop):
    shop.runbook(THREE)
    shop.run(Script((Proceed, Answer(Move.STOP))))
    shop.runbook(THREE.replace("id: a", "id: z"))
    assert "The runbook has changed" in shop.resume().ended.reason
    assert steps_taken(shop.resume(Script(acknowledge=["runbook-changed"]))) == ["z", "b", "c"]


def test_a_skip_and_a_remark_are_recorded(shop):
    shop.runbook(ON_EDGE_1 + "steps: [{id: a, manual: {do: It.}}, {id: b, explain: B}]")
    state = shop.run(Script((ManualStep, Answer(Move.SKIP, how="s"))))
    engine.add_remark(shop.session(), state.id, "Done last week.")
    told = transcript(load_run(shop.journal.path, state.id[:5]))
    assert "Skipped (s)" in told
    assert "Remark: Done last week." in told
    assert state.ended.outcome == "unresolved"


PROBE = """
probes: {secret: {get: secrets, namespace: fleet-default, name: shop-git}}
steps:
  - id: look
    probe:
      that: [{some: secret}]
      present: {say: It is there., end: not-present}
      absent: {say: It is gone.}
  - id: act"""


def test_a_probe_that_could_not_look_is_named_in_the_preview(shop):
    shop.runbook(ON_EDGE_1 + PROBE + PATCH)
    assert shop.run().ended.outcome == "not-present"
    shop.management.forbid("secrets")
    state = shop.run()
    assert [each.seen for each in state.events(e.Probed)] == ["unknown"]
    assert "forbidden" in state.events(e.Previewed)[0].unseen[0]


def test_only_a_finding_or_a_named_target_leads_to_a_fix(shop):
    shop.runbook(
        "target: clusters.fleet.cattle.io\ndetect: {where: [{none: secret}], evidence: Gone.}"
        + PROBE
        + PATCH
    )
    shop.scenario("management: {forbid: [secrets]}")
    state = shop.run(Script(approve=["act"]))
    assert (state.ended.outcome.exit_code, shop.management.writes) == (3, [])
    named = shop.run(Script(approve=["act"]), targets=["edge-2"])
    assert (named.ended.outcome, len(shop.management.writes)) == ("applied-not-resolved", 1)


@pytest.mark.parametrize(
    ("scenario", "requires", "outcome"),
    [
        ("installation: {rancher: none}", "{rancher: true}", "not-applicable"),
        ("", "{fleet: '<0.12'}", "not-applicable"),
        ("", "{resources: [certificates.cert-manager.io]}", "not-applicable"),
        ("installation: none", "{}", "could-not-tell"),
        ("management: {forbid: [clusters.fleet.cattle.io]}", "{}", "could-not-tell"),
    ],
)
def test_runs_that_cannot_begin(shop, scenario, requires, outcome):
    shop.runbook(f"requires: {requires}{THREE}")
    shop.scenario(scenario)
    state = shop.run()
    assert (state.ended.outcome, steps_taken(state)) == (outcome, [])


def test_a_misspelt_target_is_an_error_and_no_run(shop):
    shop.runbook(THREE)
    with pytest.raises(UserError, match="Did you mean `fleet-default/edge-1`"):
        shop.run(targets=["fleet-default/egde-1"])
    assert not shop.journal.path.exists()


def test_a_read_only_run_tours_every_step_of_a_healthy_target(shop):
    shop.runbook(ON_EDGE_1.replace("edge-1", "nowhere") + PROBE + PATCH)
    state = shop.run(read_only=True)
    assert (steps_taken(state), state.ended.outcome) == (["look", "act"], "not-present")


CHOICE = f"""
steps:
  - id: which
    choose: [{{label: One, goto: one}}, {{label: Other, goto: about-other}}]
  - id: one
    then: end{PATCH}
  - {{id: about-other, explain: Text}}
  - id: other{PATCH}
"""


def test_approving_a_fix_picks_its_alternative(shop):
    shop.runbook(ON_EDGE_1 + CHOICE)
    assert "one (One); other (Other)" in shop.run().ended.reason
    assert steps_taken(shop.run(read_only=True)) == ["which", "one", "about-other", "other"]
    assert steps_taken(shop.run(Script(approve=["other"]))) == ["which", "about-other", "other"]


def test_an_approval_does_not_reach_into_a_linked_run(shop):
    shop.runbook(ON_EDGE_1 + "steps: [{id: act, handover: {runbook: next}}]")
    shop.runbook(ON_EDGE_1 + "steps:\n  - id: act" + PATCH, id="next")
    first, linked = engine.start(shop.session(), Script(approve=["act"]), "case")
    assert (first.ended.outcome, linked.ended.outcome) == ("handed-over", "stopped")
    assert (linked.started.parent, linked.started.asked_for) == (first.id, ["fleet-default/edge-1"])
    assert shop.management.writes == []


MANUAL = """
steps:
  - id: by-hand
    manual: {do: Do it., commands: ["echo {{ target.metadata.labels.note }}"]}
    remember: {note: target.metadata.labels.note}
    verify:
      stages: [{see: It differs, that: [{field: metadata.labels.note, differs_from: before.note}]}]
"""


def test_a_manual_step_is_quoted_and_compared_with_before_it_was_shown(shop):
    has_note = "metadata.labels.note, matches: ;"
    shop.runbook(ON_EDGE_1.replace("metadata.name, equals: edge-1", has_note) + MANUAL)
    shop.scenario()
    shop.change(cluster("edge-1"), lambda c: c["metadata"]["labels"].update(note="a; $(b) {{ c }}"))
    state = shop.run()
    assert state.events(e.Instructed)[0].commands == ["echo 'a; $(b) {{ c }}'"]
    assert state.ended.outcome == "stopped"
    shop.change(cluster("edge-1"), lambda c: c["metadata"]["labels"].update(note="new"))
    assert shop.resume().ended.outcome == "resolved"


def test_a_value_that_was_not_kept_never_counts_as_changed(shop):
    shop.runbook(ON_EDGE_1 + MANUAL)
    shop.scenario()
    shop.change(cluster("edge-1"), lambda c: c["metadata"]["labels"].update(note="token=abc123XYZ"))
    assert shop.run(Script(manual=["by-hand"])).ended.outcome == "unresolved"


URL = ON_EDGE_1 + "inputs: {url: {ask: The URL, type: url}}\nsteps: [{id: ask, ask: url}]"


@pytest.mark.parametrize(
    "url",
    [
        *("https://localhost", "https://LOCALHOST.:8443", "https://app.localhost", "https://127.1"),
        *("https://2130706433", "https://0x7f.0.0.1", "https://0177.0.0.1", "https://[::1]"),
        *("https://[::ffff:127.0.0.1]", "https://0.0.0.0", "https://\uff4cocalhost"),
        *("http://r.example.com", "r.example.com", "https://", "https://a:b@r.example.com"),
        *("https://r.example.com:99999", "https://r.example.com/$(x)", "https://a\n.com", ""),
    ],
)
def test_urls_that_are_refused(shop, url):
    shop.runbook(URL)
    with pytest.raises(UserError, match="--set url is refused"):
        shop.run(inputs={"url": url})


def test_a_question_is_asked_until_the_answer_will_do(shop):
    shop.runbook(URL)
    assert "--set url=VALUE" in shop.run().ended.reason
    answers = ("https://127.0.0.1", " HTTPS://r.example.com/ ")
    frontend = Script(*((Question, Answer(text=text)) for text in answers))
    assert shop.resume(frontend).inputs == {"url": "https://r.example.com"}
    assert "loopback" in frontend.asked(Question)[1].problem
