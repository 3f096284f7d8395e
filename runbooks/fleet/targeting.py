"""Which clusters Fleet deploys a GitRepo, HelmOp or Bundle to."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from kube.objects import Object, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.versions import in_ranges
from runbooks.fleet.installation import Installation
from runbooks.fleet.targets import (
    BundleTarget,
    BundleTargets,
    Group,
    InvalidTargets,
    Workspace,
    optional_selector,
    targets_of,
)

MAPPINGS = f"bundlenamespacemappings.{names.GROUP}"


class Rules(Enum):
    """How matching has changed, with the releases that follow each set of rules."""

    ORIGINAL = ("<0.13.7", ">=0.14.0,<0.14.2")
    # `clusterName` also matches Rancher's display name.
    DISPLAY_NAMES = (">=0.13.7,<0.14.0", ">=0.14.2,<0.16.0")
    # Besides, fleet.yaml's customizations are told from the GitRepo's targets by position.
    CUSTOMIZATIONS = (">=0.16.0",)


class Match(NamedTuple):
    """Cluster names. `withheld` are targeted, but a `doNotDeploy` keeps the bundle from them."""

    deployed: set[str]
    withheld: set[str]


def targeted_clusters(reader: CachedReader, *, owner: Object) -> list[Object]:
    """The Clusters that a GitRepo, HelmOp or Bundle deploys to, by workspace and name.

    Only a Bundle shows what fleet.yaml changes (`overrideTargets`, `doNotDeploy`).
    """
    try:
        return targeted(owner, reader)
    except InvalidTargets:
        return []


def targeted(owner: Object, reader: CachedReader) -> list[Object]:
    """The Clusters, by workspace and name. Raises InvalidTargets."""
    targets, found = targets_of(owner), []
    for name in workspaces_of(owner, reader):
        workspace = Workspace.of(reader, name)
        first, *others = (match(targets, workspace, each).deployed for each in rules_of(reader))
        if any(other != first for other in others):
            path = ref_of(owner).path
            raise Unknown(f"what {path} targets depends on Fleet's version, which is not known")
        found += [workspace.clusters[cluster] for cluster in sorted(first)]
    return found


def rules_of(reader: CachedReader) -> list[Rules]:
    """All of them if the version cannot be seen, as in the archive of `fleet dump`."""

    def possible() -> list[Rules]:
        try:
            version = Installation(reader).version
        except Unknown:
            return list(Rules)
        return [rules for rules in Rules if in_ranges(version, list(rules.value))]

    return reader.once("targeting rules", possible)


def workspaces_of(owner: Object, reader: CachedReader) -> list[str]:
    """Its own namespace, and those that a BundleNamespaceMapping there adds."""
    ref, labels = ref_of(owner), labels_of(owner)
    if ref.resource == names.GITREPOS:
        labels = {**labels, names.REPO_LABEL: ref.name}
    elif ref.resource == names.HELMOPS:
        labels = {**labels, names.HELMOP_LABEL: ref.name}
    found = {ref.namespace}
    for mapping in reader.find_all(MAPPINGS, ref.namespace):
        bundles = optional_selector(mapping.get("bundleSelector"))
        if bundles and bundles.matches(labels):
            found |= _mapped_to(mapping, reader)
    return sorted(found)


def sources_of(workspace: str, reader: CachedReader) -> list[str]:
    """The namespaces whose bundles can reach the clusters of this one."""
    mappings = reader.find_all(MAPPINGS)
    mapped = (ref_of(each).namespace for each in mappings if workspace in _mapped_to(each, reader))
    return sorted({workspace, *mapped})


def _mapped_to(mapping: Object, reader: CachedReader) -> set[str]:
    def namespaces() -> set[str]:
        if not (selector := optional_selector(mapping.get("namespaceSelector"))):
            return set()
        # Each cluster has a namespace too, so most of these hold no Cluster.
        everything = reader.find_all("namespaces")
        chosen = {ns["metadata"]["name"] for ns in everything if selector.matches(labels_of(ns))}
        return chosen & {ref_of(each).namespace for each in reader.find_all(names.CLUSTERS)}

    return reader.once(("mapped to", ref_of(mapping)), namespaces)


def match(targets: BundleTargets, workspace: Workspace, rules: Rules) -> Match:
    listed, restrictions = targets.listed, targets.restrictions

    def reach(
        each: Iterable[BundleTarget], limits: list[BundleTarget]
    ) -> list[tuple[BundleTarget, set[str]]]:
        return [(target, matching(target, workspace, rules, limits)) for target in each]

    if rules is Rules.CUSTOMIZATIONS:
        count = max(len(listed) - len(restrictions), 0) if restrictions else 0
        reached = reach(listed[count:], restrictions)
        customizations = listed[:count]
        if targets.merges_all:
            customizations = [each for each in customizations if each.do_not_deploy]
        withheld = _withheld(reached) | _withheld(reach(customizations, []))
    else:
        reached = reach(listed, restrictions)
        withholds = any(each.do_not_deploy for each in listed)
        withheld = _withheld(reach(listed, [])) if withholds else set()
    clusters = set[str]().union(*(found for _, found in reached))
    return Match(clusters - withheld, clusters & withheld)


def _withheld(reached: list[tuple[BundleTarget, set[str]]]) -> set[str]:
    """For each cluster, the first target that matches decides."""
    withheld: set[str] = set()
    for target, clusters in reversed(reached):
        withheld = withheld | clusters if target.do_not_deploy else withheld - clusters
    return withheld


def matching(
    target: BundleTarget,
    workspace: Workspace,
    rules: Rules,
    restrictions: Iterable[BundleTarget] = (),
) -> set[str]:
    """A target and a restriction must both match through one and the same group."""
    found = set[str]()
    for criteria in [(target, each) for each in restrictions] or [(target, target)]:
        first, second = (_by_cluster(each, workspace, rules) for each in criteria)
        clusters = first & second
        if clusters and any(each.uses_groups for each in criteria):
            for name, group in workspace.groups_and_rest.items():
                if all(admits(each, name, group) for each in criteria):
                    found |= clusters & group.members
        else:
            found |= clusters
    return found


def admits(target: BundleTarget, name: str, group: Group) -> bool:
    selector = target.group_selector
    return target.group in ("", name) and (not selector or selector.matches(group.labels))


def _by_cluster(target: BundleTarget, workspace: Workspace, rules: Rules) -> set[str]:
    if target.is_empty:
        return set()
    found = workspace.select(target.selector) if target.selector else workspace.everyone
    if target.cluster:
        displayed = set() if rules is Rules.ORIGINAL else workspace.displayed_as(target.cluster)
        return found & {target.cluster, *displayed}
    return found
