"""Runbooks without `detect`, and the three built-in ones that stop a bad rollout."""

from datetime import timedelta

import pytest

from kube.objects import Ref
from runbooks import engine
from runbooks.authoring.testing import START
from runbooks.core.clock import format_time
from runbooks.core.errors import UserError
from runbooks.engine.frontend import Answer, Proceed, Question, Review
from runbooks.fleet.rollouts import rollout_of
from runbooks.journal import events as e
from runbooks.report.note import incident_note
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from tests.harness.cli import fleetmedic
from tests.runbooks.workshop import Script, cluster, transcript

SHOP = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
REPO = ["GitRepo/fleet-default/shop"]
GOOD, BAD = "a1b2c3d4" * 5, "badc0de5" * 5
PROCEDURES = {"pause-rollout", "pin-commit", "resume-rollout"}


def triaged(shop):
    return triage(simulated_clusters(shop.simulation), shop.catalog)


def pin(shop, commit=GOOD, frontend=None):
    return shop.run(frontend or Script(approve=["pin"]), "pin-commit", REPO, {"commit": commit})


@pytest.mark.parametrize(
    "name",
    ["edge-2", "fleet-default/edge-2", "Cluster/edge-2", "clusters/fleet-default/edge-2", "Berlin"],
)
def test_a_healthy_target_is_requested_under_any_of_its_names(shop, name):
    shop.scenario()
    shown = {"management.cattle.io/cluster-display-name": "Berlin"}
    shop.change(cluster("edge-2"), lambda x: x["metadata"]["labels"].update(shown))
    state = shop.run(id="pause-rollout", targets=[name])
    assert {k: x.diagnosis.verdict for k, x in state.targets.items()} == {
        "Cluster/fleet-default/edge-2": "requested"
    }
    assert state.ended.outcome == "stopped" and state.events(e.Previewed)


@pytest.mark.parametrize(
    ("runbook", "targets", "message"),
    [
        ("pause-rollout", [], "needs a target.*--target KIND/NAMESPACE/NAME"),
        (
            "pause-rollout",
            ["shop"],
            "ambiguous.*Cluster/fleet-default/shop, GitRepo/fleet-default/shop",
        ),
        ("pause-rollout", ["shop-web"], "There is no `shop-web`"),
        ("pin-commit", ["Cluster/fleet-default/shop"], "There is no .* among gitrepos"),
    ],
)
def test_it_must_be_clear_what_the_target_is(shop, runbook, targets, message):
    shop.scenario("management: {objects: [{like: Cluster/edge-1, metadata: {name: shop}}]}")
    with pytest.raises(UserError, match=message):
        shop.run(Script(approve=["pause", "pin"]), runbook, targets)
    assert not shop.journal.path.exists()


@pytest.mark.parametrize(
    ("runbook", "step", "sentence"),
    [
        ("pause-rollout", "pause", "shop is already paused, so nothing is written."),
        ("resume-rollout", "resume", "shop is not paused, so nothing is written."),
        ("pin-commit", "pin", "shop is already pinned to a1b2c3d4, so nothing is written."),
    ],
)
def test_a_second_run_writes_nothing(shop, runbook, step, sentence):
    shop.scenario(f"based_on: {runbook}")
    inputs = {"commit": GOOD} if step == "pin" else {}
    first, second = (shop.run(Script(approve=[step]), runbook, REPO, inputs) for _ in range(2))
    assert (len(first.writes), second.writes, second.ended.outcome) == (1, {}, "resolved")
    assert sentence in transcript(second)


def test_a_stopped_run_is_resumed_and_leaves_a_follow_up(shop):
    shop.scenario("based_on: pause-rollout")
    shop.run(id="pause-rollout", targets=REPO)
    state = shop.resume(Script(approve=["pause"]))
    assert state.ended.outcome == "resolved"
    note = incident_note(state)
    assert "**Request:**" in note and "already have commit badc0de5: edge-1" in note
    assert "shop stays paused" in note.partition("## Follow-ups")[2]
    assert "incident" not in note and "ecover" not in note


def test_a_pause_that_is_taken_off_before_the_end_is_not_resolved(shop):
    shop.scenario("based_on: pause-rollout")

    def revert(_):
        shop.change(SHOP, lambda x: x["spec"].pop("paused"))

    frontend = Script((Review, None), (Proceed, revert), approve=["pause"])
    state = shop.run(frontend, "pause-rollout", REPO)
    assert state.ended.outcome == "applied-not-resolved"
    assert "Failed: The GitRepo is paused" in state.ended.reason


