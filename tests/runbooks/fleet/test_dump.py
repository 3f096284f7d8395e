import json

import pytest

from kube.dumps import PartialList
from kube.errors import NotCaptured, NotFound
from kube.objects import Ref
from runbooks.fleet.dump import open_evidence
from tests.kube.dumps.builders import listing, names, obj, save, tar

REPO, BUNDLE, DEPLOYMENT, CLUSTER, GROUP, HELMOP, CONTENT = (
    f"{kind}s.fleet.cattle.io"
    for kind in [
        "gitrepo",
        "bundle",
        "bundledeployment",
        "cluster",
        "clustergroup",
        "helmop",
        "content",
    ]
)
OF_APPS = "fleet.cattle.io/repo-name=apps"
DEPLOYMENT_LABELS = {
    "fleet.cattle.io/bundle-namespace": "shop",
    "fleet.cattle.io/bundle-name": "apps-web",
}
NARROWED = [
    obj("GitRepo", "shop/apps"),
    obj("Bundle", "shop/apps-web", {"fleet.cattle.io/repo-name": "apps"}),
    obj("Cluster", "shop/edge", status={"namespace": "cluster-edge"}),
    obj("BundleDeployment", "cluster-edge/apps-web", DEPLOYMENT_LABELS),
]
WORKSPACE = [NARROWED[0], obj("Bundle", "shop/fleet-agent-edge"), *NARROWED[1:]]
ALL = [obj("GitRepo", "lab/tools"), *WORKSPACE]


def members(objects):
    found = {}
    for each in objects:
        metadata = each["metadata"]
        parts = each["kind"].lower() + "s", metadata.get("namespace"), metadata["name"]
        # Typed objects are written without their kind.
        bare = {key: value for key, value in each.items() if key not in ("apiVersion", "kind")}
        found["_".join(filter(None, parts))] = bare if each["apiVersion"] == "v1" else each
    return found


@pytest.fixture
def dump_of(tmp_path):
    return lambda objects, **more: open_evidence([tar(tmp_path / "a.tgz", members(objects) | more)])


def absence(dump, resource, namespace):
    """How the dump answers for an object that it does not hold."""
    with pytest.raises((NotFound, NotCaptured)) as caught:
        dump.get(Ref(resource, namespace, "other"))
    return {NotFound: "missing", NotCaptured: "unknown"}[caught.type]


@pytest.mark.parametrize(
    ("resource", "namespace", "in_all", "in_workspace", "in_narrowed"),
    [
        (CLUSTER, "shop", "missing", "missing", "missing"),
        (GROUP, "shop", "missing", "missing", "missing"),
        (REPO, "shop", "missing", "missing", "unknown"),
        (BUNDLE, "shop", "missing", "missing", "unknown"),
        (HELMOP, "shop", "missing", "missing", "unknown"),
        (DEPLOYMENT, "cluster-edge", "missing", "missing", "unknown"),
        (CLUSTER, "elsewhere", "missing", "unknown", "unknown"),
        ("events", "cluster-edge", "unknown", "unknown", "unknown"),
        ("secrets", "shop", "unknown", "unknown", "unknown"),
        ("pods", "cattle-fleet-system", "unknown", "unknown", "unknown"),
        ("namespaces", "", "unknown", "unknown", "unknown"),
        (CONTENT, "", "unknown", "unknown", "unknown"),
    ],
)
def test_the_scope_is_inferred(dump_of, resource, namespace, in_all, in_workspace, in_narrowed):
    found = [absence(dump_of(each), resource, namespace) for each in (ALL, WORKSPACE, NARROWED)]
    assert found == [in_all, in_workspace, in_narrowed]


def test_a_dump_of_one_workspace_says_so(dump_of):
    dump = dump_of(WORKSPACE)
    assert "only the workspace shop" in dump.warnings[0]
    assert type(dump.find(REPO)) is PartialList
    assert type(dump_of(ALL).find(REPO)) is list


def test_a_narrowed_dump_is_complete_for_its_own_gitrepo(dump_of):
    dump = dump_of(NARROWED)
    own = ",".join(map("=".join, DEPLOYMENT_LABELS.items()))
    assert type(dump.find(BUNDLE, "shop", OF_APPS)) is type(dump.find(DEPLOYMENT, "", own)) is list
    with pytest.raises(NotCaptured):
        dump.find(BUNDLE, "shop", "fleet.cattle.io/repo-name=other")


