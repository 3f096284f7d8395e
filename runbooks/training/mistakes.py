"""Plays a wrong fix out on a copy of the drill's clusters, and says what came of it."""

from collections.abc import Iterator

from kube.errors import KubeError
from kube.objects import Object, Ref, ref_of
from kube.text.redaction import redact_text
from runbooks.actions.limits import Refusal
from runbooks.catalog import Catalog
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import format_age
from runbooks.core.errors import Unknown
from runbooks.core.wording import count, listing, sentence
from runbooks.engine.plan import Plan, plans_of
from runbooks.format.fixes import Fix
from runbooks.journal.state import RunState
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.report.narration import Line, diff_lines
from runbooks.simulation import Simulation
from runbooks.simulation.session import simulated_clusters
from runbooks.training.playground import Playground, send, wait
from runbooks.triage import triage

WAIT_SECONDS = 300
MAX_FIELDS = 3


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
        yield Line("warning", "It is so already. The server would answer 200 and change nothing.")
        return
    for plan in plans:
        change = plan.change()
        yield Line("text", f"{change.object} on {change.context}")
        yield from diff_lines(change, MAX_FIELDS)
        send(tried, context=plan.context, write=plan.write)
    written = _contents(tried)
    for each in (tried, untouched):
        wait(each, WAIT_SECONDS)
    yield Line("text", f"{format_age(WAIT_SECONDS)} later, {_reaction(written, tried, untouched)}")
    yield _diagnosis(tried, catalog)
    patches = [plan for plan in plans if plan.write.method != "delete"]
    if patches and not any(send(tried, context=x.context, write=x.write) for x in patches):
        text = "the server accepts it, the object stays the same, and no controller notices."
        yield Line("warning", f"Sent a second time, it does nothing: {text}")


def _plans(
    simulation: Simulation, catalog: Catalog, state: RunState, key: str, fix: Fix
) -> list[Plan]:
    clusters = simulated_clusters(simulation)
    target = state.targets[key].target
    reader = CachedReader(clusters.management)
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
        return Line("text", "This time it worked, as far as triage can see.")
    return Line("bad", f"Still broken: {sentence(rows[0].runbook.title)}")


def _contents(simulation: Simulation) -> dict[tuple[str, Ref], Object]:
    """Without revisions, which count every write to a cluster."""
    found = {}
    for name, sandbox in simulation.sandboxes.items():
        for obj in sandbox.objects():
            del obj["metadata"]["resourceVersion"]
            found[name, ref_of(obj)] = obj
    return found
