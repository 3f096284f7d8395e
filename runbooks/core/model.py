"""The values that several layers pass on. A `Part` is stored in audit files: only add to it."""

from typing import Any, Literal

from msgspec import UNSET, Struct

from kube.access import Method
from kube.objects import Ref

Mode = Literal["live", "read-only", "simulated"]
Role = Literal["management", "downstream", "no-fleet", "unknown"]
# A procedure judges nothing. Its targets are `requested`.
Verdict = Literal["confirmed", "likely", "absent", "unknown", "requested"]
Seen = Literal["present", "absent", "unknown"]
# What a delivery passes, in this order.
Stage = Literal[
    "controllers",
    "fetched",
    "built",
    "targeted",
    "released",
    "connected",
    "applied",
    "ready",
    "in-sync",
]


class Part(Struct, frozen=True, omit_defaults=True):
    pass


class ClusterInfo(Part, frozen=True):
    """A cluster, and who we are there. What could not be read is empty.

    `uid` is a digest of the uid of kube-system, which tells one cluster from another.
    `clock_skew` is how many seconds this computer's clock is ahead of the server's, if that is
    worth knowing. With `captured_at_is_guess`, the files may be any time newer than `captured_at`.
    """

    context: str
    server: str
    user: str = ""
    uid: str = ""
    role: Role = "unknown"
    kubernetes: str = ""
    fleet: str = ""
    captured_at: str = ""
    workspace: str = ""
    kubeconfig: str = ""
    clock_skew: int = 0
    captured_at_is_guess: bool = False
    # The name to log in with, where `user` is only an id, as it is under Rancher.
    login: str = ""


def with_display_name(path: str, shown: str | None) -> str:
    return f"{path} ({shown})" if shown else path


class Target(Part, frozen=True):
    resource: str
    kind: str
    namespace: str
    name: str
    uid: str = ""
    # What Rancher's UI calls a Cluster, if that is not its name.
    display_name: str = ""
    # For a BundleDeployment, the name that people know its cluster by.
    cluster: str = ""

    @property
    def short(self) -> str:
        """For where room is scarce. A BundleDeployment's namespace hides its cluster's name."""
        return f"{self.name} on {self.cluster}" if self.cluster else self.label

    @property
    def label(self) -> str:
        return with_display_name(self.ref.path, self.display_name)

    @property
    def ref(self) -> Ref:
        return Ref(self.resource, self.namespace, self.name)

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.ref.path}"

    def __str__(self) -> str:
        return f"{self.kind} {self.label}"


class Cause(Part, frozen=True):
    """The case that applies to a target, in its words for that target."""

    id: str
    text: str


class Contact(Part, frozen=True):
    """Whom to ask about an incident. `origin` is the extension that says so, if it is one."""

    origin: str = ""
    owner: str = ""
    escalation: str = ""
    links: list[str] = []

    @property
    def lines(self) -> list[str]:
        facts = [("Owner", self.owner), ("Escalation", self.escalation)]
        facts += [("Link", each) for each in self.links]
        mark = self.origin and f" (added by {self.origin})"
        return [f"{label}: {' '.join(text.split())}{mark}" for label, text in facts if text.strip()]


class FieldChange(Part, frozen=True):
    """A field that is absent before or after is UNSET. A list item is `[name]` or an index."""

    path: tuple[str | int, ...]
    before: Any = UNSET
    after: Any = UNSET


class Change(Part, frozen=True):
    """One write to one object, as the engineer sees it.

    `no_undo` says why there is no undo, and a preview's `on_undo` what an undo sets off.
    """

    object: Target
    context: str
    server: str
    method: Method
    fields: list[FieldChange]
    command: str
    targets: list[str]
    resource_version: str = ""
    cluster_uid: str = ""
    no_undo: str = ""
    on_undo: str = ""


class RunRequest(Struct, frozen=True):
    """A run, resume or undo as the user asks for it. `name` is a runbook's id, or else a run's."""

    verb: Literal["run", "resume", "undo"]
    name: str
    targets: tuple[str, ...] = ()
    inputs: tuple[tuple[str, str], ...] = ()
    wait: float | None = None
    approve: tuple[str, ...] = ()
    acknowledge: tuple[str, ...] = ()
    vouch: tuple[str, ...] = ()
