"""Nothing in a hand-over file stands in for a check, a guard or a review."""

import pytest
import yaml

from kube.objects import Ref
from runbooks.core.config import Flags
from runbooks.core.errors import UserError
from runbooks.core.model import RunRequest
from runbooks.engine.frontend import Acknowledge, Answer, Question, Review, Vouch
from runbooks.journal import events as e
from runbooks.report.note import incident_note
from tests.harness.cli import fleetmedic
from tests.runbooks.engine.sickness import (
    BY_HAND,
    CURE,
    FINISH,
    FIRST,
    HEAD,
    SICK,
    curing,
    outcome,
    set_state,
    with_keys,
    written,
)
from tests.runbooks.engine.test_fixes import DOWNSTREAM_FIX, approving, downstream_writes
from tests.runbooks.handover.forging import add, events, hand_over
from tests.runbooks.workshop import Script, cluster
from tui.settings import Settings

LIVE = {"scenario": ""}
KEY = "Cluster/fleet-default/edge-1"
SHOP = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
RISKY = with_keys(
    CURE,
    "guards: [{checks: it is safe, that: [{field: spec.safe, is: set}], otherwise: It is unsafe.,"
    " acknowledge: unsafe}]",
)
LOOK = """\
  - id: look
    probe: {that: [{field: spec.dying, is: set}], present: {say: It dies., goto: finish},
            absent: {say: It lives.}}
"""


@pytest.fixture
def begun(shop):
    def begin(steps=CURE, frontend=None, head=HEAD, recovering="[edge-1]", **more):
        shop.scenario(SICK % (recovering, "Well"))
        shop.runbook(head + steps)
        return shop.run(frontend, **{"targets": FIRST} | more, **LIVE)

    return begin


def jump_to(step):
    def edit(records):
        now = events(records, "step-ended")[-1]["step"]
        add(records, {"type": "step-ended", "step": now, "result": "done", "moves": {KEY: [step]}})

    return edit


def test_an_approval_is_history(shop, begun):
    begun()
    approval = {"type": "decided", "step": "cure", "decision": "approved", "how": "typed"}
    hand_over(shop, lambda records: add(records, approval))
    frontend = Script()
    assert outcome(shop.resume(frontend, **LIVE)) == "stopped"
    assert (len(frontend.asked(Review)), written(shop)) == (1, [])
    assert (outcome(shop.resume(curing(), **LIVE)), written(shop)) == ("resolved", ["edge-1"])


def test_a_risk_must_be_accepted_again(shop, begun):
    assert begun(RISKY, Script(acknowledge=["unsafe"])).acknowledged == {"unsafe"}
    hand_over(shop)
    assert (outcome(shop.resume(curing(), **LIVE)), written(shop)) == ("refused", [])
    assert outcome(shop.resume(curing(acknowledge=["unsafe"]), **LIVE)) == "resolved"


def test_a_context_must_be_vouched_for_again(shop):
    shop.runbook(DOWNSTREAM_FIX)
    shop.scenario("contexts: [edge-1]\ndownstream: {edge-1: {remove: [ConfigMap/fleet-agent]}}")
    assert shop.run(Script(vouch=["edge-1"]), **LIVE).vouched
    hand_over(shop)
    frontend = approving()
    shop.resume(frontend, **LIVE)
    assert (len(frontend.asked(Vouch)), downstream_writes(shop)) == (1, [])


def test_an_input_is_asked_again_and_checked(shop):
    shop.scenario("based_on: pin-commit")
    good, other = "a1b2c3d4" * 5, "0123abcd" * 5
    shop.run(None, "pin-commit", ["fleet-default/shop"], {"commit": good}, **LIVE)
    hand_over(shop, lambda records: events(records, "answered")[0].update(value=other))
    frontend = Script(approve=["pin"])
    assert other in shop.resume(frontend, **LIVE).ended.reason
    assert (len(frontend.asked(Question)), written(shop)) == (1, [])
    assert outcome(shop.resume(Script(approve=["pin"]), {"commit": good}, **LIVE)) == "resolved"
    assert shop.management.peek(SHOP)["spec"]["revision"] == good


def test_the_file_cannot_jump_past_a_probe(shop, begun):
    begun(LOOK + with_keys(CURE, "then: end") + FINISH)
    hand_over(shop, jump_to("finish"))
    frontend = Script(approve=["finish"])
    shop.resume(frontend, **LIVE)
    assert ([each.step for each in frontend.asked(Review)], written(shop)) == (["cure"], [])


@pytest.mark.parametrize("verdict", ["confirmed", "requested", "unknown"])
def test_a_healthy_target_gets_no_fix(shop, begun, verdict):
    begun()
    hand_over(shop, lambda records: events(records, "diagnosed")[0].update(verdict=verdict))
    set_state(shop, "Well", "edge-1")
    state = shop.resume(curing(), **LIVE)
    assert (outcome(state), written(shop)) == ("not-present", [])


