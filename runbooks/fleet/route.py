"""A delivery's objects, and the place at which it stops."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from kube.objects import Object
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present
from runbooks.core.model import Stage

State = Literal["progressing", "held", "failed", "unknown", "delivered"]

# For how many seconds a stage without an error counts as progressing.
PATIENCE: dict[Stage, float] = {
    "controllers": 180,
    "fetched": 300,
    "built": 600,
    "targeted": 120,
    "connected": 600,
    "applied": 600,
    "ready": 900,
    "in-sync": 300,
}
# Whose log explains a stop.
OWNERS: dict[Stage, str] = {
    "controllers": "Kubernetes",
    "fetched": "gitjob, helmops or, for a ManagedChart, Rancher",
    "built": "the git job",
    "targeted": "fleet-controller",
    "released": "fleet-controller",
    "connected": "the cluster's agent and its import",
    "applied": "the cluster's agent, with Helm",
    "ready": "the workload",
    "in-sync": "whoever changed the object",
}


class Stop(NamedTuple):
    """`since` is empty if Fleet keeps no time for it.

    `is_error` tells an error from a wait that has lasted too long. With `is_final`, Fleet will not
    try again.
    """

    stage: Stage
    state: State
    message: str
    since: str = ""
    is_error: bool = False
    is_final: bool = False

    @property
    def position(self) -> int:
        return get_args(Stage).index(self.stage)


@dataclass(frozen=True, slots=True)
class Route:
    """The objects of one delivery. One that does not exist, or could not be read, is None.

    `source` is a GitRepo, HelmOp or ManagedChart, or else the Bundle itself.
    """

    reader: CachedReader
    present: Present
    source: Object
    bundle: Object | None = None
    cluster: Object | None = None
    deployment: Object | None = None

    def objects_at(self, stage: Stage) -> list[Object]:
        """Those whose settings or status can explain a stop there. The last has the message."""
        match stage:
            case "controllers" | "fetched" | "built":
                return [self.source]
            case "targeted" | "released":
                objects = [self.source, self.cluster, self.bundle]
            case "connected":
                objects = [self.cluster]
            case _:
                objects = [self.bundle, self.deployment]
        return [each for each in objects if each]
