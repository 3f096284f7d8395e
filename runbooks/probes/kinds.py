"""Runs a probe and returns plain data. What cannot be read raises `Unknown`."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Self

from kube.access import PartialList
from kube.objects import Object, Ref, ref_of
from kube.shell import operand
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Undated, parse_duration
from runbooks.core.errors import LanguageError, Unknown, suggest
from runbooks.core.paths import dig, items_of, values_at
from runbooks.core.status import time_of_event
from runbooks.fleet.functions import FUNCTIONS
from runbooks.format.common import Side, listed
from runbooks.format.probes import Probe
from runbooks.language.conditions import Names, holds, select
from runbooks.language.expressions import evaluate, fill, render_whole, unexpected
from runbooks.probes.logs import DEFAULT_SINCE, LogQuery, about, by_object, read_logs
from runbooks.probes.readings import Reading

_AS_YAML = ("-o", "yaml")
_NOTHING = Probe(text="")


class ProbeScope(Names):
    """What a probe needs of a scope. `values` remembers what has been worked out."""

    moment: datetime
    probes: Mapping[str, Probe]
    values: dict[object, Any]
    readings: list[Reading]

    @property
    def subject(self) -> Any:
        """What a condition's `field` is read from."""
        raise NotImplementedError

    @property
    def cause(self) -> Any:
        """The case that applies to the target, or None."""
        raise NotImplementedError

    def runnable(self, command: str) -> str:
        """A command to paste, with the options that lead it the same way to its cluster."""
        raise NotImplementedError

    def reader(self, side: Side) -> CachedReader:
        raise NotImplementedError

    def among_shared(self, name: str) -> Self:
        raise NotImplementedError


def run_probe(probe: Probe, scope: ProbeScope) -> Any:
    try:
        return _KINDS[probe.kind](probe, scope)
    except Unknown:
        raise
    except Exception as error:
        raise unexpected(error) from None


def _text(template: str | None, scope: ProbeScope) -> str:
    """An empty name or namespace would silently widen the question."""
    if template is None:
        return ""
    if value := str(fill(template, scope)):
        return value
    raise Unknown(f"{template} is empty")


def _get(probe: Probe, scope: ProbeScope) -> Object | None:
    reader = scope.reader(probe.side)
    ref = Ref(probe.get or "", _text(probe.namespace, scope), _text(probe.name, scope))
    if ref.resource == "secrets":
        found = reader.get(ref) if probe.keys else reader.secret(ref.namespace, ref.name)
        arguments: tuple[str, ...] = ("get", ref.resource, operand(ref.name))
    else:
        found, arguments = reader.get(ref), ("get", ref.resource, operand(ref.name), *_AS_YAML)
    scope.readings.append(Reading(reader.endpoint, ref.namespace, arguments, found, probe.side))
    return found


def _list(probe: Probe, scope: ProbeScope) -> list[Object]:
    reader, resource = scope.reader(probe.side), probe.list_ or ""
    namespace, labels = _text(probe.namespace, scope), _text(probe.labels, scope)
    fields = [(path, fill(value, scope)) for path, value in (probe.fields or {}).items()]
    if fields and not labels:
        found = reader.having(resource, namespace, *fields.pop(0))
    else:
        found = reader.find(resource, namespace, labels)
    for path, value in fields:
        found = type(found)(obj for obj in found if value in values_at(path)(obj))
    found = select(found, probe.where, scope)
    arguments = (
        "get",
        resource,
        *(("-l", labels) if labels else ()),
        *(() if namespace else ("-A",)),
    )
    scope.readings.append(Reading(reader.endpoint, namespace, arguments, found, probe.side))
    return found


