"""Checks that every expression compiles and reads only names that exist."""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from runbooks.catalog.written import Text, texts_in
from runbooks.core.clock import parse_duration
from runbooks.core.errors import Unknown, suggest
from runbooks.core.paths import parse_path
from runbooks.core.strict import KeyPath
from runbooks.core.versions import parse_range
from runbooks.fleet.functions import FUNCTIONS
from runbooks.fleet.installation import Installation
from runbooks.format.probes import Probe
from runbooks.format.runbook import SharedFile
from runbooks.language.expressions import references
from runbooks.language.patterns import compile_pattern
from runbooks.probes.causes import FoundCase
from runbooks.probes.delivery import StoppedDelivery
from runbooks.probes.scope import Agent, Scope

Mistakes = Iterator[tuple[KeyPath, str]]

_PARSERS: dict[str, Callable[[str], object]] = {
    "duration": parse_duration,
    "path": parse_path,
    "pattern": compile_pattern,
    "range": parse_range,
    "runbook": str,
}
# Each link takes some twenty frames of Python's stack.
MAX_CHAIN = 25
_AGES = ("older_than", "newer_than")


def check_texts(
    file: object, probes: Collection[str], members: Mapping[str, Collection[str]]
) -> Mistakes:
    """`members` gives the keys of `shared`, `inputs` and `before`."""
    names = {*Scope.NAMES, *probes}
    own = {"fleet": Installation.NAMES, "agent": Agent.NAMES, "cause": FoundCase.NAMES}
    own["delivery"] = StoppedDelivery.NAMES
    members = {name: keys for name, keys in own.items() if name not in probes} | dict(members)
    for text in texts_in(file):
        try:
            used = names_read(text)
        except (Unknown, ValueError) as error:
            yield text.path, str(error)
            continue
        for name, *key in used:
            if name not in names:
                yield text.path, f"`{name}` is not defined. {suggest(name, names)}"
            elif key and name in members and key[0] not in members[name]:
                advice = suggest(key[0], members[name])
                yield text.path, f"`{name}.{key[0]}` is not defined. {advice}"
            elif text.path[0] in ("detect", "notices", "cases") and name in (
                "inputs",
                "before",
                "fixed_at",
            ):
                yield text.path, f"`{name}` has no value yet in `{text.path[0]}`. Use it in a step."
            elif name in ("cause", "match") and name not in probes and isinstance(file, SharedFile):
                yield text.path, f"`{name}` belongs to one runbook. Use it there."


def check_probes(
    probes: Mapping[str, Probe], *, shared: bool, beside: Mapping[str, Probe] | None = None
) -> Mistakes:
    for name, probe in probes.items():
        if name in Scope.RESERVED:
            yield ("probes", name), f"`{name}` is a built-in name. Choose another."
        if probe.when or probe.if_:
            yield ("probes", name), "`when` and `if` belong to a row of `first`. Move them there."
        yield from _check_calls(probe, ("probes", name))
    known, needs = {**(beside or {}), **probes}, {}
    pending = [*probes, *(() if shared else known)]
    for name in pending:
        if name in known and name not in needs:
            needs[name] = _probes_read_by(known[name], shared)
            pending += needs[name]
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        circle = error.args[1]
        yield (
            ("probes", circle[0]),
            f"these need each other: {', '.join(circle)}. Break the circle.",
        )
        return
    depths: dict[str, int] = {}
    for name in filter(needs.__contains__, order):
        depths[name] = 1 + max((depths.get(each, 0) for each in needs[name]), default=0)
        if depths[name] == MAX_CHAIN + 1:
            problem = f"it ends a chain of more than {MAX_CHAIN} probes. Join some of them."
            yield ("probes", name), problem


def names_read(text: Text) -> frozenset[tuple[str, ...]]:
    if parse := _PARSERS.get(text.language):
        parse(text.source)
        return frozenset()
    if text.path and text.path[-1] in _AGES and "{" not in text.source:
        parse_duration(text.source)
    return references(text.source, template=text.language == "template")


def _probes_read_by(probe: Probe, shared: bool) -> set[str]:
    try:
        used = [reference for text in texts_in(probe) for reference in names_read(text)]
    except (Unknown, ValueError):
        return set()
    return {each[-1] if shared and each[0] == "shared" else each[0] for each in used}


def _check_calls(probe: Probe, at: KeyPath) -> Mistakes:
    if probe.call and (problem := _call_problem(probe.call, probe.with_ or {})):
        yield (*at, "call"), problem
    for index, row in enumerate(probe.first or ()):
        yield from _check_calls(row, (*at, "first", index))


def _call_problem(name: str, arguments: Collection[str]) -> str:
    if name not in FUNCTIONS:
        return f"unknown function `{name}`. {suggest(name, FUNCTIONS)}"
    signature = inspect.signature(FUNCTIONS[name])
    try:
        signature.bind(None, **dict.fromkeys(arguments))
    except TypeError:
        return f"`{name}` takes these under `with`: {', '.join(list(signature.parameters)[1:])}."
    return ""
