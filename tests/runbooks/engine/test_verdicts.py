"""No false "resolved", and no wait that cannot help."""

from runbooks.engine.frontend import Answer, Move, Review
from runbooks.journal import events as e
from tests.runbooks.engine.sickness import (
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
from tests.runbooks.workshop import Script, cluster


def test_a_verification_that_passes_while_the_incident_stays_resolves_nothing(sick):
    state = sick(becomes="Sick").run(curing(), targets=FIRST)
    assert outcome(state) == "applied-not-resolved"
    assert "no longer detects the incident (It is sick)" in state.ended.reason


def test_detection_that_cannot_be_repeated_resolves_nothing(sick):
    head = HEAD.replace("{field: status.display.state, equals: Sick}", "{some: secret}")
    shop = sick(head=head)
    state = shop.run(curing((Review, lambda _: shop.management.forbid("secrets"))), targets=FIRST)
    assert (outcome(state), written(shop)) == ("applied-not-resolved", ["edge-1"])
    assert "Could not check: The runbook no longer detects" in state.ended.reason


def test_a_named_target_that_could_never_be_judged_is_not_resolved(sick):
    shop = sick(becomes="Sick", head=HEAD.replace("Sick}]", "Sick}, {some: secret}]"))
    shop.management.forbid("secrets")
    assert outcome(shop.run(curing(), targets=FIRST)) == "applied-not-resolved"


def test_a_probe_cannot_call_a_target_well_after_a_fix_that_failed(sick):
    cure = CURE.replace("metadata.labels.cured, is: set", "status.display.state, equals: Well")
    probe = """\
  - id: look
    probe: {that: [{expr: "true"}], present: {say: Fine., end: not-present}, absent: {say: No.}}
"""
    shop = sick(with_keys(cure, "otherwise: look", "then: end") + probe, recovering="[edge-3]")
    assert outcome(shop.run(curing())) == "applied-not-resolved"


def test_a_relapse_that_is_too_young_to_confirm_is_not_resolved(sick):
    sign = "{field: status.display.state, equals: Sick}"
    head = HEAD.replace(
        f"{sign}]", f"{sign}, {{field: spec.young, is: unset}}], if_named: [{sign}]"
    )
    cure = CURE.replace("metadata.labels.cured, is: set", "status.display.state, equals: Well")
    shop = sick(cure, recovering="[edge-1, edge-3]", head=head)
    shop.run(curing())
    set_state(shop, "Well", "edge-2")
    set_state(shop, "Sick", "edge-1")
    set_spec(shop, "edge-1", young=True)
    state = shop.resume(curing())
    assert outcome(state) == "applied-not-resolved"
    assert "edge-1 is not resolved" in state.ended.reason


def test_a_step_that_is_still_to_do_keeps_a_run_from_being_resolved(sick):
    shop = sick(CURE + FINISH)
    assert outcome(shop.run(curing(), targets=FIRST)) == "applied-not-resolved"
    assert outcome(shop.resume(Script(approve=["finish"]))) == "resolved"


def test_a_needed_step_that_was_skipped_keeps_a_run_from_being_resolved(sick):
    frontend = curing((Review, None), (Review, Answer(Move.SKIP)))
    assert outcome(sick(CURE + FINISH).run(frontend, targets=FIRST)) == "applied-not-resolved"


def test_a_step_that_may_be_needed_keeps_a_run_from_being_resolved(sick):
    shop = sick(CURE + with_keys(FINISH, "when: [{none: secret}]"))
    assert outcome(shop.run(curing(), targets=FIRST)) == "resolved"
    shop.management.forbid("secrets")
    assert outcome(shop.run(curing(), targets=["fleet-default/edge-2"])) == "applied-not-resolved"


def test_a_target_that_relapses_before_the_run_ends_is_not_resolved_and_can_be_resumed(sick):
    shop = sick(recovering="[edge-1, edge-3]")
    assert outcome(shop.run(curing())) == "applied-not-resolved"
    set_state(shop, "Well", "edge-2")
    set_state(shop, "Sick", "edge-1")
    state = shop.resume(curing())
    assert [each.resolved for each in state.targets.values()] == [False, True, True]
    assert "fleet-default/edge-1 is not resolved" in state.ended.reason
    set_state(shop, "Well", "edge-1")
    assert outcome(shop.resume(curing())) == "resolved"
    assert len(written(shop)) == 3


def failing_import(shop):
    failed = {"type": "Imported", "status": "False", "message": "the token has been revoked"}
    shop.change(cluster("edge-1"), lambda c: c["status"].update(conditions=[failed]))


def test_a_wait_shows_fleets_error_and_what_it_waits_for(sick):
    stage = "{see: All are deployed, that: [{none: shared.cluster_deployments}]}"
    shop, frontend, shown = sick(CURE.replace("stages: [", f"stages: [{stage},")), curing(), []
    failing_import(shop)
    frontend.keep_waiting = lambda progress: shown.append(progress) or True
    state = shop.run(frontend, targets=FIRST)
    error = "Cluster edge-1 has Imported=False: the token has been revoked"
    assert (shown[0].errors, shown[0].waiting_for) == ([error], ["Cluster/fleet-default/edge-1"])
    assert "waiting for fleet-agent-edge-1, platform-monitoring" in shown[0].stages[0].reason
    assert error in state.ended.reason


STOP_IF = "stop_if: [{when: [{condition: Imported, status: false}], say: Renew the token.}], "


def test_a_wait_that_cannot_help_ends_early_and_leads_to_no_harsher_fix(sick):
    cure = with_keys(CURE.replace("within: 1m, ", STOP_IF), "otherwise: finish", "then: end")
    shop = sick(cure + FINISH, becomes="Sick")
    failing_import(shop)
    state = shop.run(Script(approve=["cure", "finish"]), targets=FIRST)
    assert (outcome(state), written(shop)) == ("applied-not-resolved", ["edge-1"])
    assert "Waiting cannot help. Renew the token." in state.ended.reason
    assert state.events(e.Verified)[0].seconds < 10
    assert shop.resume().events(e.Verified)[1].seconds >= 300


def test_a_wait_for_a_target_that_was_deleted_ends_early(sick):
    shop, frontend = sick(becomes="Sick"), curing()

    def delete(_):
        if shop.management.peek(cluster("edge-1")):
            shop.management.remove(cluster("edge-1"))
        return True

    frontend.keep_waiting = delete
    state = shop.run(frontend, targets=FIRST)
    assert (
        "Waiting cannot help. Cluster fleet-default/edge-1 no longer exists" in state.ended.reason
    )
