"""A large Fleet installation: the healthy scenario, with its clusters and repositories multiplied.

Each cluster has its agent's bundle and nine others. There is one GitRepo for every five clusters.
"""

import base64
import gzip
import json
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from kube.objects import ref_of
from runbooks.core.names import CLUSTERS
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.simulation.changes import build_clusters
from runbooks.simulation.installation import cluster_namespace, sha256
from runbooks.simulation.model import MANAGEMENT
from tests.harness.api import timestamp

VERSION, WORKSPACE = "v0.16.1", "fleet-default"
APPS_ON_A_CLUSTER = 9
APP_KINDS = ("ConfigMap", "ServiceAccount", "Service", "Deployment")
AGENT_KINDS = (*APP_KINDS, "ClusterRole", "ClusterRoleBinding")
REJECTION = (
    "unable to build kubernetes objects from release manifest: resource mapping not found for name:"
    ' "web" namespace: "" from "": no matches for kind "ServiceMonitor" in version'
    ' "monitoring.coreos.com/v1"'
)


class Fleet:
    """No `silent` agent has checked in for hours. Helm refuses `rejected` bundles a cluster."""

    def __init__(self, clusters, *, silent=False, rejected=0):
        self._silent, self._rejected = silent, rejected
        scenario = load_scenario(find_scenarios()["healthy-0.16"])
        cluster = build_clusters(scenario, datetime.now(UTC))[MANAGEMENT]
        self._models = {ref: cluster.peek(ref) for ref in cluster.healthy}
        self.logs = cluster.logs
        self.objects = [obj for ref, obj in self._models.items() if not _is_multiplied(ref)]
        self._deployed = defaultdict(list)
        for number in range(clusters):
            first = number * APPS_ON_A_CLUSTER
            apps = [f"app-{(first + n) % (clusters // 5):03}" for n in range(APPS_ON_A_CLUSTER)]
            self._add_cluster(f"cluster-{number:04}", apps)
        for app, targets in self._deployed.items():
            self._add_app(app, targets)
        self.objects = [_with_managed_fields(obj) for obj in self.objects]

    def heartbeats(self):
        """The objects that a working Fleet keeps rewriting, as of now."""
        now = datetime.now(UTC)
        for obj in self.objects:
            if obj["kind"] == "GitRepo":
                obj["status"]["lastPollingTriggered"] = timestamp(now)
                yield obj
            elif ref_of(obj).resource == CLUSTERS:
                silent = self._silent and obj["metadata"]["namespace"] == WORKSPACE
                obj["status"]["agent"]["lastSeen"] = timestamp(now - timedelta(hours=3 * silent))
                yield obj

    def _copy(self, kind, name, renaming):
        """The scenario's object of that name, with words replaced."""
        models = (o for r, o in self._models.items() if (o["kind"], r.name) == (kind, name))
        text = json.dumps(next(models))
        for old, new in renaming.items():
            text = text.replace(old, new)
        self.objects.append(obj := json.loads(text))
        obj["metadata"].pop("uid", None)
        return obj

    def _add_cluster(self, name, apps):
        renaming = _renaming(name)
        self._copy("Namespace", cluster_namespace(WORKSPACE, "edge-1"), renaming)
        self._copy("Secret", "edge-1-kubeconfig", renaming)
        self._copy("ClusterRegistration", "request-edge-1", renaming)
        self._copy("Cluster", "c-m-edge1", renaming)
        cluster = self._copy("Cluster", "edge-1", renaming)
        cluster["metadata"]["labels"] |= dict.fromkeys(apps, "true")
        _count(cluster, "readyBundles", len(apps) + 1, self._rejected)
        cluster["status"] |= {"desiredReadyGitRepos": len(apps), "readyGitRepos": len(apps)}
        self._add_bundle("fleet-agent-edge-1", renaming, {name: False}, AGENT_KINDS)
        for app in apps:
            self._deployed[app].append((name, app in apps[: self._rejected]))

    def _add_app(self, app, clusters):
        renaming, failing = {"shop": app}, sum(bad for _, bad in clusters)
        targets = [{"clusterSelector": {"matchLabels": {app: "true"}}}]
        bundle = self._add_bundle("shop-web", renaming, dict(clusters), APP_KINDS)
        bundle["spec"] |= {"targets": targets, "targetRestrictions": targets}
        repo = self._copy("GitRepo", "shop", renaming)
        repo["spec"] |= {"targets": targets, "paths": ["web"], "clientSecretName": "shop-git"}
        _count(repo, "readyBundleDeployments", len(clusters), failing)
        paths = [f"{WORKSPACE}/{name}" for name, _ in clusters]
        counts = dict.fromkeys(("missing", "modified", "notReady", "orphaned", "unknown"), 0)
        counts |= dict.fromkeys(("desiredReady", "ready"), len(APP_KINDS))
        model = repo["status"]["resources"][0] | {"perClusterState": {"ready": paths}}
        repo["status"] |= {
            "desiredReadyClusters": len(clusters),
            "readyClusters": len(clusters) - failing,
            "perClusterResourceCounts": dict.fromkeys(paths, counts),
            "resources": [model | {"kind": kind, "type": kind.lower()} for kind in APP_KINDS],
        }

    def _add_bundle(self, model, renaming, clusters, kinds):
        """`clusters` says of each whether the bundle fails there."""
        bundle = self._copy("Bundle", model, renaming)
        name, old_sum = bundle["metadata"]["name"], bundle["status"]["resourcesSha256Sum"]
        files = [{"name": f"{kind.lower()}.yaml", "content": _file(kind, name)} for kind in kinds]
        manifest = json.dumps({"resources": files}, separators=(",", ":")) + "\n"
        digest = sha256(manifest)
        bundle["spec"]["resources"], bundle["status"]["resourcesSha256Sum"] = files, digest
        _count(bundle, "readyClusters", len(clusters), sum(clusters.values()))
        bundle["status"]["maxUnavailable"] = len(clusters)
        hashes = {old_sum: digest, old_sum[:61]: digest[:61]}
        content = self._copy("Content", f"s-{old_sum[:61]}", hashes)
        content["content"] = base64.b64encode(gzip.compress(manifest.encode())).decode()
        content["status"]["referenceCount"] = len(clusters)
        for cluster, fails in clusters.items():
            deployment = self._copy(
                "BundleDeployment", model, _renaming(cluster) | renaming | hashes
            )
            status = deployment["status"]
            status["resources"] = [status["resources"][0] | {"kind": kind} for kind in kinds]
            status["resourceCounts"] = {"desiredReady": len(kinds), "ready": len(kinds)}
            if fails:
                status["appliedDeploymentID"] = "s-earlier:1"
                _fail(deployment, "Deployed", REJECTION)
        return bundle


