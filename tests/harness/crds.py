"""CRDs for the kinds that runbooks read, and their installation.

They are minimal stand-ins. When $FLEET_CRDS names a folder of Fleet's published CRDs
(`v0.13.0.yaml` and so on), the nearest of those take the place of Fleet's kinds.
"""

import hashlib
import json
import os
import re
from functools import cache
from pathlib import Path

import yaml

from tests.harness.api import ApiError
from tests.harness.processes import wait_for

CRDS = "customresourcedefinitions.apiextensions.k8s.io"
DEFAULT_VERSION = "v0.13.0"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}

# Kind: the release that brought it.
FLEET_KINDS = {
    "Bundle": (0,),
    "BundleDeployment": (0,),
    "BundleNamespaceMapping": (0,),
    "Cluster": (0,),
    "ClusterGroup": (0,),
    "ClusterRegistration": (0,),
    "ClusterRegistrationToken": (0,),
    "Content": (0,),
    "GitRepo": (0,),
    "GitRepoRestriction": (0,),
    "ImageScan": (0,),
    "HelmOp": (0, 13),
    "Schedule": (0, 14),
    "Policy": (0, 16),
}


def definition(api_version, kind, *, namespaced=True, status=True, schema=ANYTHING):
    group, version = api_version.split("/")
    plural = re.sub("y$", "ie", kind.lower()) + "s"
    served = {"name": version, "served": True, "storage": True}
    served["schema"] = {"openAPIV3Schema": schema}
    if status:
        served["subresources"] = {"status": {}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": "Namespaced" if namespaced else "Cluster",
            "versions": [served],
        },
    }


def rancher_crds():
    return [
        definition("management.cattle.io/v3", "Setting", namespaced=False, status=False),
        definition("management.cattle.io/v3", "Cluster", namespaced=False, status=False),
        definition("resources.cattle.io/v1", "Restore", namespaced=False),
        definition("cert-manager.io/v1", "Certificate"),
    ]


def fleet_crds(version=DEFAULT_VERSION):
    release = numbers(version)
    if folder := os.environ.get("FLEET_CRDS"):
        files = sorted(Path(folder).glob("v*.yaml"), key=lambda path: numbers(path.stem))
        if not files:
            raise FileNotFoundError(f"$FLEET_CRDS is {folder}, which has no v*.yaml")
        older = [path for path in files if numbers(path.stem)[:2] <= release[:2]]
        return published(older[-1] if older else files[0])
    return [
        definition(
            "fleet.cattle.io/v1alpha1",
            kind,
            namespaced=kind != "Content",
            schema=gitrepo_schema(release) if kind == "GitRepo" else ANYTHING,
        )
        for kind, since in FLEET_KINDS.items()
        if release >= since
    ]


def numbers(version):
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


@cache
def published(path):
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return [document for document in yaml.load_all(path.read_text(), loader) if document]


def gitrepo_schema(release):
    """`perClusterState` was an optional list, and is a required map from 0.12."""
    if release < (0, 12):
        state = {"type": "array", "nullable": True, "items": ANYTHING}
        entry = {**ANYTHING, "properties": {"perClusterState": state}}
    else:
        names = {"type": "array", "items": {"type": "string"}}
        states = "ready waitApplied pending modified orphaned missing unknown notReady"
        state = {"type": "object", "nullable": True}
        state["properties"] = dict.fromkeys(states.split(" "), names)
        entry = {**ANYTHING, "properties": {"perClusterState": state}}
        entry["required"] = ["perClusterState"]
    status = {**ANYTHING, "properties": {"resources": {"type": "array", "items": entry}}}
    return {"type": "object", "properties": {"spec": ANYTHING, "status": status}}


def marker(crd):
    return "v" + hashlib.sha256(json.dumps(crd["spec"], default=str).encode()).hexdigest()[:12]


def served_categories(api, crd):
    """The categories that discovery shows for this CRD, or None while it is not served."""
    spec = crd["spec"]
    try:
        listing = api.request("GET", f"/apis/{spec['group']}/{spec['versions'][0]['name']}")
    except ApiError as error:
        if error.status not in (404, 503):
            raise
        return None
    found = [each for each in listing["resources"] if each["name"] == spec["names"]["plural"]]
    return found[0].get("categories", []) if found else None


def install(api, crds):
    """Create or upgrade the CRDs, and return once their new schemas are in force."""
    for crd in crds:
        # Nothing else tells when a changed schema is served, so discovery is given a marker.
        names = crd["spec"]["names"]
        names = {**names, "categories": [*names.get("categories", []), marker(crd)]}
        spec = {**crd["spec"], "names": names}
        if api.get(CRDS, "", crd["metadata"]["name"]):
            api.patch(CRDS, "", crd["metadata"]["name"], {"spec": spec})
        else:
            api.create({**crd, "spec": spec})
    for crd in crds:
        name = crd["metadata"]["name"]
        wait_for(lambda crd=crd: marker(crd) in (served_categories(api, crd) or []), name)
        # The server delays each create by two seconds while a CRD looks new.
        conditions = api.get(CRDS, "", name)["status"]["conditions"]
        aged = [{**each, "lastTransitionTime": "2020-01-01T00:00:00Z"} for each in conditions]
        api.patch(CRDS, "", name, {"status": {"conditions": aged}}, "status")
    api.forget_discovery()
    # The first request starts a resource's cache; by the second round most have filled.
    for crd in crds:
        api.request("GET", api.resource(crd["metadata"]["name"]).url(), limit=1)
    for crd in crds:
        api.request("GET", api.resource(crd["metadata"]["name"]).url(), resourceVersion=0)


def uninstall(api, crds):
    for crd in crds:
        api.delete(CRDS, "", crd["metadata"]["name"])
    for crd in crds:
        name = crd["metadata"]["name"]
        wait_for(lambda name=name: not api.get(CRDS, "", name), f"{name} to go")
        wait_for(lambda crd=crd: served_categories(api, crd) is None, f"{name} to be unlisted")
    api.forget_discovery()
