"""The archives of `fleet dump`, which do not record how much was asked for.

The scope is worked out from what is inside, and in doubt the narrower one is taken.
"""

import os
import re
from collections.abc import Sequence
from typing import IO

from kube.dumps import Dump, open_dumps
from kube.dumps.capture import Capture, Coverage
from kube.dumps.loading import DumpSource
from kube.objects import Object, resource_for
from kube.store import labels_of
from kube.text.redaction import MARK
from runbooks.core.names import HELMOP_LABEL, MANAGED_CHARTS, REPO_LABEL
from runbooks.core.paths import dig
from runbooks.fleet.lineage import workspace_of

_DEPLOYED = ("GitRepo", "HelmOp", "Bundle")
_NEVER_NARROWED = ("Cluster", "ClusterGroup", "BundleNamespaceMapping", "GitRepoRestriction")
_TYPES = {
    f"{kind.lower()}s": {"apiVersion": "fleet.cattle.io/v1alpha1", "kind": kind}
    for kind in (*_DEPLOYED, *_NEVER_NARROWED, "BundleDeployment", "Content")
} | {f"{kind.lower()}s": {"apiVersion": "v1", "kind": kind} for kind in ("Secret", "Event")}
_RESOURCES = {
    each["kind"]: resource_for(each["apiVersion"], each["kind"]) for each in _TYPES.values()
}
# What runbooks read in a namespace.
_IN_NAMESPACES = (
    *(each for kind, each in _RESOURCES.items() if kind not in ("Content", "Secret")),
    *("clusterregistrations.fleet.cattle.io", "clusterregistrationtokens.fleet.cattle.io"),
    *("pods", "jobs.batch", "deployments.apps", "statefulsets.apps", MANAGED_CHARTS),
)
_MEMBER = re.compile(r"(?:^|/)(?:(contents|events)|([a-z]+)_[a-z0-9-]+)_[^_/]+\Z")
# Secrets and Events are taken from these, and from the namespaces that have Clusters.
_SYSTEM_NAMESPACES = ("default", "kube-system", "cattle-fleet-system", "cattle-fleet-local-system")
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9.-]{0,61}[a-z0-9])?")

_Scopes = dict[str, list[Coverage]]


def open_evidence(
    paths: Sequence[str | os.PathLike[str]], *, stdin: IO[bytes] | None = None
) -> Dump:
    """What `--from` names, as one Reader. Raises `kube.errors.ConfigError`."""
    return open_dumps(paths, layout=_FleetDump(), stdin=stdin)


class _FleetDump:
    def identify(self, name: str) -> Object | None:
        found = _MEMBER.search(name)
        return _TYPES.get(found[1] or found[2]) if found else None

    def conclude(self, source: DumpSource) -> None:
        capture = source.capture
        _widen_deployment_lists(capture)
        if source.is_whole:
            source.support_bundle.cover_empty_lists(_IN_NAMESPACES)
        if not source.identified:
            return
        _mark_metadata_only(capture)
        # One file, or files without a Cluster, were more likely picked from a dump.
        if source.identified == [source.name] or not _held(capture, "Cluster"):
            return
        workspaces = {
            workspace_of(obj)
            for kind in _DEPLOYED + _NEVER_NARROWED
            for obj in _held(capture, kind)
        }
        if len(workspaces) > 1:
            scopes = _of_all_workspaces(capture)
        else:
            scopes = _of_one_workspace(source, workspaces.pop())
        for kind in self._complete_kinds(source) & scopes.keys():
            if scopes[kind]:
                capture.scopes[_RESOURCES[kind]].update(scopes[kind])

    def _complete_kinds(self, source: DumpSource) -> set[str]:
        seen = self._kinds(source.identified)
        # Kinds are written one after another, so a cut spoils the last and those not begun.
        complete = set(_RESOURCES) if source.is_whole else set(seen) - {seen[-1]}
        return complete - set(self._kinds(source.unreadable))

    def _kinds(self, names: list[str]) -> list[str]:
        return [found["kind"] for found in map(self.identify, names) if found]


