"""The clusters that a command may read, and where on them we are."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from kube import shell
from kube.access import Reader
from kube.errors import ConfigError, KubeError, Unauthorized, Unreachable
from kube.objects import Ref
from kube.text.redaction import redact_address, redact_text, without_controls
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Clock, DumpClock, ServerClock, format_time
from runbooks.core.errors import Unknown, UserError
from runbooks.core.model import ClusterInfo, Role
from runbooks.core.names import (
    BUNDLE_DEPLOYMENTS,
    BUNDLES,
    CLUSTERS,
    GITREPOS,
    LOCAL_AGENT_NAMESPACE,
    SYSTEM_NAMESPACES,
)
from runbooks.core.paths import dig
from runbooks.fleet.identity import cluster_uid, through_rancher, uid_digest
from runbooks.fleet.installation import CONTROLLER, Installation
from runbooks.fleet.summaries import SummaryReader


class NoConnection(UserError):
    pass


def _no_proxy(cluster_id: str) -> Reader:
    raise Unknown("the management context does not go through Rancher")


@dataclass
class ClusterSet:
    """It holds Readers only. `workspace` narrows the targets to one namespace."""

    management: Reader
    clock: Clock
    downstream: list[Reader] = field(default_factory=list)
    workspace: str = ""
    # By a Fleet Cluster's uid: the context shown to be it, and the uid of kube-system there.
    matched: dict[str, tuple[Reader, str]] = field(default_factory=dict)
    # Gives the user's login name, where the server knows one beside the id.
    login: Callable[[], str] = str
    is_behind_rancher: Callable[[], bool] = bool
    # Gives the reader for the id of one of Rancher's clusters.
    through_rancher: Callable[[str], Reader] = _no_proxy
    # The clusters that were tried that way: their reader, or why there is none.
    reached: dict[Ref, Reader | Unknown] = field(default_factory=dict)
    # Gives the workspaces of a user who may not see them all.
    own_workspaces: Callable[[], list[str]] = list
    # In case this is a downstream cluster: the context of its Rancher, and that one's address.
    manager: tuple[str, str] = ("", "")

    def read(self, **options: Any) -> CachedReader:
        """A new reader of the management cluster. The options are those of CachedReader."""
        return SummaryReader(self.management, self.workspace, **options)


def identify_user(clusters: ClusterSet) -> str:
    """Raises NoConnection. One who has rights to a single workspace need not name it."""
    user = user_of(clusters.management)
    if not clusters.workspace and len(own := clusters.own_workspaces()) == 1:
        clusters.workspace = own[0]
    return user


def locate(
    clusters: ClusterSet, reader: CachedReader | None = None, user: str | None = None
) -> ClusterInfo:
    """Raises NoConnection, after one wait, if the server cannot be used at all."""
    user = identify_user(clusters) if user is None else user
    reader = reader or clusters.read()
    endpoint = reader.endpoint
    role = _role(reader)
    version = ""
    if role in ("management", "unknown"):
        with suppress(Unknown):
            version = Installation(reader).version
    return ClusterInfo(
        context=without_controls(endpoint.context),
        server=redact_address(endpoint.server),
        user=user,
        uid=uid_digest(cluster_uid(reader)),
        role=role,
        kubernetes=_optional(clusters.management.version),
        fleet=version,
        captured_at=format_time(clusters.clock.now()) if endpoint.is_dump else "",
        workspace=without_controls(clusters.workspace),
        kubeconfig=without_controls(endpoint.kubeconfig),
        clock_skew=clusters.clock.skew if isinstance(clusters.clock, ServerClock) else 0,
        captured_at_is_guess=isinstance(clusters.clock, DumpClock)
        and clusters.clock.basis == "guess",
        login=without_controls(clusters.login()),
    )


def use_management_cluster(clusters: ClusterSet) -> str:
    """What to tell someone who has started on a downstream cluster."""
    context, rancher = clusters.manager
    if context:
        return f"For Fleet's side, use --context {shell.join([context])}"
    if rancher:
        return f"For Fleet's side, download the kubeconfig of the cluster local from {rancher}"
    return "Run this on the management cluster too"


def empty_workspace(clusters: ClusterSet, reader: CachedReader) -> str:
    """Why finding nothing there says nothing: a misspelt namespace lists as empty too."""
    with suppress(Unknown):
        if clusters.workspace and not any(
            reader.find_all(resource, clusters.workspace)
            for resource in (CLUSTERS, GITREPOS, BUNDLES)
        ):
            return (
                f"The namespace {clusters.workspace} has no Cluster, GitRepo or Bundle. Name a"
                " Fleet workspace with --namespace, such as fleet-default, or leave it out"
            )
    return ""


def user_of(reader: Reader) -> str:
    try:
        return without_controls(reader.username())
    except (ConfigError, Unauthorized, Unreachable) as error:
        if reader.endpoint.is_dump:
            return ""
        step = "Check the network, or choose another --context."
        if not isinstance(error, Unreachable):
            step = "Log in again, or choose another --context."
        if isinstance(error, Unauthorized) and through_rancher(reader.endpoint.server):
            step = f"The token has expired, or is scoped to another cluster. {step}"
        cause = str(error).rstrip(".").removesuffix(". Log in again")
        raise NoConnection(
            f"Cannot use context {reader.endpoint.context}: {cause}. {step}"
        ) from None
    except KubeError:
        return ""


def own_agent_namespace(reader: CachedReader) -> str | None:
    """Where a Fleet agent is installed on this cluster, if one is."""
    with suppress(Unknown):
        for pod in reader.find("pods", "", "app=fleet-agent"):
            return str(dig(pod, "metadata", "namespace"))
    for namespace in SYSTEM_NAMESPACES:
        with suppress(Unknown):
            if reader.get(Ref("configmaps", namespace, "fleet-agent")):
                return namespace
    with suppress(Unknown):
        if reader.get(Ref("deployments.apps", "cattle-system", "cattle-cluster-agent")):
            return SYSTEM_NAMESPACES[0]
    return _logged_in(reader, "fleet-agent")


def _role(reader: CachedReader) -> Role:
    try:
        if reader.installed(CLUSTERS):
            return "management"
    except Unknown:
        # With rights to one workspace, or from a dump, its Clusters may still be there to see.
        from_files = reader.endpoint.is_dump
        return "downstream" if from_files and _holds_only_an_agent(reader) else "unknown"
    return "downstream" if own_agent_namespace(reader) else "no-fleet"


def _holds_only_an_agent(reader: CachedReader) -> bool:
    """A dump cannot show that Fleet's kinds are missing, so what it does hold decides."""
    if own_agent_namespace(reader) in (None, LOCAL_AGENT_NAMESPACE):
        return False
    signs = [(resource, "") for resource in (CLUSTERS, GITREPOS, BUNDLES, BUNDLE_DEPLOYMENTS)]
    for resource, labels in (*signs, ("pods", f"app={CONTROLLER}")):
        with suppress(Unknown):
            if reader.find(resource, "", labels):
                return False
    return not _logged_in(reader, CONTROLLER)


def _logged_in(reader: CachedReader, workload: str) -> str | None:
    """Where an archive has this workload's logs, which it may have without any pods."""
    for namespace in SYSTEM_NAMESPACES:
        logged = reader.uncached.logged_containers(namespace)
        if any(pod.startswith(f"{workload}-") for pod, _ in logged):
            return namespace
    return None


def _optional(read: Callable[[], str]) -> str:
    try:
        return redact_text(read())
    except KubeError:
        return ""
