import pytest

from tests.runbooks.fleet.objects import call, cluster, controller, fleet


def namespace(name, phase="Active"):
    metadata = {"name": f"home-{name}"}
    return {
        "apiVersion": "v1",
        "kind": "Namespace",
        "metadata": metadata,
        "status": {"phase": phase},
    }


def bundle(name, clusters):
    return fleet("Bundle", f"ws/{name}", spec={"targets": [{"clusterName": c} for c in clusters]})


def test_a_cluster_waits_behind_the_first_one_that_fails_in_each_of_its_bundles():
    clusters = {name: cluster(f"ws/{name}") for name in "abcdef"}
    objects = [
        controller("0.13.0"),
        *clusters.values(),
        *map(namespace, "acef"),
        namespace("d", "Terminating"),
        bundle("wide", "edcba"),
        bundle("narrow", "fd"),
        bundle("untouched", "af"),
    ]

    def blocked(name):
        found = call("blocked_by_namespace", objects, cluster=clusters[name])
        return {key: sorted(o["metadata"]["name"] for o in each) for key, each in found.items()}

    assert blocked("b") == {"bundles": ["wide"], "clusters": ["c", "e"]}
    assert blocked("d") == {"bundles": ["narrow", "wide"], "clusters": ["f"]}
    assert blocked("a") == {"bundles": [], "clusters": []}


@pytest.mark.parametrize(
    ("spec", "waiting"),
    [
        ({}, []),
        ({"helm": {"chart": "web", "values": {}}}, []),
        ({"valuesHash": "4f1c"}, ["b"]),
        ({"helm": {"values": {"replicas": 2}}}, ["b"]),
        ({"helm": {"templateValues": {"name": "${ .ClusterName }"}}}, ["b"]),
        ({"targets": [{"clusterSelector": {}, "helm": {"values": {"replicas": 2}}}]}, ["b"]),
    ],
)
def test_bundles_without_helm_values_can_be_left_out(spec, waiting):
    lost, web = cluster("ws/a"), bundle("web", "ab")
    web["spec"] |= spec
    objects = [controller("0.16.1"), lost, cluster("ws/b"), namespace("b"), web]
    found = call("blocked_by_namespace", objects, cluster=lost, only_with_values=True)
    assert [each["metadata"]["name"] for each in found["clusters"]] == waiting