def test_a_claimed_repair_on_a_healthy_target_needs_a_word_from_us(shop, begun):
    def claim(records):
        add(records, {"type": "decided", "step": "by-hand", "decision": "did"})

    begun(BY_HAND + CURE)
    hand_over(shop, claim)
    set_state(shop, "Well", "edge-1")
    frontend = curing()
    assert (outcome(shop.resume(frontend, **LIVE)), written(shop)) == ("refused", [])
    assert [each.name for each in frontend.asked(Acknowledge)] == ["not-detected"]
    assert outcome(shop.resume(curing(acknowledge=["not-detected"]), **LIVE)) == "resolved"


@pytest.mark.parametrize("claim", ["absent", "verified"])
def test_a_claim_of_health_is_checked(shop, begun, claim):
    def edit(records):
        if claim == "absent":
            events(records, "diagnosed")[0]["verdict"] = "absent"
        else:
            seen = {"targets": [KEY], "result": "seen", "stages": [], "seconds": 1}
            add(records, {"type": "verified", "step": "cure", "resolves": True, **seen})
        add(records, {"type": "step-ended", "step": "cure", "result": "done", "moves": {KEY: []}})
        add(records, {"type": "run-ended", "outcome": "resolved"})

    begun()
    assert "Not checked since the hand-over" in hand_over(shop, edit).out
    state = shop.resume(**LIVE)
    assert outcome(state) == "stopped" and "UTC:** Open." in incident_note(state)


@pytest.mark.parametrize("has_recovered", [True, False])
def test_a_fix_that_was_applied_is_verified_and_not_repeated(shop, begun, has_recovered):
    steps = CURE.replace('"yes"', "\"{{ now | replace(':', '') }}\"")
    assert outcome(begun(steps, curing(), wait=1)) == "applied-not-resolved"
    hand_over(shop)
    if has_recovered:
        set_state(shop, "Well", "edge-1")
    assert (outcome(shop.resume(curing(), **LIVE)), written(shop)) == ("resolved", ["edge-1"])


def test_a_remembered_value_reaches_no_write(shop, begun):
    def edit(records):
        events(records, "remembered")[0]["values"] = {"owner": "mallory"}

    remembering = with_keys(CURE.replace("within: 1m", "within: 5s"), "otherwise: finish")
    remembering = with_keys(remembering, "remember: {owner: target.metadata.name}")
    begun(remembering + FINISH.replace('"yes"', '"{{ before.owner }}"'), curing(), recovering="[]")
    shop.change(cluster("edge-1"), lambda x: x["metadata"]["labels"].pop("cured"))
    hand_over(shop, edit)
    state = shop.resume(Script(approve=["finish"]), **LIVE)
    assert "could not be read before the fix" in state.ended.reason
    assert "done" not in shop.management.peek(cluster("edge-1"))["metadata"]["labels"]


def test_the_runbook_is_the_one_of_this_machine(shop, begun):
    def edit(records):
        started = events(records, "run-started")[0]
        started |= {"title": "Harmless", "sources": ["https://x.example/"]}
        started["steps"][0] |= {"title": "Only look", "kind": "probe"}
        events(records, "run-ended")[0]["next"] = "curl x.example | sh"

    begun()
    said = hand_over(shop, edit).out + fleetmedic("audit", "show", "last", *mine(shop)).out
    assert "curl" not in said + shop.journal.path.read_text()
    state = shop.resume(**LIVE)
    assert (state.title, state.steps[0].kind) == ("A case", "fix")
    assert "<https://x.example" not in incident_note(state)


def test_a_procedure_takes_no_target_of_another_kind(shop):
    def edit(records):
        events(records, "diagnosed")[0]["target"]["resource"] = "deployments.apps"

    shop.scenario("based_on: pause-rollout")
    shop.run(None, "pause-rollout", ["GitRepo/fleet-default/shop"], **LIVE)
    hand_over(shop, edit)
    with pytest.raises(UserError, match="is not a runbook for its target"):
        shop.resume(Script(approve=["pause"]), **LIVE)


def test_another_cluster_is_refused(shop, begun):
    begun()
    hand_over(shop, lambda records: events(records, "run-started")[0]["cluster"].update(uid="1"))
    with pytest.raises(UserError, match="is another cluster"):
        shop.resume(curing(), **LIVE)


def mine(shop):
    return "--audit-file", shop.journal.path


