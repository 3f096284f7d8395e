"""The interfaces to a cluster. Whoever holds only a Reader cannot change anything.

Every method raises a `KubeError`, is bounded in time, and may be called from several threads.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from kube.objects import Object, Ref

# What stands for the resource where a pod's log is meant.
LOGS = "logs"


@dataclass(frozen=True)
class Endpoint:
    """Where a Reader points. Known without a request.

    `kubeconfig` is the file, if the user named one. Files have a `placeholder` for the context.
    With `via`, the kubeconfig has no such context: that one is used, with this `server`.
    """

    context: str
    server: str
    source: Literal["live", "sandbox", "files"]
    kubeconfig: str = ""
    placeholder: str = ""
    via: str = ""

    @property
    def is_dump(self) -> bool:
        """Its time stands still, it may lack things, and nobody is logged in to it."""
        return self.source == "files"

    @property
    def context_to_type(self) -> str:
        return self.placeholder or self.context


class LogLine(NamedTuple):
    time: datetime | None
    text: str


class PartialList(list[Object]):
    """Objects that exist, among others that may. That one is not here proves nothing."""


class Reader(Protocol):
    """Objects always carry `apiVersion` and `kind`, and have passed `kube.stripping`.

    Callers must not change what they are given.
    """

    @property
    def endpoint(self) -> Endpoint: ...

    def get(self, ref: Ref) -> Object:
        """One object. A Secret has `keys`, the names of its non-empty entries, and no data."""

    def managed_fields(self, ref: Ref) -> list[Object]:
        """The object's `metadata.managedFields`, which no other answer holds."""

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        """Objects by namespace and name. `labels` is a selector as kubectl takes it.

        With `cached` the server may answer from its watch cache, which can be stale.
        Secrets need a namespace, and come with only their name, namespace and type.
        """

    def logs(
        self, namespace: str, pod: str, container: str, *, previous: bool = False, tail: int = 500
    ) -> list[LogLine]: ...

    def logged_containers(self, namespace: str) -> list[tuple[str, str]]:
        """The pod and container of each log that files hold, perhaps without the pod itself.

        A cluster has none: its pods say which logs there are.
        """

    def can(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        """Whether RBAC lets this user do that."""

    def username(self) -> str:
        """The user as the server sees them."""

    def version(self) -> str:
        """The server's Kubernetes version, such as `v1.34.3`."""


# A namespace and a name.
Place = tuple[str, str]


class Listing(NamedTuple):
    """A watch from `version` tells what has happened to these objects since."""

    objects: list[Object]
    version: str


class Sighting(NamedTuple):
    """An object as it now is, or last was. Without one, it only says how far a watch has come."""

    version: str
    obj: Object | None = None
    is_gone: bool = False


class Watch(Protocol):
    def follow(self, seen: Callable[[Sighting], None]) -> None:
        """Blocks until the watch ends. `seen` is first called as soon as it has begun.

        Raises `Expired` if the server no longer has the changes since that version.
        """

    def close(self) -> None:
        """Ends `follow`, from any thread."""


@runtime_checkable
class Watchable(Reader, Protocol):
    """A cluster that changes, which a dump does not. Secrets can only be listed."""

    def listing(
        self, resource: str, namespace: str, labels: str, known: Mapping[Place, Object]
    ) -> Listing:
        """Like a cached `find`. What has not changed may be taken from `known`, to save memory."""

    def watch(self, resource: str, namespace: str, labels: str, version: str) -> Watch: ...

    def all_managed_fields(self, resource: str, namespace: str) -> dict[Place, list[Object]]: ...


Method = Literal["merge", "strategic", "replace-status", "delete"]


@dataclass(frozen=True)
class Write:
    """One change, which only applies to the object with this uid and resourceVersion.

    `body` is the patch, or for `replace-status` the whole object, and is empty for `delete`.
    The Writer adds the preconditions to it.
    """

    ref: Ref
    uid: str
    resource_version: str
    method: Method
    body: Object


@dataclass(frozen=True)
class Receipt:
    """The server's answer to a write. `result` is None after a delete."""

    result: Object | None
    audit_id: str = ""
    warnings: tuple[str, ...] = ()


class Writer(Protocol):
    def send(self, write: Write, *, dry_run: bool = False) -> Receipt:
        """Send the write once and never again. A stale precondition raises `Conflict`."""
