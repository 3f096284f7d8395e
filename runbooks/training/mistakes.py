"""Plays a wrong fix out on a copy of the drill's clusters, and says what came of it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from kube.access import Write
from kube.errors import KubeError
from kube.objects import Object, Ref, ref_of
from kube.text.redaction import redact_text
from runbooks.actions.limits import Refusal
from runbooks.catalog import Catalog
from runbooks.core.clock import Clock, SimulatedClock, format_age
from runbooks.core.errors import Unknown
from runbooks.core.wording import count, listing, sentence
from runbooks.engine import Session
from runbooks.engine.plan import Plan, plans_of
from runbooks.format.fixes import Fix
from runbooks.journal.file import Journal
from runbooks.journal.state import RunState
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.report.narration import Line, diff_lines
from runbooks.simulation import Scenario, Simulation
from runbooks.simulation.session import NotifyingWriter, simulated_clusters, simulated_session
from runbooks.triage import triage

Action = Callable[[Simulation], object]

WAIT_SECONDS = 300
MAX_FIELDS = 3


class Playground:
    """A drill's simulation, which remembers what was done to it so that it can be copied."""

    def __init__(self, scenario: Scenario, clock: Clock, seed: int) -> None:
        self._began = clock.now()
        self._build = partial(Simulation, scenario, seed=seed)
        self._actions: list[tuple[datetime, Action]] = []
        self.simulation = self._build(clock)

    def session(self, catalog: Catalog, journal: Journal) -> Session:
        session = simulated_session(self.simulation, catalog, journal)
        writers = {
            name: NotifyingWriter(writer, partial(self._wrote, name))
            for name, writer in session.writers.items()
        }
        return replace(session, writers=writers, did_manual=self._did_manual)

    def copy(self) -> Simulation:
        """As things stand now, on a clock of its own that nobody waits for."""
        copy = self._build(SimulatedClock(self._began))
        for time, action in self._actions:
            _wait(copy, (time - copy.clock.now()).total_seconds())
            action(copy)
        _wait(copy, (self.simulation.clock.now() - copy.clock.now()).total_seconds())
        return copy

    def _wrote(self, context: str, write: Write) -> None:
        self._note(partial(_send, context=context, write=write))

    def _did_manual(self, step: str) -> None:
        self.simulation.did_manual(step)
        self._note(lambda copy: copy.did_manual(step))

    def _note(self, action: Action) -> None:
        self._actions.append((self.simulation.clock.now(), action))


def _wait(simulation: Simulation, seconds: float) -> None:
    simulation.clock.sleep(seconds)
    simulation.tick()


def _send(simulation: Simulation, *, context: str, write: Write) -> bool:
    """As kubectl would, to the object as it is now. Returns whether the object changed."""
    sandbox = simulation.sandboxes[context]
    if not (before := sandbox.peek(write.ref)):
        return False
    uid, version = before["metadata"]["uid"], before["metadata"]["resourceVersion"]
    sandbox.writer().send(replace(write, uid=uid, resource_version=version))
    changed = sandbox.peek(write.ref) != before
    simulation.tick()
    return changed


def play_out(
    playground: Playground, catalog: Catalog, state: RunState, key: str, fix: Fix
) -> list[Line]:
    """No guard stands in the way, as none would with kubectl. The drill itself is untouched."""
    lines = [Line("heading", "Tried on a copy of the clusters")]
    try:
        lines += _trial(playground, catalog, state, key, fix)
    except (Refusal, Unknown, KubeError) as error:
        lines.append(Line("warning", f"It could not be done: {sentence(str(error))}"))
    return [Line(tone, redact_text(text)) for tone, text in lines]


def _trial(
    playground: Playground, catalog: Catalog, state: RunState, key: str, fix: Fix
) -> Iterator[Line]:
    tried, untouched = playground.copy(), playground.copy()
    if not (plans := _plans(tried, catalog, state, key, fix)):
        yield Line("warning", "That is already set. The server would accept it and change nothing.")
        return
    for plan in plans:
        change = plan.change()
        yield Line("text", f"{change.object} on {change.context}")
        yield from diff_lines(change, MAX_FIELDS)
        _send(tried, context=plan.context, write=plan.write)
    written = _contents(tried)
    for each in (tried, untouched):
        _wait(each, WAIT_SECONDS)
    yield Line("text", f"{format_age(WAIT_SECONDS)} later, {_reaction(written, tried, untouched)}")
    yield _diagnosis(tried, catalog)
    patches = [plan for plan in plans if plan.write.method != "delete"]
    if patches and not any(_send(tried, context=x.context, write=x.write) for x in patches):
        text = "the server accepts it, the object stays the same, and no controller notices."
        yield Line("warning", f"Sent a second time, it does nothing: {text}")


def _plans(
    simulation: Simulation, catalog: Catalog, state: RunState, key: str, fix: Fix
) -> list[Plan]:
    clusters = simulated_clusters(simulation)
    target = state.targets[key].target
    reader = clusters.read()
    if not (obj := target.resource and reader.get(target.ref)):
        raise Unknown(f"{target} is not there")
    runbook = catalog.working(state.started.runbook).runbook
    base = Scope(View(clusters, reader), runbook, catalog.library, state.inputs)
    return plans_of(fix, key, base.on(obj))


def _reaction(
    written: dict[tuple[str, Ref], Object], tried: Simulation, control: Simulation
) -> str:
    """What has changed since the write, and would not have changed without it."""
    now, otherwise = _contents(tried), _contents(control)
    changed = [
        (now.get(key) or written[key])["kind"]
        for key in sorted(now.keys() | written.keys())
        if now.get(key) not in (written.get(key), otherwise.get(key))
    ]
    if not changed:
        return "the simulation shows no effect."
    kinds = (count(changed.count(kind), kind) for kind in dict.fromkeys(changed))
    return f"controllers have changed {listing(kinds)}."


def _diagnosis(simulation: Simulation, catalog: Catalog) -> Line:
    rows = triage(simulated_clusters(simulation), catalog).rows
    if not rows:
        return Line("text", "This time it worked, and triage finds no problem.")
    return Line("bad", f"Still broken: {sentence(rows[0].runbook.title)}")


def _contents(simulation: Simulation) -> dict[tuple[str, Ref], Object]:
    """Without revisions, which count every write to a cluster."""
    found = {}
    for name, sandbox in simulation.sandboxes.items():
        for obj in sandbox.objects():
            del obj["metadata"]["resourceVersion"]
            found[name, ref_of(obj)] = obj
    return found