def test_a_commit_that_arrives_during_the_review_needs_a_new_one(shop):
    shop.scenario("based_on: resume-rollout")

    def push(_):
        shop.change(SHOP, lambda x: x["status"].update(commit="c0ffee00" * 5))

    state = shop.run(Script((Review, push), approve=["resume"]), "resume-rollout", REPO)
    assert (state.writes, state.ended.outcome) == ({}, "stopped")
    assert "commit c0ffee00 of shop-api, shop-web" in state.events(e.Previewed)[-1].disrupts


def test_the_undo_of_a_pin_brings_the_branch_back_and_says_so(shop):
    shop.scenario("based_on: pin-commit")
    before = shop.management.peek(SHOP)["spec"]
    pin(shop)
    assert [x.message for x in triaged(shop).notices if "pinned to commit a1b2c3d4" in x.message]
    state = shop.undo(Script(approve=["pin"]))
    review = state.events(e.Previewed)[-1]
    assert "goes back to the head of the branch main" in review.disrupts and not review.warnings
    assert state.ended.outcome == "undone" and shop.management.peek(SHOP)["spec"] == before


@pytest.mark.parametrize("text", ["main", "v1.2.3", "a1b2c3", "HEAD~1", GOOD + "0", f"{GOOD}; ls"])
def test_what_is_no_commit_is_refused(shop, text):
    with pytest.raises(UserError, match="--set commit is refused: write the id of a commit"):
        pin(shop, text)


def test_the_question_offers_what_was_seen_and_asks_again(shop):
    shop.scenario("based_on: pin-commit")
    frontend = Script((Question, Answer(text="1234567")), (Question, Answer(text=" a1b2c3d4 ")))
    state = shop.run(frontend, "pin-commit", REPO)
    first, second = frontend.asked(Question)
    assert first.suggestion == GOOD
    assert f"{BAD} (the newest, runs on 1 cluster" in first.prompt
    assert "git rev-parse 1234567" in second.problem and state.inputs == {"commit": GOOD}


def test_a_shortened_id_that_is_given_to_a_resume_is_never_written(shop):
    shop.scenario("based_on: pin-commit")
    pin(shop, frontend=Script())
    state = shop.resume(Script(approve=["pin"]), {"commit": "1234567"})
    assert (state.writes, state.ended.outcome) == ({}, "refused")


def test_without_events_a_pin_cannot_tell_what_it_uninstalls(shop):
    shop.scenario("based_on: pin-commit\nmanagement: {forbid: [events]}")
    [warning] = pin(shop, frontend=Script()).events(e.Previewed)[0].warnings
    assert warning.startswith("Cannot tell what it would uninstall")


def test_deployments_that_cannot_be_read_do_not_stop_a_pause_and_prove_nothing(shop):
    shop.scenario(
        "based_on: pause-rollout\nmanagement: {forbid: [bundledeployments.fleet.cattle.io]}"
    )
    state = shop.run(Script(approve=["pause"]), "pause-rollout", REPO)
    assert (len(state.writes), state.ended.outcome) == (1, "applied-not-resolved")
    assert "(could not check)" in state.targets[REPO[0]].diagnosis.evidence[0]


@pytest.mark.parametrize(
    ("metadata", "manager"),
    [
        ({"annotations": {"meta.helm.sh/release-name": "base"}}, "the Helm release base"),
        (
            {
                "annotations": {
                    "meta.helm.sh/release-name": "base",
                    "objectset.rio.cattle.io/id": "x",
                }
            },
            "the Fleet Bundle with the release base",
        ),
        ({"labels": {"argocd.argoproj.io/instance": "base"}}, "Argo CD's Application base"),
        ({"labels": {"kustomize.toolkit.fluxcd.io/name": "base"}}, "Flux's Kustomization base"),
        ({"ownerReferences": [{"kind": "App", "name": "base"}]}, "its owner, the App base"),
        (
            {
                "annotations": {
                    "objectset.rio.cattle.io/owner-gvk": "provisioning.cattle.io/v1, Kind=Cluster",
                    "objectset.rio.cattle.io/owner-name": "base",
                }
            },
            "Rancher, for its Cluster base",
        ),
    ],
)
def test_the_review_names_another_manager(shop, metadata, manager):
    shop.scenario()
    shop.change(SHOP, lambda x: x["metadata"].update(metadata))
    [review] = pin(shop, frontend=Script()).events(e.Previewed)
    assert f"is managed by {manager}. That can undo" in review.warnings[-1]


