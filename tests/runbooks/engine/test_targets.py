"""Which targets a run keeps: no write goes to one that has recovered."""

from textwrap import dedent

import pytest

from runbooks.engine.frontend import Proceed, Review
from runbooks.probes.detection import Detection
from tests.runbooks.engine.sickness import (
    BY_HAND,
    CURE,
    FINISH,
    FIRST,
    HEAD,
    curing,
    outcome,
    set_spec,
    set_state,
    with_keys,
    written,
)
from tests.runbooks.workshop import Script, cluster, transcript


def test_targets_that_recover_during_the_review_get_no_write(sick):
    shop = sick()
    state = shop.run(curing((Review, lambda _: set_state(shop, "Well", "edge-1", "edge-3"))))
    assert (outcome(state), written(shop)) == ("resolved", ["edge-2"])
    assert "no fix is sent: fleet-default/edge-1, fleet-default/edge-3" in transcript(state)


def test_when_the_first_to_try_has_recovered_the_next_one_is_tried(sick):
    shop = sick(CURE.replace("risk: low", "risk: high"))
    state = shop.run(curing((Review, lambda _: set_state(shop, "Well", "edge-1"))))
    assert (outcome(state), written(shop)) == ("resolved", ["edge-2", "edge-3"])


def test_a_resumed_run_whose_targets_have_all_recovered_is_not_present(sick):
    shop = sick()
    assert outcome(shop.run()) == "stopped"
    set_state(shop, "Well", "edge-1", "edge-2", "edge-3")
    state = shop.resume(curing())
    assert (outcome(state), state.ended.outcome.exit_code, written(shop)) == ("not-present", 0, [])
    assert not state.can_resume


def test_a_dropped_target_that_breaks_again_comes_back_into_the_run(sick):
    shop = sick()
    shop.run()
    set_state(shop, "Well", "edge-1")
    shop.resume()
    set_state(shop, "Sick", "edge-1")
    assert outcome(shop.resume(curing())) == "resolved"
    assert written(shop) == ["edge-1", "edge-2", "edge-3"]


def test_a_dropped_target_is_looked_at_again_as_the_run_ends(sick):
    shop = sick()
    recovers = (Review, lambda _: set_state(shop, "Well", "edge-1"))
    breaks = (Proceed, lambda _: set_state(shop, "Sick", "edge-1"))
    state = shop.run(curing((Proceed, None), recovers, breaks))
    assert (outcome(state), written(shop)) == ("applied-not-resolved", ["edge-2", "edge-3"])
    assert "The incident has come back" in state.ended.reason


def test_a_manual_step_that_repairs_nothing_does_not_keep_a_recovered_target(sick):
    shop = sick("  - {id: tell, manual: {do: Tell the team.}}\n" + CURE)
    shop.run(Script(manual=["tell"]), targets=FIRST)
    set_state(shop, "Well", "edge-1")
    assert (outcome(shop.resume(curing())), written(shop)) == ("not-present", [])


def test_a_target_that_cannot_be_judged_again_is_not_dropped(sick):
    shop = sick(head=HEAD.replace("{field: status.display.state, equals: Sick}", "{some: secret}"))
    shop.run(targets=FIRST)
    shop.management.forbid("secrets")
    assert outcome(shop.resume()) == "stopped"


@pytest.mark.parametrize("noted", [True, None], ids=["this release", "audit file 1"])
def test_a_target_seen_through_a_context_is_not_dropped_without_it(shop, monkeypatch, noted):
    monkeypatch.setattr(Detection, "needs_context", noted)
    shop.scenario("downstream: {edge-1: {remove: [Pod/fleet-agent-*]}}")
    rule = "confirm: [{none: shared.agent_pods}], confirm_suffices: true, evidence:"
    shop.runbook(HEAD.replace("evidence:", rule) + CURE)
    assert outcome(shop.run(targets=FIRST)) == "stopped"
    blind = shop.session().clusters
    blind.downstream.clear()
    assert outcome(shop.resume(clusters=blind)) == "stopped"


def test_a_repair_that_the_run_has_begun_is_finished(sick):
    shop = sick(CURE + FINISH)
    shop.run(curing(), targets=FIRST)
    set_state(shop, "Well", "edge-1")
    assert outcome(shop.resume(Script(approve=["finish"]))) == "resolved"
    assert written(shop) == ["edge-1", "edge-1"]


def test_a_manual_step_that_has_worked_is_not_asked_for_again(sick):
    shop = sick(BY_HAND.replace("resolves: false, ", ""))
    shop.run(targets=FIRST)
    set_state(shop, "Well", "edge-1")
    state = shop.resume()
    assert outcome(state) == "resolved"
    assert transcript(state).count("Switch it off and on.") == 1


@pytest.mark.parametrize(("labels", "writes"), [({}, ["edge-1"]), ({"done": "by Fleet"}, [])])
def test_after_a_manual_step_a_fix_is_sent_only_if_its_result_is_lacking(sick, labels, writes):
    shop = sick(BY_HAND + FINISH)
    shop.run(targets=FIRST)
    set_state(shop, "Well", "edge-1")
    shop.change(cluster("edge-1"), lambda c: c["metadata"]["labels"].update(labels))
    assert outcome(shop.resume(Script(approve=["finish"]))) == "resolved"
    assert written(shop) == writes


def test_a_steps_when_is_checked_again_after_the_approval(sick):
    shop = sick(with_keys(CURE, "when: [{field: spec.paused, is: unset}]"))
    state = shop.run(curing((Review, lambda _: set_spec(shop, "edge-2", paused=True))))
    assert written(shop) == ["edge-1", "edge-3"]
    assert "fleet-default/edge-2: This step no longer applies." in transcript(state)


def test_a_when_that_can_no_longer_be_checked_stops_the_fix(sick):
    shop = sick(with_keys(CURE, "when: [{some: secret}]"))
    state = shop.run(curing((Review, lambda _: shop.management.forbid("secrets"))))
    assert (outcome(state), written(shop)) == ("refused", [])


def test_a_fix_that_makes_its_own_when_false_is_still_verified_on_resume(sick):
    shop = sick(with_keys(CURE, "when: [{field: metadata.labels.cured, is: unset}]"))
    assert outcome(shop.run(curing(), targets=FIRST, wait=5)) == "applied-not-resolved"
    assert outcome(shop.resume()) == "resolved"


def test_a_rules_labels_and_namespace_also_hold_for_a_named_target(shop):
    rules = """
    detect:
      - {labels: region=west, where: [{field: metadata.name, is: set}], evidence: West.}
      - {namespace: fleet-local, where: [{field: metadata.name, is: set}], evidence: Local.}
    """
    shop.runbook("target: clusters.fleet.cattle.io\n" + dedent(rules) + "steps:\n" + CURE)
    state = shop.run(targets=["edge-1", "edge-3", "local"])
    verdicts = [each.diagnosis.verdict for each in state.targets.values()]
    assert verdicts == ["absent", "confirmed", "confirmed"]


def test_a_kind_that_cannot_be_read_does_not_block_a_target_of_another(shop):
    shop.scenario().management.forbid("helmops.fleet.cattle.io")
    state = shop.run(id="chart-fetch-failed", targets=["GitRepo/fleet-default/shop"])
    assert list(state.targets) == ["GitRepo/fleet-default/shop"]
