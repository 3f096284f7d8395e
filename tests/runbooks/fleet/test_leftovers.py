"""What may be called a leftover."""

from tests.runbooks.fleet.objects import call, cluster, deployment, fleet

EDGE = cluster("ws/a") | {"spec": {"clientID": "own"}}


def registration(name, day, granted=True, client="own", workspace="ws"):
    fields = {"spec": {"clientID": client}, "status": {"granted": granted}}
    obj = fleet("ClusterRegistration", f"{workspace}/{name}", **fields)
    obj["metadata"]["creationTimestamp"] = f"2030-01-0{day}T00:00:00Z"
    return obj


def names(objects):
    return [each["metadata"]["name"] for each in objects]


def outdated(*registrations):
    return names(call("registrations_of", list(registrations), cluster=EDGE)["outdated"])


def test_only_what_is_older_than_the_newest_grant_is_outdated():
    assert outdated(
        registration("old", 1),
        registration("same-second", 2),
        registration("current", 2),
        registration("in-progress", 3, granted=False),
        registration("of-another-cluster", 1, client="other"),
        registration("of-another-workspace", 1, workspace="elsewhere"),
    ) == ["old"]


def test_without_a_grant_nothing_is_outdated():
    assert outdated(registration("a", 1, granted=False), registration("b", 2, granted=False)) == []


def test_a_deployment_is_only_an_orphan_if_its_own_bundle_is_gone():
    going = deployment("going")
    going["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
    objects = [
        fleet("Bundle", "ws/kept"),
        fleet("Bundle", "elsewhere/mapped"),
        deployment("kept"),
        deployment("mapped", workspace="elsewhere"),
        deployment("orphan"),
        deployment("of-another-cluster", on="b"),
        going,
    ]
    assert names(call("deployments_without_bundle", objects, cluster=EDGE)) == ["orphan"]
