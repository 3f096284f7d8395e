"""How far the newest version has come, and what a pause holds back."""

from collections import defaultdict
from typing import Literal, NamedTuple, TypedDict

from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.status import current_condition
from runbooks.core.wording import count, listing
from runbooks.fleet.lineage import bundles_of, cluster_name, deployments_of, lineage
from runbooks.fleet.progress import commit_of, is_applied, is_staged

SHORT_COMMIT = 8

Reach = Literal["has", "given", "lacks"]


class Rollout(TypedDict):
    """`has`, `given` and `lacks` name the clusters of a source, or the Bundles of a Cluster.

    `waiting` says what lifting the owner's pause would deploy, and where. `held_by` names what
    would hold some of it even then. `free` are the BundleDeployments that nothing else pauses.
    """

    version: str
    has: list[str]
    given: list[str]
    lacks: list[str]
    waiting: list[str]
    held_by: list[str]
    bundles: list[Object]
    clusters: list[Object]
    deployments: list[Object]
    free: list[Object]


class Standing(NamedTuple):
    """One BundleDeployment, against the version that its Bundle is meant to have."""

    deployment: Object
    bundle: Object
    cluster: Object | None
    cluster_name: str
    version: str
    reach: Reach


def rollout_of(reader: CachedReader, *, owner: Object) -> Rollout:
    """For a GitRepo, a HelmOp or a Cluster."""
    is_cluster, everything = owner["kind"] == "Cluster", standings(reader, owner)
    places = defaultdict[str, set[Reach]](set)
    for each in everything:
        places[ref_of(each.bundle).name if is_cluster else each.cluster_name].add(each.reach)
    # A cluster is as far as the last of its Bundles.
    least = {name: max(x, key=("has", "given", "lacks").index) for name, x in places.items()}
    behind = [each for each in everything if each.reach != "has"]
    bundles = (
        [x.bundle for x in everything] if is_cluster else bundles_of(reader, owner, whole=True)
    )
    return Rollout(
        version="the newest version" if is_cluster else _version(owner),
        has=sorted(name for name in least if least[name] == "has"),
        given=sorted(name for name in least if least[name] == "given"),
        lacks=sorted(name for name in least if least[name] == "lacks"),
        waiting=_what_and_where([each for each in behind if not _other_holds(each, owner)]),
        held_by=sorted({hold for each in behind for hold in _other_holds(each, owner)}),
        bundles=bundles,
        clusters=list({ref_of(x.cluster): x.cluster for x in everything if x.cluster}.values()),
        deployments=[each.deployment for each in everything],
        free=[each.deployment for each in everything if not _other_pause(each, owner)],
    )


def standings(reader: CachedReader, owner: Object) -> list[Standing]:
    """Leaves out what is being deleted, which Fleet no longer updates."""
    deployments = deployments_of(reader, owner=owner)
    if type(deployments) is not list:
        raise Unknown(f"not in the dump: all {names.BUNDLE_DEPLOYMENTS}")
    # A Cluster gets what its Bundles hold now. A GitRepo's next job builds its newest commit.
    commit = dig(owner, "status", "commit") if owner["kind"] == "GitRepo" else None
    found = []
    for deployment in deployments:
        refs = lineage(deployment, reader)
        bundle = reader.get(refs[names.BUNDLES]) if names.BUNDLES in refs else None
        if not bundle or any(dig(x, "metadata", "deletionTimestamp") for x in (bundle, deployment)):
            continue
        is_built = commit in (None, commit_of(bundle))
        found.append(
            Standing(
                deployment,
                bundle,
                _cluster(reader, refs.get(names.CLUSTERS)),
                cluster_name(deployment, reader) or ref_of(deployment).namespace,
                _version(bundle if is_built else owner),
                reach_of(bundle, deployment) if is_built else "lacks",
            )
        )
    return found


def reach_of(bundle: Object, deployment: Object) -> Reach:
    """Fleet changes the commit's label long before it releases a deployment."""
    spec = deployment.get("spec") or {}
    is_released = spec.get("deploymentID") == spec.get("stagedDeploymentID")
    is_newest = commit_of(deployment) == commit_of(bundle) and is_staged(bundle, deployment)
    if not (is_released and is_newest and _has_chart_version(bundle, deployment)):
        return "lacks"
    has_failed = dig(current_condition(deployment, "Installed"), "status") == "False"
    return "has" if is_applied(deployment) and not has_failed else "given"


def _has_chart_version(bundle: Object, deployment: Object) -> bool:
    """A HelmOp's Bundle has no files, so only the version shows that it is not even staged."""
    if names.HELMOP_LABEL not in labels_of(bundle):
        return True
    versions = [dig(x, "helm", "version") for x in items_of(dig(bundle, "spec", "targets"))]
    wanted = dig(bundle, "spec", "helm", "version")
    return dig(deployment, "spec", "options", "helm", "version") in (
        wanted,
        *filter(None, versions),
    )


def _cluster(reader: CachedReader, ref: Ref | None) -> Object | None:
    """From one list, since there may be a thousand."""
    return next(iter(reader.having(*ref[:2], "metadata.name", ref.name)), None) if ref else None


def _version(obj: Object) -> str:
    if commit := commit_of(obj) if obj["kind"] == "Bundle" else dig(obj, "status", "commit"):
        return f"commit {commit[:SHORT_COMMIT]}"
    chart = dig(obj, "status", "version") or dig(obj, "spec", "helm", "version")
    return f"version {chart}" if chart else "the newest version"


def _other_pause(standing: Standing, owner: Object) -> str:
    if owner["kind"] == "Cluster":
        is_paused = dig(standing.bundle, "spec", "paused")
        return f"the pause of the Bundle {ref_of(standing.bundle).name}" if is_paused else ""
    is_paused = dig(standing.cluster, "spec", "paused")
    return f"the pause of the Cluster {standing.cluster_name}" if is_paused else ""


def _other_holds(standing: Standing, owner: Object) -> list[str]:
    is_off = dig(standing.deployment, "spec", "offSchedule")
    schedule = f"the Schedule of {standing.cluster_name}" if is_off else ""
    return list(filter(None, [_other_pause(standing, owner), schedule]))


def _what_and_where(behind: list[Standing]) -> list[str]:
    """Bundles with the same version and the same clusters share a line."""
    clusters = defaultdict[tuple[str, str], list[str]](list)
    for each in behind:
        clusters[each.version, ref_of(each.bundle).name].append(each.cluster_name)
    bundles = defaultdict[tuple[str, tuple[str, ...]], list[str]](list)
    for (version, bundle), where in sorted(clusters.items()):
        bundles[version, tuple(sorted(where))].append(bundle)
    return [
        f"{version} of {listing(what)} on {count(where, 'cluster')} ({listing(where, 10)})"
        for (version, where), what in bundles.items()
    ]