def test_secrets_are_complete_only_where_all_were_taken(dump_of):
    secret = obj("Secret", "shop/git", data={"password": "Y2FuYXJ5"})
    dump = dump_of([*ALL, secret])
    assert dump.get(Ref("secrets", "shop", "git")) == obj("Secret", "shop/git", keys=["password"])
    assert absence(dump, "secrets", "shop") == "missing"
    assert absence(dump, "secrets", "lab") == "unknown"
    assert absence(dump_of([*WORKSPACE, secret]), "secrets", "shop") == "unknown"


def test_data_that_was_left_out_is_not_empty_data(dump_of):
    dump = dump_of([*ALL, obj("Secret", "shop/git"), obj("Content", "s-1", content=None)])
    assert names(dump.find("secrets", "shop")) == ["git"]
    with pytest.raises(NotCaptured, match="keys of secret"):
        dump.get(Ref("secrets", "shop", "git"))
    assert dump.get(Ref(CONTENT, "", "s-1"))["content"] == "[redacted]"


def test_events_are_read_line_by_line_and_metrics_are_left(dump_of):
    events = [{"metadata": {"name": name, "namespace": "shop"}} for name in "ab"]
    dump = dump_of(ALL, events_shop="\n".join(map(json.dumps, events)), metrics_a_b="up{a=1} 1")
    assert dump.find("events", "shop") == [obj("Event", "shop/a"), obj("Event", "shop/b")]
    assert dump.find("events", "cattle-fleet-system") == []


def test_a_cut_spoils_the_kind_that_it_hits_and_those_after_it(tmp_path):
    objects = [*ALL, obj("BundleDeployment", "cluster-edge/last")]
    whole = tar(tmp_path / "a", members(objects), "w").read_bytes()
    dump = open_evidence([save(tmp_path / "a", whole[: 1024 * len(ALL) + 600])])
    assert "cut short" in dump.warnings[0]
    assert names(dump.find(DEPLOYMENT)) == ["apps-web"]
    assert absence(dump, BUNDLE, "shop") == "missing"
    assert absence(dump, DEPLOYMENT, "cluster-edge") == absence(dump, HELMOP, "shop") == "unknown"


def test_an_unreadable_member_spoils_its_kind(dump_of):
    dump = dump_of(ALL, bundles_shop_other="a: 'open")
    assert "bundles_shop_other:1" in dump.warnings[0]
    assert (absence(dump, BUNDLE, "shop"), absence(dump, REPO, "shop")) == ("unknown", "missing")


def test_an_unpacked_dump_reads_alike_and_files_picked_from_it_prove_nothing(tmp_path):
    paths = {name: save(tmp_path / name, each) for name, each in members(ALL).items()}
    assert absence(open_evidence([tmp_path]), REPO, "shop") == "missing"
    for name in ("gitrepos_shop_apps", "clusters_shop_edge"):
        assert absence(open_evidence([paths[name]]), CLUSTER, "shop") == "unknown"


@pytest.mark.parametrize(("labels", "answer"), [({}, "missing"), ({"team": "a"}, "unknown")])
def test_the_label_that_all_deployments_have_narrows_no_list(tmp_path, labels, answer):
    labels = {"fleet.cattle.io/managed": "true", **labels}
    printed = listing(*(obj("BundleDeployment", path, labels) for path in ("a/web", "b/web")))
    dump = open_evidence([save(tmp_path / "all.yaml", printed)])
    assert absence(dump, DEPLOYMENT, "c") == answer


@pytest.mark.parametrize("name", ["values.yaml", "key.json"])
def test_an_object_may_be_named_like_a_file(dump_of, name):
    secrets = [obj("Secret", f"shop/{each}", data={"a": "Yg=="}) for each in ("git", name)]
    assert dump_of([*ALL, *secrets]).get(Ref("secrets", "shop", name))["keys"] == ["a"]


def test_saved_output_may_be_named_like_a_member(tmp_path):
    save(tmp_path / "gitrepos_shop_all.yaml", listing(ALL[0], NARROWED[0]))
    save(tmp_path / "clusters_shop_edge.yaml", obj("Cluster", "shop/edge"))
    dump = open_evidence([tmp_path])
    assert names(dump.find(REPO)) == ["tools", "apps"]
    assert absence(dump, CLUSTER, "shop") == absence(dump, BUNDLE, "shop") == "unknown"
