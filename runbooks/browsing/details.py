"""What `kubectl describe` would say about a row that matters, and what fleetmedic has found."""

from collections.abc import Iterator
from contextlib import suppress

from kube.objects import Object, Ref, ref_of
from runbooks.browsing.deliveries import by_cluster, by_stop
from runbooks.browsing.sheets import Look, Row, cluster_label, safe_text
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.names import CLUSTERS
from runbooks.core.paths import dig, items_of
from runbooks.core.status import is_leftover, time_of_event
from runbooks.core.wording import count, listing
from runbooks.fleet.route import Stop
from runbooks.fleet.stages import locate
from runbooks.live.standing import Position, worst
from runbooks.live.timeline import edit_text
from runbooks.report.bars import BLOCKS
from runbooks.report.deliveries import STATE_TONES, group_lines, stages_line
from runbooks.report.narration import BLANK, Line
from runbooks.triage.deliveries import Delivery, delivery_of
from runbooks.triage.trace import source_note

MAX_EVENTS, MAX_MANAGERS, MAX_STOPS = 8, 3, 6
SHARE_WIDTH = 12
MESSAGE = 1000


def at_hand(look: Look, row: Row) -> list[Line]:
    """It sends no request."""
    lines = list(row.lines)
    with suppress(Unknown), odd_fields_as_unknown():
        positions = look.picture.standing.of(row.ref) if row.ref and not row.on else []
        if row.position:
            positions = [row.position]
        elif positions[1:]:
            lines += by_stage(positions, of_cluster=bool(row.ref and row.ref.resource == CLUSTERS))
        if (first := worst(positions)) and (first.stop or not positions[1:]):
            lines += group_lines([_delivery(look, first)], look.view.moment)
        if first and not (row.ref and row.ref.resource == CLUSTERS):
            lines += _settings(first.source)
    found, status = [], []
    if finding := row.finding:
        found.append(Line("heading", f"Finding: {finding.runbook.title} ({finding.target.short})"))
        found += [Line("text", each) for each in finding.statements]
    with suppress(Unknown), odd_fields_as_unknown():
        status = _status(row.obj) if row.obj else []
    is_pod = row.ref and row.ref.resource == "pods"
    return [*lines, *status, *found] if is_pod else [*lines, *found, *status]


def spaced(lines: list[Line]) -> list[Line]:
    """With an empty line before each heading but the first."""
    parts = ([BLANK, x] if n and x.tone == "heading" else [x] for n, x in enumerate(lines))
    return [line for part in parts for line in part]


def read_now(look: Look, row: Row) -> list[Line]:
    """The stages that could be checked, who wrote the object, and its events."""
    lines = []
    try:
        with odd_fields_as_unknown():
            if row.position:
                unchecked = locate(row.position.route(look.view)).unchecked
                lines += [BLANK, stages_line(_delivery(look, row.position), unchecked)]
            if row.ref and row.ref.resource not in ("events", "secrets"):
                reader = look.side_reader(row.on)
                if obj := row.obj or reader.get(row.ref):
                    lines += [] if row.obj else _status(obj)
                    lines += _managers(look, reader, row.ref)
                    lines += _events(look, reader, obj)
                else:
                    lines.append(Line("warning", "The object does not exist."))
    except Unknown as error:
        lines.append(Line("quiet", safe_text(f"Could not read more: {error}")))
    return lines


def by_stage(positions: list[Position], *, of_cluster: bool = False) -> Iterator[Line]:
    """A bar for each place at which deliveries stand. A source counts its clusters."""
    counted = positions if of_cluster else by_cluster(positions)
    groups, noun = list(by_stop(counted).items()), "bundle" if of_cluster else "cluster"
    for (state, stage), group in groups[:MAX_STOPS]:
        share = BLOCKS[state] * max(SHARE_WIDTH * len(group) // len(counted), 1)
        names = (_name(each, of_cluster=of_cluster) for each in group if stage)
        where = f"{state} at {stage}: {listing(names, 3)}" if stage else state
        number = count(group, noun) if of_cluster or group[0].cluster else "all clusters"
        sign = {"text": "… "}.get(STATE_TONES[state], "")
        yield Line(STATE_TONES[state], f"{sign}{share:<{SHARE_WIDTH}} {number} {where}")
    if rest := groups[MAX_STOPS:]:
        yield Line("quiet", f"And {count(rest, 'more stage')}.")


def _name(position: Position, *, of_cluster: bool) -> str:
    if of_cluster or not position.cluster:
        return ref_of(position.bundle or position.source).name
    return safe_text(cluster_label(position.cluster))


def _delivery(look: Look, position: Position) -> Delivery:
    return delivery_of(position.route(look.view), position.stop or Stop("in-sync", "delivered", ""))


def _settings(source: Object) -> Iterator[Line]:
    if dig(source, "spec", "paused"):
        yield Line("warning", f"The {source['kind']} is paused, so new versions are held back.")
    if note := source_note(source):
        yield Line("warning", safe_text(note, MESSAGE))


def _status(obj: Object) -> list[Line]:
    lines, plain = list(_container_faults(obj)), []
    if obj["kind"] == "Event":
        return [Line("text", safe_text(str(obj.get("message")), MESSAGE))]
    for each in items_of(dig(obj, "status", "conditions")):
        state = f"{each.get('type')}={each.get('status')}"
        if message := each.get("message"):
            over = " (this error is over)" if is_leftover(obj, each) else ""
            lines.append(Line("text", f"{safe_text(state)}{over}: {safe_text(message, MESSAGE)}"))
        else:
            plain.append(state)
    lines += [Line("quiet", safe_text(", ".join(plain)))] if plain else []
    return [Line("heading", f"Status of the {obj['kind']}"), *lines] if lines else []


def _container_faults(pod: Object) -> Iterator[Line]:
    states = {
        ("state", "waiting"): "is waiting",
        ("state", "terminated"): "has ended",
        ("lastState", "terminated"): "last ended",
    }
    for field in ("initContainerStatuses", "containerStatuses"):
        for status in items_of(dig(pod, "status", field)):
            for path, words in states.items():
                if (state := dig(status, *path)) and state.get("reason") != "Completed":
                    facts = ": ".join(str(state[x]) for x in ("reason", "message") if state.get(x))
                    text = f"The container {status['name']} {words}: {facts}"
                    yield Line("bad", safe_text(text, MESSAGE))


def _managers(look: Look, reader: CachedReader, ref: Ref) -> Iterator[Line]:
    entries = []
    with suppress(Unknown):
        entries = [x for x in reader.managed_fields(ref) if x.get("subresource") != "status"]
    entries.sort(key=lambda each: str(each.get("time")), reverse=True)
    yield from [Line("heading", "Last writes")] if entries else []
    for each in entries[:MAX_MANAGERS]:
        yield Line("text", safe_text(f"{look.age(each.get('time'))} ago: {edit_text(each)}"))


def _events(look: Look, reader: CachedReader, obj: Object) -> Iterator[Line]:
    _, namespace, name = ref_of(obj)
    named = reader.having("events", namespace or "default", "involvedObject.name", name)
    own = [each for each in named if dig(each, "involvedObject", "kind") == obj["kind"]]
    yield from [Line("heading", "Events")] if own else []
    for event in sorted(own, key=time_of_event, reverse=True)[:MAX_EVENTS]:
        message = safe_text(str(event.get("message")), MESSAGE)
        text = f"{look.age(time_of_event(event))} ago, {safe_text(str(event.get('reason')))}: "
        yield Line("warning" if event.get("type") == "Warning" else "text", text + message)
