"""A drill's simulation, which remembers what was done to it so that it can be copied."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from kube.access import Receipt, Write, Writer
from runbooks.catalog import Catalog
from runbooks.core.clock import Clock, SimulatedClock
from runbooks.engine import Session
from runbooks.journal.file import Journal
from runbooks.simulation import Scenario, Simulation
from runbooks.simulation.session import simulated_session

Deed = Callable[[Simulation], object]


class Playground:
    def __init__(self, scenario: Scenario, clock: Clock, seed: int) -> None:
        self._began = clock.now()
        self._build = partial(Simulation, scenario, seed=seed)
        self._deeds: list[tuple[datetime, Deed]] = []
        self.simulation = self._build(clock)

    def session(self, catalog: Catalog, journal: Journal) -> Session:
        session = simulated_session(self.simulation, catalog, journal)
        writers = {name: _Noting(name, each, self._note) for name, each in session.writers.items()}
        return replace(session, writers=writers, did_manual=self._did_manual)

    def copy(self) -> Simulation:
        """As things stand now, on a clock of its own that nobody waits for."""
        copy = self._build(SimulatedClock(self._began))
        for time, deed in self._deeds:
            wait(copy, (time - copy.clock.now()).total_seconds())
            deed(copy)
        wait(copy, (self.simulation.clock.now() - copy.clock.now()).total_seconds())
        return copy

    def _did_manual(self, step: str) -> None:
        self.simulation.did_manual(step)
        self._note(lambda copy: copy.did_manual(step))

    def _note(self, deed: Deed) -> None:
        self._deeds.append((self.simulation.clock.now(), deed))


def wait(simulation: Simulation, seconds: float) -> None:
    simulation.clock.sleep(seconds)
    simulation.tick()


def send(simulation: Simulation, *, context: str, write: Write) -> bool:
    """As kubectl would, to the object as it is now. Returns whether the object changed."""
    sandbox = simulation.sandboxes[context]
    if not (before := sandbox.peek(write.ref)):
        return False
    uid, version = before["metadata"]["uid"], before["metadata"]["resourceVersion"]
    sandbox.writer().send(replace(write, uid=uid, resource_version=version))
    changed = sandbox.peek(write.ref) != before
    simulation.tick()
    return changed


class _Noting:
    def __init__(self, context: str, writer: Writer, note: Callable[[Deed], None]) -> None:
        self._context, self._writer, self._note = context, writer, note

    def send(self, write: Write, *, dry_run: bool = False) -> Receipt:
        receipt = self._writer.send(write, dry_run=dry_run)
        if not dry_run:
            self._note(partial(send, context=self._context, write=write))
        return receipt
