"""What each kind of fix writes, what none may, and how it is taken back."""

import pytest

from kube.objects import Ref
from runbooks.core.errors import UserError
from tests.runbooks.workshop import Script, transcript

RANCHER = Ref("deployments.apps", "cattle-system", "rancher")
SHOP = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
SET_URL = "set_env: {container: rancher, name: CATTLE_SERVER_URL, value: 'https://r.example.com'}"


def fix(shop, ref, action):
    version = shop.management.peek(ref)["metadata"]["resourceVersion"]
    shop.runbook(f"""
        target: {ref.resource}
        detect:
          where: [{{field: metadata.resourceVersion, equals: "{version}"}}]
          evidence: It has not been changed yet.
        steps:
          - id: act
            fix: {{{action}, risk: low, disrupts: Something.}}
            verify: {{stages: [{{see: Done, that: [{{expr: "true"}}]}}]}}
        """)
    return shop.run(Script(approve=["act"]), targets=[ref.path])


def undo(shop, **session):
    return shop.undo(Script(approve=["act"]), **session)


def containers(obj):
    return obj["spec"]["template"]["spec"]["containers"]


def spec(shop, ref):
    return shop.management.peek(ref)["spec"]


@pytest.fixture(autouse=True)
def with_a_sidecar(shop):
    shop.scenario()
    shop.change(RANCHER, lambda obj: containers(obj).append({"name": "audit", "image": "tail"}))


@pytest.mark.parametrize(
    ("ref", "action"),
    [
        (RANCHER, SET_URL),
        (RANCHER, SET_URL.replace("container: rancher", "container: audit")),
        (RANCHER, SET_URL.replace("CATTLE_SERVER_URL", "CATTLE_NAMESPACE")),
        (RANCHER, "set_image: {container: rancher, image: 'other:v1'}"),
        (RANCHER, "patch: {spec: {template: {spec: {containers: [{name: audit, args: [x]}]}}}}"),
        (SHOP, "patch: {spec: {branch: null, paths: [one], correctDrift: {enabled: true}}}"),
        (SHOP, "patch: {spec: {paths: [api, other]}}"),
        (SHOP, "patch: {spec: {targets: [{name: all, clusterSelector: {}}]}}"),
    ],
)
def test_an_undo_leaves_the_object_as_it_was(shop, ref, action):
    before = spec(shop, ref)
    assert fix(shop, ref, action).ended.outcome == "resolved"
    assert spec(shop, ref) != before
    assert undo(shop).ended.outcome == "undone"
    assert spec(shop, ref) == before


def test_setting_a_variable_keeps_the_sidecar_and_the_other_variables(shop):
    fix(shop, RANCHER, SET_URL)
    rancher, sidecar = containers(shop.management.peek(RANCHER))
    assert sidecar == {"name": "audit", "image": "tail"}
    assert len(rancher["env"]) == 3


def test_an_undo_keeps_what_others_have_added(shop):
    fix(shop, SHOP, "patch: {metadata: {annotations: {ours: '{{ now }}'}}}")
    shop.change(SHOP, lambda obj: obj["metadata"]["annotations"].update(theirs="x"))
    undo(shop)
    assert shop.management.peek(SHOP)["metadata"]["annotations"] == {"theirs": "x"}
    with pytest.raises(UserError, match="no write to undo"):
        undo(shop)


def test_an_undo_is_refused_once_the_field_has_changed(shop):
    fix(shop, SHOP, "patch: {spec: {branch: ours}}")
    shop.change(SHOP, lambda obj: obj["spec"].update(branch="theirs"))
    ended = undo(shop).ended
    assert (ended.outcome, spec(shop, SHOP)["branch"]) == ("refused", "theirs")
    assert "spec.branch" in ended.reason


def test_an_undo_needs_its_approval_and_a_writer(shop):
    fix(shop, SHOP, "patch: {spec: {branch: ours}}")
    assert shop.undo(Script()).ended.outcome == "stopped"
    assert undo(shop, read_only=True).ended.outcome == "stopped"
    assert spec(shop, SHOP)["branch"] == "ours"


