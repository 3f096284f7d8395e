"""No false "resolved", no write to what has recovered, and no risk that nobody saw."""

from textwrap import dedent

import pytest
from msgspec.structs import replace

from runbooks.engine.frontend import Acknowledge, Answer, Move, Proceed, Review
from runbooks.journal import events as e
from runbooks.probes.detection import Detection
from tests.runbooks.workshop import Script, cluster, transcript

FIRST = ["fleet-default/edge-1"]
SICK = """
management:
  objects: [{kind: Cluster, selector: env=prod, status: {display: {state: Sick}}}]
reactions:
  - for: %s
    when: {object: Cluster/$for, field: metadata.labels}
    after: 20
    management:
      objects: [{kind: Cluster, metadata: {name: $for}, status: {display: {state: %s}}}]
"""
HEAD = """
target: clusters.fleet.cattle.io
probes:
  secret: {get: secrets, namespace: fleet-default, name: shop-git}
detect: {where: [{field: status.display.state, equals: Sick}], evidence: It is sick.}
steps:
"""
CURE = """\
  - id: cure
    fix: {patch: {metadata: {labels: {cured: "yes"}}}, risk: low}
    verify: {within: 1m, stages: [
      {see: It is labelled, that: [{field: metadata.labels.cured, is: set}]}]}
"""
FINISH = """\
  - id: finish
    fix: {patch: {metadata: {labels: {done: "yes"}}}, risk: low}
    verify: {stages: [{see: It is done, that: [{field: metadata.labels.done, is: set}]}]}
"""
BY_HAND = """\
  - id: by-hand
    manual: {do: Switch it off and on.}
    verify: {resolves: false, stages: [
      {see: Well, that: [{field: status.display.state, equals: Well}]}]}
"""


@pytest.fixture
def sick(shop):
    def arrange(steps=CURE, becomes="Well", recovering="[edge-1, edge-2, edge-3]", head=HEAD):
        shop.scenario(SICK % (recovering, becomes))
        shop.runbook(head + steps)
        return shop

    return arrange


def with_keys(step, *lines):
    return step + "".join(f"    {line}\n" for line in lines)


def curing(*answers, **flags):
    return Script(*answers, approve=["cure"], **flags)


def set_state(shop, state, *names):
    for name in names:
        shop.change(cluster(name), lambda c: c["status"]["display"].update(state=state))


def set_spec(shop, name, **fields):
    shop.change(cluster(name), lambda c: c["spec"].update(fields))


def written(shop):
    return [write.ref.name for write in shop.management.writes]


def outcome(state):
    return state.ended.outcome.value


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


RISKY = with_keys(
    CURE,
    "guards:",
    "  - checks: nothing is lost",
    "    acknowledge: loss",
    "    that: [{field: spec.loses, is: unset}]",
    "    otherwise: It would lose {{ target.spec.loses }}.",
)


def test_an_acknowledgement_does_not_cover_a_target_whose_risk_came_later(sick):
    shop = sick(RISKY)
    set_spec(shop, "edge-1", loses="the shop")
    later = (Review, lambda _: set_spec(shop, "edge-2", loses="the shop"))
    frontend = curing(later, acknowledge=["loss"])
    state = shop.run(frontend)
    assert written(shop) == ["edge-1", "edge-3"]
    assert [request.late for request in frontend.asked(Acknowledge)] == [False, True]
    assert "This risk is new since the first preview" in state.ended.reason
    assert "Acknowledged: loss for fleet-default/edge-1 (" in transcript(state)


def test_an_acknowledgement_does_not_cover_a_risk_that_has_grown(sick):
    shop = sick(RISKY)
    set_spec(shop, "edge-1", loses="a test")
    later = (Review, lambda _: set_spec(shop, "edge-1", loses="a test and the ledger"))
    state = shop.run(curing(later, acknowledge=["loss"]), targets=FIRST)
    assert (outcome(state), written(shop)) == ("refused", [])


def test_a_risk_does_not_become_a_new_one_as_time_passes(sick):
    shop = sick(RISKY.replace("spec.loses }}", "status.agent.lastSeen | age }} of work"))
    set_spec(shop, "edge-1", loses="something")
    frontend = curing((Review, lambda _: shop.simulation.clock.sleep(2)), acknowledge=["loss"])
    assert outcome(shop.run(frontend, targets=FIRST)) == "resolved"


def test_a_risk_that_changes_all_the_time_is_asked_about_once(sick):
    shop = sick(RISKY)
    set_spec(shop, "edge-1", loses="one shop")
    grows = (Acknowledge, lambda _: set_spec(shop, "edge-1", loses="two shops"))
    frontend = curing(grows, acknowledge=["loss"])
    assert (outcome(shop.run(frontend, targets=FIRST)), written(shop)) == ("refused", [])
    assert len(frontend.asked(Acknowledge)) == 1


def test_every_risk_is_shown_before_it_is_accepted(shop):
    def copy(number):
        name = f"{{name: far-{number}}}"
        return f"{{like: Cluster/edge-1, metadata: {name}, spec: {{loses: app {number}}}}}"

    copies = ", ".join(map(copy, range(15)))
    shop.scenario((SICK % ("edge-1", "Well")).replace("Sick}}}]", f"Sick}}}}}}, {copies}]"))
    shop.runbook(HEAD + RISKY)
    frontend = Script()
    shop.run(frontend)
    [request] = frontend.asked(Acknowledge)
    assert all(f"far-{n}: It would lose app {n}." in request.risk for n in range(15))


def test_a_warning_that_appears_after_the_approval_needs_another_review(sick):
    shop = sick(
        with_keys(CURE, "warnings: [{when: [{field: spec.paused, is: set}], say: Paused.}]")
    )
    frontend = curing((Review, lambda _: set_spec(shop, "edge-1", paused=True)))
    shop.run(frontend, targets=FIRST)
    assert [review.preview.warnings for review in frontend.asked(Review)] == [[], ["Paused."]]
    assert written(shop) == []


def test_a_rare_warning_is_not_lost_behind_a_common_one(shop):
    copies = ", ".join(f"{{like: Cluster/edge-1, metadata: {{name: a{n}}}}}" for n in range(20))
    shop.scenario((SICK % ("edge-1", "Well")).replace("Sick}}}]", f"Sick}}}}}}, {copies}]"))
    common = "  - say: '{{ target.metadata.name }} restarts.'"
    rare = "  - {when: [{field: metadata.name, equals: edge-3}], say: It holds the ledger.}"
    shop.runbook(HEAD + with_keys(CURE, "warnings:", common, rare))
    [preview] = shop.run().events(e.Previewed)
    assert preview.warnings[3:] == ["And 20 more such warnings.", "It holds the ledger."]


def test_the_production_gate_does_not_depend_on_what_is_recorded(sick, monkeypatch):
    shop, frontend = sick(), Script((Review, Answer()))
    append = shop.journal.append

    def masking(run, time, event):
        if isinstance(event, e.RunStarted):
            event = replace(event, cluster=replace(event.cluster, context="[redacted]"))
        if isinstance(event, e.Previewed):
            event = replace(
                event, changes=[replace(x, context="[redacted]") for x in event.changes]
            )
        return append(run, time, event)

    monkeypatch.setattr(shop.journal, "append", masking)
    shop.run(frontend, targets=FIRST, production=frozenset({"management"}))
    assert (frontend.asked(Review)[0].type_all, written(shop)) == ("edge-1", [])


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
