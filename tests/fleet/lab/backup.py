"""Moves Fleet to a new management cluster with only what Rancher's backup operator keeps."""

from tests.fleet.lab.installation import CLUSTER, WORKSPACE, core_object

KINDS = ("clusters", "clustergroups", "gitrepos", "contents", "bundles", "clusterregistrations")
SERVER_OWNED = ("uid", "resourceVersion", "creationTimestamp", "managedFields", "generation")


def back_up(fleet):
    """No BundleDeployments, no cluster namespaces, no tokens and none of the user's Secrets."""
    objects = [fleet.management.api.get("secrets", WORKSPACE, f"{CLUSTER}-kubeconfig")]
    objects += [obj for kind in KINDS for obj in fleet.list(kind)]
    return [core_object("Namespace", WORKSPACE), *objects]


def restore(fleet, objects):
    """Create the objects with their statuses, and point owner references at the new owners."""
    api, uids = fleet.management.api, {}
    for obj in objects:
        metadata = {key: value for key, value in obj["metadata"].items() if key not in SERVER_OWNED}
        metadata["ownerReferences"] = [
            owner | {"uid": uids[owner["uid"]]}
            for owner in metadata.get("ownerReferences", [])
            if owner["uid"] in uids
        ]
        created = api.create(obj | {"metadata": metadata})
        uids[obj["metadata"].get("uid")] = created["metadata"]["uid"]
        if obj.get("status"):
            api.replace(created | {"status": obj["status"]}, "status")
