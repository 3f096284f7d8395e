"""`trace`, on the healthy installation with one thing changed."""

import pytest

from tests.harness.cli import fleetmedic

COMMIT, NEXT = "a1b2c3d4" * 5, "0ddba11c" * 5
WEB = '{kind: BundleDeployment, metadata: {name: shop-web, namespace: "*-edge-2-*"}'
NOT_READY = "{ready: null, conditions: [{type: Ready, status: 'False', lastUpdateTime: %s}]}"
STAGED = "spec: {stagedDeploymentID: 's-next:1'}}"

STOPS = {
    "controllers failed": [
        "{kind: Deployment, metadata: {name: gitjob}, spec: {replicas: 0}, status: {availableReplicas: null}}"  # noqa: E501
    ],
    "fetched failed": [
        "{kind: GitRepo, metadata: {name: shop}, status: {conditions:"
        " [{type: GitPolling, status: 'False', message: gremlins}]}}"
    ],
    "built failed": ["{kind: GitRepo, metadata: {name: shop}, status: {gitJobStatus: Failed}}"],
    "built progressing": [
        f"{{kind: GitRepo, metadata: {{name: shop}}, status: {{commit: {NEXT}, conditions:"
        " [{type: Reconciling, status: 'True', lastUpdateTime: now-5s}]}}"
    ],
    "targeted failed": [
        "{kind: Bundle, metadata: {name: shop-web}, status: {conditions:"
        " [{type: Ready, status: 'False', message: gremlins}]}}"
    ],
    "released held": [
        "{kind: Cluster, metadata: {name: edge-2}, spec: {paused: true}}",
        f"{WEB}, {STAGED}",
    ],
    "connected failed": [
        "{kind: Cluster, metadata: {name: edge-2}, status: {agent: {lastSeen: now-3h}}}"
    ],
    "applied failed": [
        f"{WEB}, status: {{conditions: [{{type: Installed, status: 'False', message: odd}}]}}}}"
    ],
    "ready progressing": [f"{WEB}, status: {NOT_READY % 'now-1m'}}}"],
    "ready failed": [f"{WEB}, status: {NOT_READY % 'now-1h'}}}"],
    "in-sync failed": [
        f"{WEB}, status: {{nonModified: null, modifiedStatus: [{{name: a, patch: '{{}}'}}]}}}}"
    ],
}


def changed(*objects):
    return f"management: {{objects: [{', '.join(objects)}]}}"


def traced(*arguments):
    done = fleetmedic("trace", *arguments, "-o", "json")
    return done.code, done.json["deliveries"]


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("shop", 6),
        ("GitRepo/fleet-default/shop", 6),
        ("shop-web", 3),
        ("edge-2", 4),
        ("clusters/local", 1),
    ],
)
@pytest.mark.parametrize("version", ["0.9.5", "0.13.4", "0.16.1"])
def test_what_is_healthy_is_delivered(simulate, version, name, number):
    simulate("healthy", f"installation: {{fleet: {version}}}")
    code, deliveries = traced(name)
    assert (code, [each["state"] for each in deliveries]) == (0, ["delivered"] * number)


@pytest.mark.parametrize("place", STOPS)
def test_a_delivery_stops_at_its_stage(simulate, place):
    simulate("healthy", changed(*STOPS[place]))
    code, [delivery] = traced("shop-web", "--cluster", "edge-2")
    assert (code, f"{delivery['stage']} {delivery['state']}") == (1, place)
    assert delivery["message"] and delivery["cluster"] == "fleet-default/edge-2"
    assert bool(delivery["runbook"]) == (delivery["state"] != "progressing")


@pytest.mark.parametrize("place", STOPS)
def test_triage_is_never_silent_about_a_stop(simulate, place):
    simulate("healthy", changed(*STOPS[place]))
    done = fleetmedic("triage", "-o", "json")
    stage, state = place.split()
    listed = done.json["in_progress" if state == "progressing" else "findings"]
    assert stage in {each["stage"] for each in listed}
    assert done.code == (state != "progressing")


def test_a_cluster_that_is_not_targeted_gets_the_label_that_fails(simulate):
    change = "{kind: Cluster, metadata: {name: edge-2, labels: {env: test}}}"
    simulate("healthy", changed(change)[:-1] + ", remove: [BundleDeployment/*-edge-2-*/shop-*]}")
    code, deliveries = traced("shop", "--cluster", "edge-2")
    assert code == 1 and {(x["stage"], x["state"]) for x in deliveries} == {("targeted", "held")}
    assert "env" in deliveries[0]["message"]