def test_a_pause_warns_of_helm_and_not_of_the_rancher_that_made_the_cluster(shop):
    def warnings(**marks):
        shop.change(cluster("edge-1"), lambda x: x["metadata"].update(annotations=marks))
        return str(shop.run(id="pause-rollout", targets=["edge-1"]).events(e.Previewed)[0].warnings)

    shop.scenario()
    assert "managed by the Helm release" in warnings(**{"meta.helm.sh/release-name": "base"})
    kind = "provisioning.cattle.io/v1, Kind=Cluster"
    assert "managed by" not in warnings(**{"objectset.rio.cattle.io/owner-gvk": kind})


@pytest.mark.parametrize(
    ("manager", "hours", "is_finding"),
    [("fleetmedic", 1, False), ("fleetmedic", 13, True), ("kubectl-patch", 1, True)],
)
def test_our_own_pause_is_only_a_notice_until_it_is_forgotten(shop, manager, hours, is_finding):
    shop.scenario("based_on: rollout-stalled-paused-repo")
    time = format_time(START - timedelta(hours=hours))
    entry = {"manager": manager, "time": time, "fieldsV1": {"f:spec": {"f:paused": {}}}}
    shop.change(SHOP, lambda x: x["metadata"].update(managedFields=[entry]))
    report = triaged(shop)
    assert [x.runbook.id for x in report.findings] == ["rollout-stalled"] * is_finding
    assert [x.target.name for x in report.notices if "It is paused" in x.message] == ["shop"]
    assert not PROCEDURES & {*report.clear, *report.not_applicable}
    assert shop.run(id="rollout-stalled", targets=REPO).ended.outcome != "not-present"


def test_a_cluster_whose_pause_reaches_nothing_is_not_resolved(shop):
    shop.scenario("reactions: []")
    state = shop.run(Script(approve=["pause", "pause-clusters"]), "pause-rollout", ["edge-1"])
    assert (len(state.writes), state.ended.outcome) == (1, "applied-not-resolved")
    assert "Every BundleDeployment is paused" in state.ended.reason


def test_the_library_marks_its_procedures():
    listed = fleetmedic("list", "-o", "json").json
    assert {each["id"] for each in listed if each["procedure"]} == PROCEDURES
    assert "After an undo: " in fleetmedic("show", "pin-commit").out


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("causes: [cluster-offline]", "causes: needs `detect`"),
        ("situation: X\ndetect: {where: [{expr: 'true'}], evidence: X}", "is for a procedure"),
        ("", "with it under `expect.runs`"),
    ],
)
def test_lint_explains_a_procedures_mistakes(shop, keys, message):
    shop.runbook(f"target: pods\nsteps: [{{id: a, explain: A}}]\n{keys}")
    done = fleetmedic("lint", shop.folder)
    assert done.code == 1 and message in done.out + done.err


def test_the_demo_plays_the_whole_sequence_of_the_manual(shop):
    clock = shop.scenario("based_on: pause-rollout").clock

    def rollout():
        clock.sleep(60)
        shop.simulation.tick()
        reader = simulated_clusters(shop.simulation).read()
        found = rollout_of(reader, owner=reader.get(SHOP))
        return found["version"], found["lacks"]

    paused = shop.run(Script(approve=["pause"]), "pause-rollout", REPO)
    [entry] = shop.management.managed_fields(SHOP)
    assert (entry["manager"], entry["time"]) == ("fleetmedic", format_time(START))
    report = triaged(shop)
    assert not report.findings and report.notices
    pinned = pin(shop)
    assert "so it will probably uninstall nothing" in transcript(pinned)
    assert rollout() == ("commit a1b2c3d4", ["edge-1"])
    resumed = shop.run(Script(approve=["resume"]), "resume-rollout", REPO)
    assert rollout() == ("commit a1b2c3d4", []) and not triaged(shop).findings
    assert [x.ended.outcome for x in (paused, pinned, resumed)] == ["resolved"] * 3
    [undone] = engine.undo(shop.session(), Script(approve=["pin"]), pinned.id)
    assert undone.ended.outcome == "undone" and rollout() == ("commit badc0de5", [])
    assert not shop.simulation.misses
