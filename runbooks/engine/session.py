"""What a run is given to work with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from kube.access import Writer
from runbooks.catalog import Catalog
from runbooks.core.clock import RealClock
from runbooks.core.model import Mode
from runbooks.engine.rancher_route import RancherWrites
from runbooks.journal.file import Journal
from runbooks.probes.clusters import ClusterSet


@dataclass(frozen=True)
class Session:
    """`writers` is by context. A read-only session has none, so it cannot write.

    `production` names the contexts on which every fix asks for the typed name. `scenario` and
    `did_manual` are for simulations.
    """

    catalog: Catalog
    clusters: ClusterSet
    journal: Journal
    writers: Mapping[str, Writer] = field(default_factory=dict)
    production: frozenset[str] = frozenset()
    scenario: str = ""
    did_manual: Callable[[str], None] | None = None
    rancher_writes: RancherWrites | None = None

    def without_writers(self) -> "Session":
        return replace(self, writers={}, rancher_writes=None)

    def now(self) -> datetime:
        """The time of a record. A dump's own clock stands still at the moment of capture."""
        from_dump = self.clusters.management.endpoint.is_dump
        return (RealClock() if from_dump else self.clusters.clock).now()

    @property
    def mode(self) -> Mode:
        if not self.writers:
            return "read-only"
        return "simulated" if self.scenario else "live"


@dataclass(frozen=True)
class Options:
    """`inputs` answer questions in advance. `wait` caps each verification, in seconds."""

    inputs: Mapping[str, str] = field(default_factory=dict)
    wait: float | None = None
