from datetime import UTC, datetime

import pytest

from kube.objects import Ref
from kube.sandbox import Sandbox
from runbooks.core.clock import SimulatedClock
from runbooks.core.errors import Unknown
from runbooks.fleet.dump import open_evidence
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from tests.kube.dumps.builders import save
from tests.runbooks.fleet.objects import call, cluster, controller, deployment, fleet


def labelled(**labels):
    return {"matchLabels": labels}


def expression(key, operator, *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


WORLD = [
    cluster("ws/a", env="prod", zone="east"),
    cluster(
        "ws/b", env="prod", zone="west", **{"management.cattle.io/cluster-display-name": "Bee"}
    ),
    cluster("ws/c", env="test"),
    cluster("other/d", env="lab"),
    fleet("ClusterGroup", "ws/prod", {"tier": "gold"}, spec={"selector": labelled(env="prod")}),
    fleet("ClusterGroup", "ws/east", spec={"selector": labelled(zone="east")}),
    fleet("ClusterGroup", "ws/unset", spec={}),
]
ALL, PROD = {"clusterSelector": {}}, {"clusterSelector": labelled(env="prod")}
NOT_A = {"clusterName": "a", "doNotDeploy": True}


def bundle(*targets, name="web", labels=None, **spec):
    return fleet("Bundle", f"ws/{name}", labels, spec={"targets": list(targets), **spec})


def from_git(customizations, targets, **spec):
    return bundle(*customizations, *targets, targetRestrictions=targets, **spec)


def targeted(owner, version="0.13.4", more=()):
    objects = [*WORLD, *more, *([controller(version)] if version else [])]
    return "".join(c["metadata"]["name"] for c in call("targeted_clusters", objects, owner=owner))


@pytest.mark.parametrize("version", ["0.3.5", "0.14.2", "0.16.1", None])
@pytest.mark.parametrize(
    ("owner", "clusters"),
    [
        (bundle(ALL), "abc"),
        (bundle({}), ""),
        (bundle(), ""),
        (bundle({"clusterName": "c"}, PROD), "abc"),
        (bundle({"clusterName": "c", **PROD}), ""),
        (bundle({"clusterSelector": expression("zone", "NotIn", "east")}), "bc"),
        (bundle({"clusterSelector": expression("zone", "In", "east", "west")}), "ab"),
        (bundle({"clusterSelector": expression("zone", "Exists")}), "ab"),
        (bundle({"clusterSelector": expression("zone", "DoesNotExist")}), "c"),
        (bundle(ALL, {"clusterSelector": expression("zone", "In")}), ""),
        (bundle({"clusterGroup": "prod"}), "ab"),
        (bundle({"clusterGroup": "unset"}), ""),
        (bundle({"clusterGroupSelector": labelled(tier="gold")}), "ab"),
        (bundle({"clusterGroupSelector": {}}), "abc"),
        (bundle({"clusterGroupSelector": expression("tier", "DoesNotExist")}), "ac"),
        (bundle({"clusterGroup": "east", "clusterGroupSelector": labelled(tier="gold")}), ""),
        (bundle({"clusterGroup": "east"}, targetRestrictions=[{"clusterGroup": "prod"}]), ""),
        (from_git([ALL], [PROD]), "ab"),
        (from_git([NOT_A], [PROD]), "b"),
        (from_git([PROD, NOT_A], [PROD]), "ab"),
        (bundle(NOT_A, ALL), "bc"),
    ],
)
def test_what_all_versions_agree_on(owner, clusters, version):
    assert targeted(owner, version) == clusters


@pytest.mark.parametrize(
    ("owner", "by_version"),
    [
        (
            bundle({"clusterName": "Bee"}),
            {"0.13.6": "", "0.13.7": "b", "0.14.1": "", "0.14.2": "b"},
        ),
        (
            from_git([PROD, NOT_A], [PROD], targetCustomizationMode="AllMatches"),
            {"0.15.6": "ab", "0.16.0": "b"},
        ),
        (bundle(PROD, NOT_A, targetRestrictions=[ALL]), {"0.15.6": "ab", "0.16.0": ""}),
    ],
)
def test_what_depends_on_the_version_is_unknown_without_it(owner, by_version):
    assert {version: targeted(owner, version) for version in by_version} == by_version
    with pytest.raises(Unknown, match="version"):
        targeted(owner, None)


@pytest.mark.parametrize("kind", ["GitRepo", "HelmOp"])
def test_no_targets_means_the_default_group(kind):
    default = fleet("ClusterGroup", "ws/default", spec={"selector": labelled(env="test")})
    assert targeted(fleet(kind, "ws/apps", spec={}), more=[default]) == "c"
    [cause] = call("why_no_targets", WORLD, owner=fleet(kind, "ws/apps"))
    assert "ClusterGroup default, which is not in ws" in cause["message"]


def mapped(**selectors):
    metadata = {"name": "other", "labels": {"shared": "yes"}}
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
    return [namespace, fleet("BundleNamespaceMapping", "ws/share", **selectors)]


def test_a_mapping_needs_both_selectors_to_match():
    ours = labelled(**{"fleet.cattle.io/repo-name": "apps"})
    more = mapped(bundleSelector=ours, namespaceSelector=labelled(shared="yes"))
    assert targeted(bundle(ALL, labels=ours["matchLabels"]), more=more) == "dabc"
    assert targeted(fleet("GitRepo", "ws/apps", spec={"targets": [ALL]}), more=more) == "dabc"
    assert targeted(bundle(ALL), more=more) == "abc"
    assert targeted(bundle(ALL), more=mapped(bundleSelector={})) == "abc"


@pytest.mark.parametrize(
    ("owner", "reasons", "nearest"),
    [
        (bundle(), ["no-targets"], []),
        (bundle({}), ["empty-target"], []),
        (bundle({"clusterSelector": expression("a", "Is")}), ["invalid-selector"], []),
        (bundle({"clusterName": "aa"}), ["no-such-cluster"], ["a"]),
        (bundle({"clusterName": "Bee"}), ["display-name"], ["b"]),
        (bundle({"clusterName": "d"}), ["no-such-cluster", "other-workspace"], ["d"]),
        (
            bundle({"clusterSelector": labelled(env="prd", zone="west")}),
            ["labels"],
            ["b has env=prod", "a has env=prod, zone=east", "c has env=test, no zone"],
        ),
        (bundle({"clusterGroup": "prd"}), ["no-such-group"], ["prod"]),
        (bundle({"clusterGroup": "unset"}), ["empty-group"], ["unset"]),
        (bundle({"clusterGroupSelector": labelled(tier="tin")}), ["group-labels"], []),
        (bundle({"clusterName": "c", **PROD}), ["combination"], []),
        (bundle({"clusterName": "c"}, targetRestrictions=[PROD]), ["restricted"], ["a", "b"]),
        (from_git([NOT_A], [{"clusterGroup": "east"}]), ["do-not-deploy"], ["a"]),
        (from_git([ALL], [{"clusterName": "z"}]), ["no-such-cluster"], []),
        (
            fleet("Bundle", "x/y", spec={"targets": [PROD]}),
            ["no-clusters", "other-workspace"],
            ["a", "b"],
        ),
    ],
)
def test_why_nothing_matches(owner, reasons, nearest):
    causes = call("why_no_targets", [*WORLD, controller("0.13.4")], owner=owner)
    assert [cause["reason"] for cause in causes] == reasons
    assert causes[-1]["nearest"] == nearest


def test_the_message_spells_the_selector():
    selector = labelled(env="prd") | expression("zone", "NotIn", "b", "a")
    [cause] = call(
        "why_no_targets", WORLD, owner=bundle({"name": "eu", "clusterSelector": selector})
    )
    assert cause["message"].startswith("Target eu selects env=prd,zone notin (a,b), which no")


def test_what_cannot_be_read_is_unknown_only_where_it_matters(tmp_path):
    box = Sandbox("test", WORLD)
    box.forbid("clustergroups.fleet.cattle.io")
    assert len(call("targeted_clusters", box, owner=bundle(PROD))) == 2
    one_cluster = open_evidence([save(tmp_path / "a.yaml", WORLD[0])])
    for source, owner in [
        (box, bundle({"clusterGroup": "prod"})),
        (box, bundle("all")),
        (one_cluster, bundle({"clusterName": "c"})),
    ]:
        with pytest.raises(Unknown):
            call("why_no_targets", source, owner=owner)


def test_what_a_reconnected_agent_would_miss():
    leaving = bundle(ALL, name="leaving")
    leaving["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z"
    web = bundle(PROD, labels={"fleet.cattle.io/repo-name": "apps"})
    objects = [
        *WORLD,
        *mapped(bundleSelector=labelled(share="yes"), namespaceSelector={}),
        web,
        leaving,
        bundle(ALL, name="shared", labels={"share": "yes"}),
        bundle({"clusterSelector": expression("a", "Is")}, name="broken"),
        fleet("GitRepo", "ws/apps", spec={"targets": [ALL]}),
        fleet("GitRepo", "ws/unsynced", spec={"targets": [{"clusterName": "b"}]}),
        *(deployment(name) for name in ("web", "shared", "broken")),
        deployment("web", on="b", workspace="other"),
    ]
    a, b, _, d = (call("missing_deployments", objects, cluster=each) for each in WORLD[:4])
    assert a == {"bundles": [], "gitrepos": [], "invalid": []}
    assert b == {
        "bundles": ["ws/shared", "ws/web"],
        "gitrepos": ["ws/unsynced"],
        "invalid": ["ws/broken"],
    }
    assert d["bundles"] == ["ws/shared"]
    [starved] = call("clusters_without_deployment", objects, bundle=web)
    assert starved["metadata"]["name"] == "b"


@pytest.mark.parametrize("name", ["healthy-0.3", "healthy", "healthy-0.16"])
def test_a_healthy_installation_lacks_nothing(name):
    clock = SimulatedClock(datetime(2026, 3, 1, tzinfo=UTC))
    box = Simulation(load_scenario(find_scenarios()[name]), clock).management
    for each in box.find("bundles.fleet.cattle.io"):
        clusters = call("targeted_clusters", box, owner=each)
        assert len(clusters) == each["status"]["summary"]["desiredReady"]
        assert call("why_no_targets", box, owner=each) == []
        assert call("clusters_without_deployment", box, bundle=each) == []
    for each in box.find("bundledeployments.fleet.cattle.io"):
        assert call("content_proof", box, deployment=each)["verdict"] == "intact"
    edge = box.get(Ref("clusters.fleet.cattle.io", "fleet-default", "edge-1"))
    assert not any(call("missing_deployments", box, cluster=edge).values())
