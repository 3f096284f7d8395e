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
