"""Why a GitRepo, HelmOp or Bundle targets no cluster, or not a certain one."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import TypedDict

from kube.objects import Object, ref_of
from kube.selectors import Selector
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.fleet.targeting import (
    Rules,
    admits,
    match,
    matching,
    rules_of,
    targeted,
    workspaces_of,
)
from runbooks.fleet.targets import (
    BundleTarget,
    BundleTargets,
    InvalidTargets,
    Workspace,
    targets_of,
)

NEAREST = 5


class Cause(TypedDict):
    reason: str
    message: str
    nearest: list[str]


def why_no_targets(reader: CachedReader, *, owner: Object) -> list[Cause]:
    """Why a GitRepo, HelmOp or Bundle deploys to no cluster. Empty if it deploys to any.

    Each cause has a `message`, the `nearest` clusters or groups as texts, and a `reason`:
    `no-clusters`, `no-targets`, `empty-target`, `invalid-selector`, `no-such-cluster`,
    `display-name`, `labels`, `no-such-group`, `group-labels`, `empty-group`, `combination`,
    `restricted`, `do-not-deploy` or, as a hint after the others, `other-workspace`.
    """
    try:
        if targeted(owner, reader):
            return []
    except InvalidTargets as error:
        return [_cause("invalid-selector", str(error))]
    targets, rules = targets_of(owner), rules_of(reader)[0]
    if not targets.listed:
        return [_cause("no-targets", "The Bundle lists no targets.")]
    own = workspaces_of(owner, reader)
    workspaces = [Workspace.of(reader, name) for name in own]
    found = [
        cause for each in workspaces if each.clusters for cause in _within(targets, each, rules)
    ]
    if not found:
        found = [_cause("no-clusters", f"There is no Cluster in {', '.join(own)}.")]
    with suppress(Unknown):
        found += _elsewhere(targets, own, reader, rules)
    return found


def why_not_on(reader: CachedReader, owner: Object, cluster: Object) -> str:
    """Empty if it does deploy to this cluster."""
    ref = ref_of(cluster)
    try:
        if ref in map(ref_of, targeted(owner, reader)):
            return ""
    except InvalidTargets as error:
        return str(error)
    if ref.namespace not in workspaces_of(owner, reader):
        return f"{ref.name} is in the workspace {ref.namespace}, which this Bundle does not reach."
    targets, rules = targets_of(owner), rules_of(reader)[0]
    workspace = Workspace.of(reader, ref.namespace)
    if ref.name in match(targets, workspace, rules).withheld:
        return f"doNotDeploy in fleet.yaml applies to {ref.name}."
    listed = targets.restrictions or targets.listed
    reasons = [_mismatch(each, workspace, ref.name, rules) for each in listed]
    return " ".join([f"No target matches {ref.name}.", *filter(None, reasons[:NEAREST])])


def _mismatch(target: BundleTarget, workspace: Workspace, name: str, rules: Rules) -> str:
    if target.cluster and name not in matching(BundleTarget("", target.cluster), workspace, rules):
        return f"{target.title} names the Cluster {target.cluster}."
    if target.selector and name not in workspace.select(target.selector):
        has = _has(target.selector, workspace, name)
        return f"{target.title} selects {target.selector}, and {has}."
    if target.uses_groups and name not in matching(target, workspace, rules):
        group = target.group or f"with {target.group_selector}"
        return f"{target.title} selects the ClusterGroup {group}, which does not have {name}."
    return ""


def _within(targets: BundleTargets, workspace: Workspace, rules: Rules) -> Iterator[Cause]:
    if withheld := match(targets, workspace, rules).withheld:
        message = f"doNotDeploy applies to every matching cluster in {workspace.name}."
        yield _cause("do-not-deploy", message, withheld)
        return
    # A GitRepo's targets are its Bundles' restrictions. What fleet.yaml adds only customizes.
    for target in targets.restrictions or targets.listed:
        if clusters := matching(target, workspace, rules):
            message = f"{target.title} of targetRestrictions allows no cluster that targets match."
            yield _cause("restricted", message, clusters)
        else:
            reason, problem, nearest = _failing_criterion(target, workspace, rules)
            yield Cause(reason=reason, message=f"{target.title} {problem}.", nearest=nearest)


def _failing_criterion(
    target: BundleTarget, workspace: Workspace, rules: Rules
) -> tuple[str, str, list[str]]:
    place = f"in {workspace.name}"
    if target.is_empty:
        return "empty-target", "has no criteria; `clusterSelector: {}` means all clusters", []
    if (name := target.cluster) and not matching(BundleTarget("", name), workspace, rules):
        if shown := workspace.displayed_as(name):
            return "display-name", f"names {name}, which is only a display name", sorted(shown)
        nearest = get_close_matches(name, workspace.clusters, NEAREST)
        return "no-such-cluster", f"names the Cluster {name}, which is not {place}", nearest
    if (name := target.group) and name not in workspace.groups:
        nearest = get_close_matches(name, workspace.groups, NEAREST)
        return "no-such-group", f"names the ClusterGroup {name}, which is not {place}", nearest
    if target.selector and not workspace.select(target.selector):
        nearest = _nearest(target.selector, workspace)
        return "labels", f"selects {target.selector}, which no Cluster {place} has", nearest
    if target.uses_groups:
        groups = {n: g for n, g in workspace.groups.items() if admits(target, n, g)}
        if not groups:
            wanted = target.group_selector
            return "group-labels", f"selects no ClusterGroup {place} with {wanted}", []
        if not any(group.members for group in groups.values()):
            return "empty-group", f"selects only empty ClusterGroups {place}", sorted(groups)
    return "combination", f"has criteria that no one Cluster {place} meets together", []


def _nearest(selector: Selector, workspace: Workspace) -> list[str]:
    """The clusters that fail the fewest requirements, with what they have instead."""

    def distance(name: str) -> tuple[int, str]:
        return len(_failing_labels(selector, workspace, name)), name

    nearest = heapq.nsmallest(NEAREST, workspace.clusters, distance)
    return [_has(selector, workspace, name) for name in nearest]


def _has(selector: Selector, workspace: Workspace, name: str) -> str:
    labels = labels_of(workspace.clusters[name])
    keys = sorted(set(_failing_labels(selector, workspace, name)))
    return f"{name} has " + ", ".join(
        f"{x}={labels[x]}" if x in labels else f"no {x}" for x in keys
    )


def _failing_labels(selector: Selector, workspace: Workspace, name: str) -> list[str]:
    alone = ((each.key, Selector(frozenset([each]))) for each in selector.requirements)
    return [key for key, one in alone if name not in workspace.select(one)]


def _elsewhere(
    targets: BundleTargets, own: list[str], reader: CachedReader, rules: Rules
) -> list[Cause]:
    everywhere = reader.once(
        "workspaces", lambda: {ref_of(each).namespace for each in reader.find(names.CLUSTERS)}
    )
    return [
        _cause("other-workspace", f"The targets would match in the workspace {name}.", clusters)
        for name in sorted(everywhere.difference(own))
        if (clusters := match(targets, Workspace.of(reader, name), rules).deployed)
    ]


def _cause(reason: str, message: str, nearest: Iterable[str] = ()) -> Cause:
    return Cause(reason=reason, message=message, nearest=sorted(nearest)[:NEAREST])
