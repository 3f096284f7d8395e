"""The life of a fix: guards, the review, bulk fixes, verification and read-only runs."""

import json

import pytest

from kube.objects import Ref
from runbooks import engine
from runbooks.core.config import Flags
from runbooks.core.errors import UserError
from runbooks.engine.frontend import Acknowledge, Answer, Move, Proceed, Review, Vouch
from runbooks.journal import events as e
from tests.runbooks.workshop import Script, cluster, transcript
from tui.settings import Settings

PAUSED = """
management:
  objects: [{kind: Cluster, selector: env=prod, spec: {paused: true}}]
reactions:
  - for: %s
    when: {object: Cluster/$for, field: spec.paused}
    after: 20
    management:
      objects: [{kind: Cluster, metadata: {name: $for}, status: {display: {state: Back}}}]
"""
ALL = "[edge-1, edge-2, edge-3]"
FIRST = ["fleet-default/edge-1"]
UNPAUSE = """
target: clusters.fleet.cattle.io
probes:
  secret: {get: secrets, namespace: fleet-default, name: shop-git}
detect: {where: [{field: spec.paused, is: set}], evidence: Paused.}
steps:
  - id: unpause
    guards: [%s]
    fix: {patch: {spec: {paused: null}}, risk: low, %s}
    verify: {within: 1m, stages: [
      {see: It is back, that: [{field: status.display.state, equals: Back}]}]}
"""
DISRUPTS = "disrupts: Everything is deployed."


@pytest.fixture
def paused(shop):
    def arrange(guard="", fix="", recovering=ALL, more=""):
        shop.scenario(PAUSED % recovering + more)
        shop.runbook(UNPAUSE % (guard, fix))
        return shop

    return arrange


def approving(*answers, **flags):
    return Script(*answers, approve=["unpause"], **flags)


def written(shop):
    return [write.ref.name for write in shop.management.writes]


def outcome(state):
    return state.ended.outcome.value


def test_many_targets_get_one_review_and_a_result_each(paused):
    shop, frontend = paused(recovering="[edge-1, edge-3]"), approving()
    state = shop.run(frontend)
    assert [review.targets for review in frontend.asked(Review)] == [3]
    assert [each.resolved for each in state.targets.values()] == [True, False, True]
    assert outcome(state) == "applied-not-resolved"
    assert "Failed: It is back" in state.ended.reason


def test_a_disruptive_fix_reaches_the_rest_only_after_the_first_recovers(paused):
    shop = paused(fix=DISRUPTS)
    state = shop.run(approving())
    kinds = [
        type(r.event) for r in state.records if isinstance(r.event, e.WriteIntended | e.Verified)
    ]
    assert kinds == [e.WriteIntended, e.Verified, e.WriteIntended, e.WriteIntended, e.Verified]
    assert outcome(state) == "resolved"


def test_a_first_target_that_does_not_recover_spares_the_rest_also_on_resume(paused):
    shop = paused(fix=DISRUPTS, recovering="[edge-2, edge-3]")
    assert outcome(shop.run(approving())) == "applied-not-resolved"
    assert outcome(shop.resume(approving())) == "applied-not-resolved"
    assert written(shop) == ["edge-1"]


HARSHER = """\
    otherwise: harsher
    then: end
  - id: harsher
    fix: {patch: {metadata: {labels: {harsh: "yes"}}}, risk: low}
    verify: {within: 5s, stages: [{see: It is back, that: [{expr: "false"}]}]}
"""


def test_a_first_target_that_went_on_to_another_fix_still_spares_the_rest(paused):
    shop = paused(recovering="[edge-2, edge-3]")
    shop.runbook(UNPAUSE % ("", DISRUPTS) + HARSHER)
    shop.run(approving())
    state = shop.resume(approving())
    assert written(shop) == ["edge-1"]
    assert "This fix has not helped on fleet-default/edge-1." in transcript(state)


def test_a_recovery_that_has_yet_to_hold_does_not_lead_to_a_harsher_fix(paused):
    shop, frontend = paused(), Script(approve=["unpause", "harsher"])
    shop.runbook((UNPAUSE % ("", "")).replace("within: 1m", "within: 1m, hold: 30s") + HARSHER)
    state = shop.run(frontend, targets=FIRST, wait=30)
    assert (outcome(state), written(shop)) == ("applied-not-resolved", ["edge-1"])
    assert outcome(shop.resume(approving())) == "resolved"


@pytest.mark.parametrize("sit", [engine.resume, engine.undo])
def test_a_dump_cannot_show_what_became_of_a_live_run(paused, tmp_path, sit):
    shop, dump = paused(), tmp_path / "before.json"
    saved = map(shop.management.peek, [Ref("namespaces", "", "kube-system"), cluster("edge-1")])
    dump.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(saved)}))
    shop.run(approving(), targets=FIRST, wait=5, scenario="")
    setup = Settings(
        Flags(dumps=(str(dump),), audit_file=shop.journal.path, runbooks=(shop.folder,))
    )
    recorded = shop.journal.path.read_bytes()
    with pytest.raises(UserError, match="Leave out --from"):
        sit(setup.session(), approving(), "last")
    assert shop.journal.path.read_bytes() == recorded