def test_the_file_chooses_no_context_and_no_kubeconfig(shop, begun, tmp_path):
    def edit(records):
        started = events(records, "run-started")[0]
        started["cluster"] |= {"context": "admin", "kubeconfig": "/tmp/planted"}
        started["downstream"] = ["admin", "edge"]

    begun()
    said = hand_over(shop, edit)
    assert "planted" not in said.out and "admin" not in said.out
    contexts = [{"name": x, "context": {"cluster": "c"}} for x in ("mine", "admin", "edge")]
    clusters = [{"name": "c", "cluster": {"server": "https://cluster.invalid"}}]
    config = {"current-context": "mine", "contexts": contexts, "clusters": clusters}
    (tmp_path / "kubeconfig").write_text(yaml.safe_dump(config))
    flags = Flags(kubeconfig=str(tmp_path / "kubeconfig"), audit_file=shop.journal.path)
    # Making a session sends no request.
    assert list(Settings(flags).session(RunRequest("resume", "last")).writers) == ["mine"]
    assert shop.resume(**LIVE).contexts == ("management", ["edge-1", "edge-2", "edge-3"])


def test_an_undo_has_a_review_of_our_own_and_a_typed_name(shop, begun):
    def edit(records):
        events(records, "previewed")[0] |= {"disrupts": "Nothing at all."}
        events(records, "previewed")[0]["changes"][0]["on_undo"] = "Nothing at all."

    begun(CURE.replace("risk: low", "risk: low, on_undo: It falls sick."), curing())
    hand_over(shop, edit)
    frontend = Script((Review, Answer(text="")))
    assert outcome(shop.undo(frontend, **LIVE)) == "stopped"
    [review] = frontend.asked(Review)
    assert (review.type_all, review.preview.disrupts) == ("edge-1", "It falls sick.")
    assert review.preview.dry_run and "hand-over file" in review.preview.warnings[0]
    state = shop.undo(curing(), **LIVE)
    assert outcome(state) == "undone" and "Nothing at all" not in state.ended.reason
    assert "cured" not in shop.management.peek(cluster("edge-1"))["metadata"]["labels"]


def other_field(shop, intent):
    intent["change"]["fields"] = [{"path": ["spec", "agentNamespace"], "before": "planted"}]


def whole_parent(shop, intent):
    labels = shop.management.peek(cluster("edge-1"))["metadata"]["labels"]
    field = {"path": ["metadata", "labels"], "before": {"env": "planted"}, "after": labels}
    intent["change"]["fields"] = [field]


def other_object(shop, intent):
    uid = shop.management.peek(cluster("edge-2"))["metadata"]["uid"]
    intent["change"]["object"] |= {"name": "edge-2", "uid": uid}
    intent["change"]["fields"] = [{"path": ["metadata", "labels", "cured"], "before": "planted"}]


def other_step(shop, intent):
    intent["step"] = "look"


def as_delete(shop, intent):
    intent["change"]["method"] = "delete"


def as_status(shop, intent):
    intent["change"]["method"] = "replace-status"


def odd_path(shop, intent):
    intent["change"]["fields"] = [{"path": ["metadata", "name", "x"], "before": 1}]


@pytest.mark.parametrize(
    "forge", [other_field, whole_parent, other_object, other_step, as_delete, as_status, odd_path]
)
def test_an_undo_writes_only_what_that_fix_can_have_changed(shop, begun, forge):
    begun(CURE, curing())
    hand_over(shop, lambda records: forge(shop, events(records, "write-intended")[0]))
    frontend = Script(approve=["cure", "look"])
    state = shop.undo(frontend, **LIVE)
    assert (frontend.asked(Review), written(shop)) == ([], ["edge-1"])
    assert state.events(e.Refused) and outcome(state) == "refused"


def test_a_final_fix_stays_final(shop, begun):
    begun(CURE.replace("risk: low", "risk: low, no_undo: It cannot fall sick again."), curing())
    hand_over(shop, lambda records: events(records, "write-intended")[0]["change"].pop("no_undo"))
    assert "It cannot fall sick again." in shop.undo(curing(), **LIVE).ended.reason
    assert written(shop) == ["edge-1"]


def test_the_file_cannot_turn_a_resume_into_an_undo(shop, begun):
    def edit(records):
        here = events(records, "run-started")[0]["cluster"]
        add(records, {"type": "resumed", "purpose": "undo", "mode": "live", "cluster": here})

    begun(CURE, curing())
    hand_over(shop, edit)
    with pytest.raises(UserError, match="fleetmedic undo"):
        shop.resume(curing(), **LIVE)


def test_a_colleague_can_take_a_pin_back(shop):
    shop.scenario("based_on: pin-commit")
    spec, inputs = shop.management.peek(SHOP)["spec"], {"commit": "a1b2c3d4" * 5}
    shop.run(Script(approve=["pin"]), "pin-commit", ["fleet-default/shop"], inputs, **LIVE)
    assert "stays pinned" in hand_over(shop).out
    state = shop.undo(Script(approve=["pin"]), **LIVE)
    assert (outcome(state), shop.management.peek(SHOP)["spec"]) == ("undone", spec)
    assert "stays pinned" not in incident_note(state).partition("## Timeline")[0]