def test_a_secret_old_value_is_not_recorded_and_leaves_no_undo(shop):
    shop.change(SHOP, lambda obj: obj["spec"].update(repo="https://ann:hunter2x@example.com/a"))
    state = fix(shop, SHOP, "patch: {spec: {repo: 'https://example.com/a'}}")
    assert "cannot be undone" in transcript(state)
    assert undo(shop).ended.outcome == "refused"
    assert "hunter2x" not in shop.journal.path.read_text()


@pytest.mark.parametrize(
    ("ref", "action", "reason"),
    [
        (SHOP, "delete: true", "never deletes a GitRepo"),
        (Ref("namespaces", "", "fleet-default"), "delete: true", "never deletes a Namespace"),
        (Ref("clusters.management.cattle.io", "", "c-m-edge1"), "delete: true", "never deletes"),
        (
            SHOP._replace(resource="bundles.fleet.cattle.io", name="shop-web"),
            "delete: true",
            "never",
        ),
        (SHOP, "patch: {metadata: {finalizers: null}}", "never removes a finalizer"),
        (SHOP, "patch: {metadata: {finalizers: [other]}}", "never removes a finalizer"),
        (SHOP, "patch: {metadata: {ownerReferences: [{uid: x}]}}", "never changes"),
        (SHOP, "patch: {spec: {branch: '[redacted]'}}", "redacted part"),
        (SHOP, "patch: {spec: {branch: '{{ target.spec.brunch }}'}}", "has no value"),
        (SHOP._replace(resource="secrets", name="shop-git"), "patch: {data: {a: b}}", "Secret's"),
        (RANCHER, "patch: {metadata: {$deleteFromPrimitiveList/finalizers: [x]}}", "directives"),
        (RANCHER, SET_URL.replace("container: rancher", "container: ranger"), "mean `rancher`"),
        (SHOP, "restart: true", "not a GitRepo"),
    ],
)
def test_what_no_runbook_may_do(shop, ref, action, reason):
    ended = fix(shop, ref, action).ended
    assert (ended.outcome, shop.management.writes) == ("refused", [])
    assert reason in ended.reason


@pytest.mark.parametrize(
    ("entries", "reason"),
    [([{"valueFrom": {"secretKeyRef": {}}}], "Change it there"), ([{}, {}], "listed twice")],
)
def test_a_variable_that_a_patch_would_mangle_is_refused(shop, entries, reason):
    added = [{"name": "CATTLE_SERVER_URL", **each} for each in entries]
    shop.change(RANCHER, lambda obj: containers(obj)[0]["env"].extend(added))
    assert reason in fix(shop, RANCHER, SET_URL).ended.reason


def test_nothing_to_change_writes_nothing(shop):
    state = fix(shop, SHOP, "patch: {spec: {branch: main}}")
    assert shop.management.writes == []
    assert "Nothing to change" in transcript(state)


def test_a_resumed_delete_spares_the_replacements(shop):
    shop.runbook("""
        target: deployments.apps
        probes: {pods: {list: pods, namespace: cattle-system}}
        detect: {where: [{field: metadata.name, equals: rancher}], evidence: Found.}
        steps:
          - id: act
            fix: {object: pods, delete: true, risk: low}
            verify: {within: 5s, stages: [{see: Never, that: [{expr: "false"}]}]}
        """)
    (pod,) = shop.management.find("pods", "cattle-system")
    shop.run(Script(approve=["act"]))
    shop.management.put(pod | {"metadata": pod["metadata"] | {"uid": "replacement"}})
    shop.resume(Script(approve=["act"]))
    assert len(shop.management.writes) == 1


@pytest.mark.parametrize("old", ["a\r\nb", "a\x1b[0mb", "a\u200bb", "a\tb"])
def test_an_undo_never_writes_a_value_that_the_record_altered(shop, old):
    shop.change(SHOP, lambda obj: obj["spec"].update(branch=old))
    fix(shop, SHOP, "patch: {spec: {branch: main}}")
    undo(shop)
    assert spec(shop, SHOP)["branch"] in (old, "main")
