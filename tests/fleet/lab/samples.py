"""Saves what Fleet really wrote, to write runbooks from and to look into a failed test."""

import os
import shutil
from pathlib import Path

import yaml

BUILT_IN = ("namespaces", "pods", "configmaps", "secrets", "events", "jobs.batch")
WORKLOADS = ("deployments.apps", "statefulsets.apps")


def resources(fleet, cluster):
    """What runbooks read on this cluster."""
    own = cluster.api.resources("fleet.cattle.io") if cluster is fleet.management else []
    return [*(each.name for each in own), *BUILT_IN, *WORKLOADS]


def save(fleet, case):
    """Write objects and logs to `$FLEET_SAMPLES/<version>/<case>/`, if that variable is set."""
    if not os.environ.get("FLEET_SAMPLES"):
        return
    folder = Path(os.environ["FLEET_SAMPLES"]) / fleet.version / case
    shutil.rmtree(folder, ignore_errors=True)
    for side in ("management", "downstream"):
        cluster = getattr(fleet, side)
        _save_cluster(cluster, resources(fleet, cluster), folder / side)


def _save_cluster(cluster, resources, folder):
    (folder / "logs").mkdir(parents=True)
    for resource in resources:
        if items := [_trimmed(each) for each in cluster.api.list(resource)]:
            listing = {"apiVersion": "v1", "kind": "List", "items": items}
            text = yaml.dump(listing, Dumper=yaml.CSafeDumper, width=1000)
            (folder / f"{resource.partition('.')[0]}.yaml").write_text(text)
    for pod in cluster.pods:
        for log in pod.directory.glob("*.log"):
            shutil.copy(log, folder / "logs" / f"{pod.namespace}_{pod.name}_{log.name}")


def _trimmed(obj):
    obj["metadata"].pop("managedFields", None)
    if obj["kind"] == "Secret":
        obj["data"] = dict.fromkeys(obj.get("data", {}), "")
        obj["metadata"].get("annotations", {}).pop("objectset.rio.cattle.io/applied", None)
    return obj
