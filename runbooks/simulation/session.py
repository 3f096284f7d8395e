"""A session on a simulation, whose controllers act after each write and while we wait."""

from collections.abc import Callable
from datetime import datetime

from kube.access import Receipt, Write, Writer
from runbooks.catalog import Catalog
from runbooks.engine.session import Session
from runbooks.journal.file import Journal
from runbooks.probes.clusters import ClusterSet
from runbooks.simulation import Simulation


def simulated_clusters(simulation: Simulation) -> ClusterSet:
    start = simulation.start
    others = [] if start is not simulation.management else simulation.downstream.values()
    return ClusterSet(start, _TickingClock(simulation), list(others))


def simulated_session(
    simulation: Simulation, catalog: Catalog, journal: Journal, *, read_only: bool = False
) -> Session:
    sandboxes = {} if read_only else simulation.sandboxes
    writers = {
        name: NotifyingWriter(box.writer(), lambda _: simulation.tick())
        for name, box in sandboxes.items()
    }
    return Session(
        catalog,
        simulated_clusters(simulation),
        journal,
        writers,
        scenario=simulation.scenario.name,
        did_manual=simulation.did_manual,
    )


class _TickingClock:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def now(self) -> datetime:
        return self._simulation.clock.now()

    def sleep(self, seconds: float) -> None:
        self._simulation.clock.sleep(seconds)
        self._simulation.tick()


class NotifyingWriter:
    """Calls `sent` after each write that is not a dry run."""

    def __init__(self, writer: Writer, sent: Callable[[Write], None]) -> None:
        self._writer, self._sent = writer, sent

    def send(self, write: Write, *, dry_run: bool = False) -> Receipt:
        receipt = self._writer.send(write, dry_run=dry_run)
        if not dry_run:
            self._sent(write)
        return receipt