def _events(probe: Probe, scope: ProbeScope) -> list[Object]:
    reader, found = scope.reader(probe.side), []
    objects = items_of(evaluate(probe.events or "", scope))
    whole = not isinstance(objects, PartialList)
    for obj in objects:
        # An entry of a BundleDeployment's status has its names at the top.
        names = obj.get("metadata") or obj
        namespace, name = names.get("namespace") or "default", names["name"]
        named = reader.having("events", namespace, "involvedObject.name", name)
        whole = whole and not isinstance(named, PartialList)
        own = [_event(each) for each in named if each["involvedObject"].get("kind") == obj["kind"]]
        own = select(own, probe.where, scope)
        arguments = ("get", "events", "--field-selector", f"involvedObject.name={name}")
        scope.readings.append(Reading(reader.endpoint, namespace, arguments, own, probe.side))
        found += own
    found.sort(key=lambda event: event["time"] or "")
    return found if whole else PartialList(found)


def _event(event: Object) -> Object:
    fields = {key: event.get(key) for key in ("type", "reason", "message", "count")}
    return {"time": time_of_event(event) or None, **fields}


def _logs(probe: Probe, scope: ProbeScope) -> list[Object]:
    reader, namespace = scope.reader(probe.side), _text(probe.namespace, scope)
    query = LogQuery(
        namespace=namespace,
        labels=_text(probe.logs, scope),
        containers=tuple(listed(probe.container)),
        matches=tuple(listed(probe.matches)),
        unless=tuple(listed(probe.unless)),
        since_seconds=parse_duration(probe.since or DEFAULT_SINCE),
    )
    # Every failing target may ask for the same controller's log.
    logs, matching = reader.once(query, lambda: read_logs(reader, query, scope.moment))
    for log in logs:
        run = ["--previous"] if log.previous else []
        arguments = ("logs", operand(log.pod), "-c", log.container, *run)
        scope.readings.append(Reading(reader.endpoint, namespace, arguments, log.lines, probe.side))
    if scope.present.is_guess and any(line["time"] for line in matching):
        raise Undated  # They may be older than `since`.
    if probe.about is None:
        return matching
    index = reader.once((query, "by object"), lambda: by_object(matching))
    return type(matching)(about(index, evaluate(probe.about, scope)))


def _call(probe: Probe, scope: ProbeScope) -> Any:
    if probe.call not in FUNCTIONS:
        raise LanguageError(f"unknown function `{probe.call}`. {suggest(probe.call, FUNCTIONS)}")
    arguments = {name: evaluate(source, scope) for name, source in (probe.with_ or {}).items()}
    reader = scope.reader(probe.side)
    result = FUNCTIONS[probe.call](reader, **arguments)
    if probe.side == "downstream" and isinstance(result, list):
        # A fix writes to the cluster on which its object was read.
        for obj in (each for each in result if dig(each, "kind") and dig(each, "metadata", "name")):
            ref = ref_of(obj)
            command = ("get", ref.resource, operand(ref.name), "--show-managed-fields", *_AS_YAML)
            scope.readings.append(Reading(reader.endpoint, ref.namespace, command, obj, probe.side))
    partial = any(isinstance(each, PartialList) for each in arguments.values())
    return PartialList(result) if partial and isinstance(result, list) else result


def _value(probe: Probe, scope: ProbeScope) -> Any:
    value = evaluate(probe.value or "", scope)
    return select(items_of(value), probe.where, scope) if probe.where else value


def chosen_row(probe: Probe, scope: ProbeScope) -> Probe:
    """The probe itself, or the first of its rows whose `when` holds."""
    while probe.first is not None:
        rows = (row for row in probe.first if holds(row.when, scope.subject, scope))
        probe = next(rows, _NOTHING)
    return probe


_KINDS: dict[str, Callable[[Probe, ProbeScope], Any]] = {
    "get": _get,
    "list_": _list,
    "events": _events,
    "logs": _logs,
    "call": _call,
    "value": _value,
    "holds": lambda probe, scope: holds(probe.holds, scope.subject, scope),
    "text": lambda probe, scope: render_whole(probe.text or "", scope),
    "first": lambda probe, scope: run_probe(chosen_row(probe, scope), scope),
}