def test_a_resumed_run_verifies_again_and_writes_nothing_twice(paused):
    shop = paused()
    assert outcome(shop.run(approving(), wait=5)) == "applied-not-resolved"
    assert outcome(shop.resume(approving())) == "resolved"
    assert written(shop) == ["edge-1", "edge-2", "edge-3"]


def test_a_rerun_finds_nothing_left(paused):
    shop = paused()
    shop.run(approving())
    assert outcome(shop.run(approving())) == "not-present"
    assert len(written(shop)) == 3


@pytest.mark.parametrize("typed", ["", "y", "edge", "edge-2"])
def test_the_engine_checks_the_typed_name_itself(paused, typed):
    shop = paused(fix=DISRUPTS)
    state = shop.run(Script((Review, Answer(text=typed))), targets=FIRST)
    assert (outcome(state), written(shop)) == ("stopped", [])


def test_one_name_does_not_confirm_all_targets(paused):
    shop = paused(fix=DISRUPTS)
    shop.run(Script((Review, Answer(text="edge-1"))))
    assert written(shop) == []
    shop.run(Script((Review, Answer(text="all 3"))))
    assert len(written(shop)) == 3


def test_one_name_does_not_confirm_the_undo_of_all_targets(paused):
    shop = paused(fix=DISRUPTS)
    shop.run(approving())
    state = shop.undo(Script((Review, lambda r: Answer(text=r.type_first, first_only=True))))
    assert (outcome(state), len(written(shop))) == ("stopped", 3)


def test_targets_that_share_an_object_get_one_write_under_its_name(paused):
    shop, frontend = paused(), approving()
    text = UNPAUSE % ("", f"object: secret, {DISRUPTS}")
    shop.runbook(text.replace("spec: {paused: null}", "metadata: {labels: {a: b}}"))
    shop.run(frontend)
    assert ([r.type_all for r in frontend.asked(Review)], written(shop)) == (["shop-git"],) * 2


def test_on_production_every_fix_asks_for_the_name(paused):
    shop, frontend = paused(), Script((Review, Answer()))
    shop.run(frontend, targets=FIRST, production=frozenset({"management"}))
    assert (frontend.asked(Review)[0].type_all, written(shop)) == ("edge-1", [])


def test_a_heartbeat_after_the_preview_is_not_asked_about(paused):
    shop = paused()

    def heartbeat(_):
        shop.change(cluster("edge-1"), lambda c: c["status"]["agent"].update(namespace="other"))

    frontend = approving((Review, heartbeat))
    assert outcome(shop.run(frontend, targets=FIRST)) == "resolved"
    assert len(frontend.asked(Review)) == 1


def test_a_change_that_now_differs_is_reviewed_again(paused):
    shop = paused()

    def meddle(_):
        shop.change(cluster("edge-1"), lambda c: c["spec"].update(paused="by hand"))

    frontend = approving((Review, meddle))
    state = shop.run(frontend, targets=FIRST)
    assert [review.again for review in frontend.asked(Review)] == [False, True]
    assert written(shop) == []
    assert "changed after it was approved" in state.ended.reason


GUARD = "{checks: the Secret exists, that: [{some: secret}], otherwise: Create it first.%s}"
SECRET = Ref("secrets", "fleet-default", "shop-git")


def test_a_guard_is_checked_again_after_the_approval(paused):
    shop = paused(GUARD % "")
    state = shop.run(approving((Review, lambda _: shop.management.remove(SECRET))))
    assert (outcome(state), written(shop)) == ("refused", [])
    assert state.ended.reason == "Create it first."


def test_an_unknown_guard_stops_the_fix_and_cannot_be_acknowledged(paused):
    shop, frontend = (
        paused(GUARD % ", acknowledge: no-secret"),
        approving(acknowledge=["no-secret"]),
    )
    shop.management.forbid("secrets")
    state = shop.run(frontend)
    assert (outcome(state), written(shop), frontend.asked(Acknowledge)) == ("refused", [], [])
    assert "Could not check that the Secret exists: forbidden" in state.ended.reason


def test_an_acknowledged_risk_is_on_the_record_and_in_the_preview(paused):
    shop = paused(GUARD % ", acknowledge: no-secret")
    shop.management.remove(SECRET)
    assert "--acknowledge no-secret" in shop.run(approving()).ended.reason
    state = shop.resume(approving(acknowledge=["no-secret"]))
    assert outcome(state) == "resolved"
    assert state.events(e.Previewed)[0].warnings == ["Acknowledged: Create it first."]