def _of_all_workspaces(capture: Capture) -> _Scopes:
    scopes = {kind: [Coverage()] for kind in (*_DEPLOYED, *_NEVER_NARROWED, "BundleDeployment")}
    with_clusters = {workspace_of(cluster) for cluster in _held(capture, "Cluster")}
    scopes["Event"] = [Coverage(each) for each in (*_SYSTEM_NAMESPACES, *with_clusters)]
    # These two are only there on request.
    if _held(capture, "Secret"):
        scopes["Secret"] = scopes["Event"]
    if _held(capture, "Content"):
        scopes["Content"] = [Coverage()]
    return scopes


def _of_one_workspace(source: DumpSource, workspace: str) -> _Scopes:
    """Here the workspace's Secrets and the Contents are only those that its bundles use."""
    capture = source.capture
    if not _NAME.fullmatch(workspace):
        return {}
    scopes = {kind: [Coverage(workspace)] for kind in _NEVER_NARROWED}
    scopes["Event"] = [Coverage(each) for each in (*_SYSTEM_NAMESPACES, workspace)]
    if _held(capture, "Secret"):
        scopes["Secret"] = [Coverage(each) for each in _SYSTEM_NAMESPACES if each != workspace]
    in_workspace = f"fleet.cattle.io/bundle-namespace={workspace}"
    if len(_origins(capture)) > 1:
        scopes |= {kind: [Coverage(workspace)] for kind in _DEPLOYED}
        scopes["BundleDeployment"] = [Coverage("", in_workspace), *_cluster_namespaces(capture)]
        part = f"only the workspace {workspace}"
    else:
        repos, bundles = _names(capture, "GitRepo"), _names(capture, "Bundle")
        scopes["Bundle"] = [Coverage(workspace, f"{REPO_LABEL}={name}") for name in repos]
        of_bundles = f"{in_workspace},fleet.cattle.io/bundle-name in ({','.join(bundles)})"
        scopes["BundleDeployment"] = [Coverage("", of_bundles)] if bundles else []
        capture.filtered |= {(_RESOURCES[kind], workspace) for kind in _DEPLOYED}
        part = f"only the workspace {workspace}, and perhaps not all of its bundles"
    advice = "`fleet dump -A` includes all workspaces. Before Fleet 0.15, leave out `-A`."
    source.warnings.append(f"{source.name} contains {part}. {advice}")
    return scopes


def _origins(capture: Capture) -> set[tuple[str, str]]:
    """A dump narrowed by `--gitrepo`, `--helmop` or `--bundle` has just one."""
    origins = {
        (kind, obj["metadata"]["name"])
        for kind in ("GitRepo", "HelmOp")
        for obj in _held(capture, kind)
    }
    for bundle in _held(capture, "Bundle"):
        labels = labels_of(bundle)
        if REPO_LABEL in labels:
            origins.add(("GitRepo", str(labels[REPO_LABEL])))
        elif HELMOP_LABEL in labels:
            origins.add(("HelmOp", str(labels[HELMOP_LABEL])))
        else:
            origins.add(("Bundle", bundle["metadata"]["name"]))
    return origins


def _cluster_namespaces(capture: Capture) -> list[Coverage]:
    names = (dig(cluster, "status", "namespace") for cluster in _held(capture, "Cluster"))
    return [Coverage(name) for name in names if name and isinstance(name, str)]


def _widen_deployment_lists(capture: Capture) -> None:
    """Fleet gives every BundleDeployment this label, so it is no sign of `kubectl get -l`."""
    scopes = capture.scopes.get(_RESOURCES["BundleDeployment"], set())
    for scope in list(scopes):
        terms = (term for term in scope.labels.split(",") if term != "fleet.cattle.io/managed=true")
        scopes.add(Coverage(scope.namespace, ",".join(terms)))


def _mark_metadata_only(capture: Capture) -> None:
    """The `--with-...-metadata` options leave data out, which must not read as empty."""
    secrets = _held(capture, "Secret")
    if not any(secret.get("keys") for secret in secrets):
        for secret in secrets:
            secret.pop("keys", None)
    for content in _held(capture, "Content"):
        if content.get("content") is None:
            content["content"] = MARK


def _held(capture: Capture, kind: str) -> list[Object]:
    return capture.store.select(_RESOURCES[kind])


def _names(capture: Capture, kind: str) -> list[str]:
    """Those that a label can hold."""
    return list(filter(_NAME.fullmatch, (obj["metadata"]["name"] for obj in _held(capture, kind))))