def _is_multiplied(ref):
    ours = ref.namespace == WORKSPACE and ref.resource.endswith(".fleet.cattle.io")
    return ours or "edge" in ref.path


def _renaming(cluster):
    home = {cluster_namespace(WORKSPACE, "edge-1"): cluster_namespace(WORKSPACE, cluster)}
    return home | {"edge-1": cluster, "edge1": cluster.replace("-", "")}


def _file(kind, name):
    """About 650 bytes, which makes an agent's Bundle as large as a real one."""
    notes = "".join(f"    example.com/note-{n}: {sha256(name + kind)[:30]}\n" for n in range(10))
    return f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n  annotations:\n{notes}"


def _count(obj, display, total, failing):
    status = obj["status"]
    status["display"] = {display: f"{total - failing}/{total}"}
    status["summary"] = {"desiredReady": total, "ready": total - failing}
    if failing:
        status["summary"]["errApplied"], status["display"]["state"] = failing, "ErrApplied"
        _fail(obj, "Ready", f"ErrApplied({failing}) [{REJECTION}]")


def _fail(obj, condition, message):
    for each in obj["status"]["conditions"]:
        if each["type"] == condition:
            each.update(status="False", message=message)


def _with_managed_fields(obj):
    """One entry for the controller that wrote the object, and one for its status."""
    kept = {key: obj["metadata"].get(key) for key in ("labels", "annotations", "finalizers")}
    own = {key: obj[key] for key in obj.keys() - {"apiVersion", "kind", "status"}}
    parts = [
        ({}, own | {"metadata": kept}),
        ({"subresource": "status"}, {"status": obj.get("status")}),
    ]
    entry = {"manager": "fleetcontroller", "operation": "Update", "apiVersion": obj["apiVersion"]}
    entry |= {"time": "2026-01-01T00:00:00Z", "fieldsType": "FieldsV1"}
    managed = [entry | extra | {"fieldsV1": _field_set(part)} for extra, part in parts]
    return obj | {"metadata": obj["metadata"] | {"managedFields": managed}}


def _field_set(value):
    if not isinstance(value, dict):
        return {}
    return {".": {}} | {f"f:{key}": _field_set(each) for key, each in value.items() if each}