@pytest.mark.parametrize(
    ("spec", "state", "words"),
    [
        ("{}", "progressing", "has not seen commit 0ddba11c"),
        ("{revision: v1.2}", "held", "spec.revision pins v1.2"),
        ("{disablePolling: true}", "held", "spec.disablePolling"),
    ],
)
def test_a_commit_that_has_not_arrived(simulate, spec, state, words):
    simulate("healthy", changed(f"{{kind: GitRepo, metadata: {{name: shop}}, spec: {spec}}}"))
    assert traced("shop")[0] == traced("shop", "--commit", COMMIT[:7])[0] == 0
    code, [first, *_] = traced("shop", "--commit", NEXT)
    assert (code, first["stage"], first["state"]) == (1, "fetched", state)
    assert words in first["message"] and first["running"] == COMMIT


@pytest.mark.parametrize(("wait", "code"), [(20, 1), (120, 0)])
def test_waiting_ends_with_the_delivery_or_the_time(simulate, wait, code):
    heals = "reactions: [{when: start, after: 60, management: {heal: [BundleDeployment/*/*]}}]"
    simulate("healthy", f"{changed(*STOPS['ready progressing'])}\n{heals}")
    assert traced("shop", "--wait", wait)[0] == code


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("bundledeployments", "shop"),
        ("bundles", "shop"),
        ("bundles", "edge-2"),
        ("gitrepos", "shop-web"),
        ("gitrepos", "edge-2"),
    ],
)
def test_what_cannot_be_read_is_never_delivered(simulate, kind, name):
    simulate("healthy", f"management: {{forbid: [{kind}.fleet.cattle.io]}}")
    done = fleetmedic("trace", name, "-o", "json")
    assert done.code == 3 and done.json["unchecked"]
    own = (each for each in done.json["deliveries"] if "shop" in str(each["bundle"] or "shop"))
    assert {each["state"] for each in own} == {"unknown"}


@pytest.mark.parametrize(
    "change",
    [
        "{kind: GitRepo, metadata: {name: shop, generation: 9}, status: {observedGeneration: 8}}",
        "{kind: GitRepo, metadata: {name: shop}, status: {gitJobStatus: InProgress}}",
        "{kind: Bundle, metadata: {name: shop-web, deletionTimestamp: now-1h, finalizers: [a/b]}}",
        WEB.replace('*"}', '*", deletionTimestamp: now-1h, finalizers: [a/b]}}'),
    ],
)
def test_what_is_about_to_change_is_not_delivered(simulate, change):
    simulate("healthy", changed(change))
    assert traced("shop-web")[0] == 1


@pytest.mark.parametrize(("version", "code"), [("1.0.0", 0), ("'>=1'", 0), ("2.0.0", 1)])
def test_a_helmop_is_delivered_once_its_bundle_has_its_chart(simulate, version, code):
    chart = "repo: 'https://charts.example.com', chart: web"
    labels = "labels: {fleet.cattle.io/repo-name: null, fleet.cattle.io/fleet-helm-name: web}"
    helmop = (
        "{apiVersion: fleet.cattle.io/v1alpha1, kind: HelmOp,"
        " metadata: {name: web, namespace: fleet-default},"
        f" spec: {{helm: {{{chart}, version: {version}}}}},"
        " status: {conditions: [{type: Accepted, status: 'True'}]}}"
    )
    owned = f"metadata: {{name: shop-web, {labels}}}"
    bundle = f"{{kind: Bundle, {owned}, spec: {{helm: {{{chart}, version: 1.0.0}}}}}}"
    simulate("healthy", changed(helmop, bundle, f"{{kind: BundleDeployment, {owned}}}"))
    assert traced("HelmOp/web")[0] == code


def test_a_young_rollout_whose_pod_fails_has_failed(simulate):
    simulate("workload-not-ready")
    _, [delivery] = traced("shop-web", "--cluster", "edge-3")
    assert (delivery["state"], delivery["runbook"]) == ("failed", "workload-not-ready")


def test_a_cluster_can_wait_for_a_commit_that_has_not_arrived(simulate):
    simulate("healthy")
    code, deliveries = traced("edge-2", "--commit", NEXT, "--wait", 20)
    assert code == 1 and "has not seen commit" in deliveries[0]["message"]


def test_an_unknown_name_gets_the_nearest(simulate):
    simulate("healthy")
    done = fleetmedic("trace", "shpo")
    assert done.code == 2 and "GitRepo/fleet-default/shop" in done.err


@pytest.mark.parametrize("output", ["table", "json", "markdown"])
def test_secrets_in_messages_are_masked(simulate, output):
    message = "Get https://bob:hunter2-S3cret@git.example.com: password=tr0ub4dor-x"
    simulate("healthy", changed(STOPS["fetched failed"][0].replace("gremlins", repr(message))))
    for command in (["trace", "shop"], ["triage"]):
        said = fleetmedic(*command, "-o", output).out
        assert "git.example.com" in said and "hunter2" not in said and "tr0ub4dor" not in said
