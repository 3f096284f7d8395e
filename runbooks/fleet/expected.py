"""The BundleDeployments that should exist and do not."""

from collections import defaultdict
from typing import NamedTuple, TypedDict

from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig
from runbooks.fleet.lineage import workspace_of
from runbooks.fleet.targeting import sources_of, targeted
from runbooks.fleet.targets import InvalidTargets

_MAKERS = {names.GITREPOS: names.REPO_LABEL, names.HELMOPS: names.HELMOP_LABEL}


class Gaps(TypedDict):
    bundles: list[str]
    gitrepos: list[str]
    invalid: list[str]


class _Plan(NamedTuple):
    """By Cluster, the Bundles that target it, and the GitRepos and HelmOps without a Bundle."""

    wanted: dict[Ref, list[Ref]]
    invalid: list[Ref]


def missing_deployments(reader: CachedReader, *, cluster: Object) -> Gaps:
    """What an agent that connects to this Cluster would not find, and so would uninstall.

    Three lists of `namespace/name`: the `bundles` that target it and have no BundleDeployment
    there, the `gitrepos` and HelmOps that target it and have no Bundle, and the `invalid`
    Bundles without a BundleDeployment there, whose targets Fleet cannot evaluate.
    """
    ref, present = ref_of(cluster), _deployed_on(cluster, reader)
    plan = reader.once(("plan", ref.namespace), lambda: _plan(ref.namespace, reader))
    absent = [each for each in plan.wanted.get(ref, ()) if each not in present]
    return Gaps(
        bundles=[each.path for each in absent if each.resource == names.BUNDLES],
        gitrepos=[each.path for each in absent if each.resource != names.BUNDLES],
        invalid=[each.path for each in plan.invalid if each not in present],
    )


def clusters_without_deployment(reader: CachedReader, *, bundle: Object) -> list[Object]:
    """The Clusters that a Bundle targets and that have no BundleDeployment of it."""
    try:
        clusters = _staying(targeted(bundle, reader))
    except InvalidTargets:
        return []
    ref = ref_of(bundle)
    own = f"{names.BUNDLE_LABEL}={ref.name},{names.BUNDLE_NAMESPACE_LABEL}={ref.namespace}"
    deployments = _staying(reader.find_all(names.BUNDLE_DEPLOYMENTS, "", own))
    served = {ref_of(each).namespace for each in deployments}
    return [each for each in clusters if str(dig(each, "status", "namespace")) not in served]


def _plan(workspace: str, reader: CachedReader) -> _Plan:
    plan = _Plan(defaultdict(list), [])
    for source in sources_of(workspace, reader):
        bundles = _staying(reader.find_all(names.BUNDLES, source))
        owners = list(bundles)
        for resource, label in _MAKERS.items():
            made = {str(labels_of(bundle).get(label)) for bundle in bundles}
            makers = _staying(reader.find_all(resource, source))
            owners += [each for each in makers if each["metadata"]["name"] not in made]
        for owner in owners:
            ref = ref_of(owner)
            try:
                for cluster in targeted(owner, reader):
                    plan.wanted[ref_of(cluster)].append(ref)
            except InvalidTargets:
                if ref.resource == names.BUNDLES:
                    plan.invalid.append(ref)
    return plan


def _deployed_on(cluster: Object, reader: CachedReader) -> set[Ref]:
    """The Bundles that have a BundleDeployment in the cluster's namespace."""
    if not (namespace := dig(cluster, "status", "namespace")):
        return set()
    found = _staying(reader.find_all(names.BUNDLE_DEPLOYMENTS, str(namespace)))
    return {Ref(names.BUNDLES, workspace_of(each), each["metadata"]["name"]) for each in found}


def _staying(objects: list[Object]) -> list[Object]:
    return [obj for obj in objects if not obj["metadata"].get("deletionTimestamp")]