def test_without_the_right_the_command_for_a_colleague_is_given(paused):
    shop = paused()
    shop.management.forbid("clusters.fleet.cattle.io", ["patch"])
    state = shop.run(approving(), targets=FIRST)
    assert outcome(state) == "refused"
    assert """edge-1 --type=merge -p '{"spec":{"paused":null}}'""" in transcript(state)


def test_a_cancelled_wait_is_not_a_recovery(paused):
    shop, frontend = paused(), approving()
    frontend.keep_waiting = lambda progress: progress.elapsed < 5
    state = shop.run(frontend, targets=FIRST)
    assert outcome(state) == "applied-not-resolved"
    assert state.events(e.Verified)[0].result == "cancelled"


def test_a_recovery_that_does_not_hold_is_none(paused):
    relapse = """
  - when: start
    after: 30
    management: {heal: [Cluster/edge-1]}
"""
    shop = paused(more=relapse.lstrip("\n"))
    shop.runbook((UNPAUSE % ("", "")).replace("within: 1m", "within: 1m, hold: 30s"))
    state = shop.run(approving())
    assert [each.resolved for each in state.targets.values()] == [False, True, True]


def test_a_read_only_run_shows_the_diff_even_past_a_guard(paused):
    shop, frontend = paused(GUARD % ""), approving()
    shop.management.remove(SECRET)
    state = shop.run(frontend, read_only=True)
    assert (written(shop), frontend.asked(Review), outcome(state)) == ([], [], "unresolved")
    assert "- spec.paused: true" in transcript(state)
    assert "Create it first." in transcript(state)


def test_a_run_that_began_read_only_stays_so(paused):
    shop = paused()
    shop.run(Script((Proceed, Answer(Move.STOP))), read_only=True)
    assert shop.resume(approving()).read_only
    assert written(shop) == []


def test_a_read_only_look_at_a_live_run_leaves_its_fix_to_be_made(paused):
    shop = paused()
    shop.run()
    shop.resume(read_only=True)
    assert outcome(shop.resume(approving())) == "resolved"


DOWNSTREAM_FIX = """
target: clusters.fleet.cattle.io
probes:
  workload:
    {get: deployments.apps, side: downstream, namespace: cattle-system, name: cattle-cluster-agent}
detect:
  where:
    - {field: metadata.name, equals: edge-1}
    - expr: not (workload is seen and workload.spec.template.metadata.annotations)
  evidence: Found.
steps:
  - id: unpause
    fix: {object: workload, restart: true, risk: low, disrupts: It restarts.}
    verify: {stages: [{see: It is there, that: [{some: workload}]}]}
"""


def downstream_writes(shop):
    return [name for name, box in shop.simulation.sandboxes.items() for _ in box.writes]


def test_a_downstream_fix_goes_to_the_context_that_is_the_cluster(shop):
    shop.runbook(DOWNSTREAM_FIX)
    assert outcome(shop.run(approving())) == "resolved"
    assert downstream_writes(shop) == ["edge-1"]


def test_a_context_that_is_another_cluster_cannot_be_vouched_for(shop):
    shop.runbook(DOWNSTREAM_FIX)
    shop.scenario("contexts: [edge-2]")
    frontend = approving(vouch=["edge-2"])
    state = shop.run(frontend)
    assert (outcome(state), downstream_writes(shop), frontend.asked(Vouch)) == ("refused", [], [])
    assert "edge-2 is another cluster" in state.ended.reason


def test_a_context_that_nothing_identifies_needs_a_vouch(shop):
    shop.runbook(DOWNSTREAM_FIX)
    shop.scenario("contexts: [edge-1]\ndownstream: {edge-1: {remove: [ConfigMap/fleet-agent]}}")
    assert "--vouch" in shop.run(approving()).ended.reason
    state = shop.resume(approving(vouch=["edge-1"]))
    assert (outcome(state), downstream_writes(shop)) == ("resolved", ["edge-1"])
    assert state.vouched[0].cluster.name == "edge-1"


def test_started_downstream_it_writes_nothing_and_names_the_command(shop):
    shop.runbook(DOWNSTREAM_FIX)
    shop.scenario("start_on: edge-1")
    state = shop.run(approving())
    assert (outcome(state), downstream_writes(shop)) == ("could-not-tell", [])
    assert (
        state.ended.next == "fleetmedic run case --context MANAGEMENT --downstream-context edge-1"
    )


def test_started_downstream_it_does_not_clear_a_target_that_it_never_read(shop):
    shop.runbook(DOWNSTREAM_FIX.replace("evidence:", "confirm: [{none: workload}]\n  evidence:"))
    shop.scenario("start_on: edge-1")
    assert outcome(shop.run()) == "not-present"
    state = shop.run(targets=["fleet-default/edge-2"])
    assert outcome(state) == "could-not-tell"
    assert "Could not check fleet-default/edge-2" in transcript(state)
