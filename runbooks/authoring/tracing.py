"""Follows each path in a runbook to the shape that it reads, for the speller to judge."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_type_hints

import msgspec
from jinja2 import nodes

from runbooks.authoring.spelling import Shape, Speller, closed, shape_of_type
from runbooks.catalog.written import texts_in
from runbooks.core.errors import Unknown
from runbooks.core.names import RELATIVES
from runbooks.core.paths import parse_path
from runbooks.core.strict import KeyPath
from runbooks.fleet.functions import FUNCTIONS
from runbooks.format.common import listed
from runbooks.format.conditions import Condition
from runbooks.format.extension import Extension
from runbooks.format.fixes import Fix, StatusEdit
from runbooks.format.probes import Probe
from runbooks.format.runbook import Rule, Runbook, SharedFile
from runbooks.language.jinja import parse

# What `target`, `item` and loop variables stand for. `.` is the subject of conditions.
Bound = Mapping[str, Shape | None]

_EVENT = closed("time", "type", "reason", "message", "count")
_LOG_LINE = closed("time", "text", "message", "pod", "container", "previous")
_SAME_LIST = ("list", "reject", "rejectattr", "reverse", "select", "selectattr", "sort", "unique")
_LABEL = re.compile(r"(?:^|,)\s*!?([\w./-]+)\s*(?=!?=|in\b|notin\b|,|$)")


def trace(file: Runbook | SharedFile, shared: Mapping[str, Probe], speller: Speller) -> None:
    own = file.probes if isinstance(file, Runbook) else {}
    target: Shape | None = speller.samples.any
    if isinstance(file, Runbook):
        written = speller.resource(file.target, ("target",))
        target = written if len(file.target_resources) == 1 else target
        for index, resource in enumerate(file.other_targets):
            speller.resource(resource, ("other_targets", index))
        for index, resource in enumerate(file.requires.resources):
            speller.resource(resource, ("requires", "resources", index))
    _Tracer(own, shared, speller, target).walk(file, (), {"target": target, ".": target})


def trace_extension(
    file: Extension, runbook: Runbook, shared: Mapping[str, Probe], speller: Speller
) -> None:
    """`runbook` has the extension worked in."""
    target = speller.samples.any
    if len(runbook.target_resources) == 1:
        target = speller.samples.resources.get(runbook.target, target)
    _Tracer(runbook.probes, shared, speller, target).walk(file, (), {"target": target, ".": target})


class _Tracer:
    def __init__(
        self,
        own: Mapping[str, Probe],
        shared: Mapping[str, Probe],
        speller: Speller,
        target: Shape | None,
    ) -> None:
        self._own, self._shared, self._speller, self._target = own, shared, speller, target
        self._probed: dict[int, Shape | None] = {}

    def walk(self, part: Any, at: KeyPath, bound: Bound) -> None:
        if isinstance(part, list | dict):
            for key, each in part.items() if isinstance(part, dict) else enumerate(part):
                self.walk(each, (*at, key), bound)
        elif isinstance(part, msgspec.Struct):
            inner = self._enter(part, at, bound)
            for field in msgspec.structs.fields(part):
                value, path = getattr(part, field.name), (*at, field.encode_name)
                is_inside = isinstance(part, Rule | Fix) or field.name in ("where", "confirm")
                within = inner if is_inside else bound
                if any(isinstance(x, msgspec.Struct) for x in _members(value)):
                    self.walk(value, path, within)
                    continue
                for text in texts_in(value, path, field.type):
                    if text.language == "expression":
                        self._expression(text.source, text.path, within)
                    elif text.language == "template" and "{" in text.source:
                        self._template(text.source, text.path, within)

    def _enter(self, part: msgspec.Struct, at: KeyPath, bound: Bound) -> Bound:
        """Checks what the part itself names, and returns the names as they are inside it."""
        speller = self._speller
        match part:
            case Rule():
                target = self._target
                if part.target:
                    target = speller.resource(part.target, (*at, "target"))
                self._labels(target, part.labels, (*at, "labels"))
                return {"target": target, ".": target}
            case Condition():
                subject = self._expression(part.of, (*at, "of"), bound) if part.of else bound["."]
                if part.field_:
                    speller.follow(subject, parse_path(part.field_), (*at, "field"))
                if part.condition:
                    speller.condition(subject, listed(part.condition), (*at, "condition"))
                if source := part.some or part.none:
                    key = "some" if part.some else "none"
                    return _about(self._expression(source, (*at, key), bound), bound)
            case Probe():
                return _about(self._probe(part, at, bound), bound)
            case Fix():
                changed = self._expression(part.object, (*at, "object"), bound)
                return {**bound, "item": _item(changed)}
            case StatusEdit():
                entries = speller.follow(bound["item"], parse_path(part.each), (*at, "each"))
                return _about(entries, bound)
        return bound

    def _probe(self, probe: Probe, at: KeyPath, bound: Bound) -> Shape | None:
        if resource := probe.resource:
            shape = self._speller.resource(resource, (*at, probe.kind.rstrip("_")))
            if resource == "secrets":
                shape = closed("apiVersion", "kind", "type")
                if probe.keys:
                    shape.keys["keys"] = Shape()
                shape.keys["metadata"] = self._speller.samples.any.keys["metadata"]
            self._labels(shape, probe.labels, (*at, "labels"))
            for path in probe.fields or ():
                self._speller.follow(shape, parse_path(path), (*at, "fields", path))
            return shape if probe.get or not shape else Shape(item=shape)
        if probe.logs or probe.events:
            self._labels(self._speller.samples.resources.get("pods"), probe.logs, (*at, "logs"))
            return Shape(item=_LOG_LINE if probe.logs else _EVENT)
        if probe.call:
            result = get_type_hints(FUNCTIONS[probe.call])["return"]
            return shape_of_type(result, self._speller.samples.any)
        value = self._expression(probe.value, (*at, "value"), bound) if probe.value else None
        return Shape(item=_item(value)) if value and probe.where else value

    def _named_probe(self, probe: Probe | None, target: Shape | None) -> Shape | None:
        """Its own mistakes are reported where it is written, not where it is used."""
        if probe and id(probe) not in self._probed:
            before = len(self._speller.doubts)
            self._probed[id(probe)] = self._probe(probe, (), {"target": target, ".": target})
            del self._speller.doubts[before:]
        return self._probed.get(id(probe))

    def _labels(self, shape: Shape | None, selector: str | None, at: KeyPath) -> None:
        plain = re.sub(r"\{%.*%\}|\{\{.*?\}\}|\(.*?\)", "?", selector or "")
        for label in _LABEL.findall(plain):
            self._speller.follow(shape, ("metadata", "labels", label), at)

    def _expression(self, source: str, at: KeyPath, bound: Bound) -> Shape | None:
        return self._template(f"{{{{ {source.strip()} }}}}", at, bound)

    def _template(self, source: str, at: KeyPath, bound: Bound) -> Shape | None:
        with suppress(Unknown):
            shapes = [self._node(node, at, bound) for node in parse(source)]
            return shapes[-1] if shapes else None
        return None

    def _node(self, node: nodes.Node | None, at: KeyPath, bound: Bound) -> Shape | None:
        match node:
            case nodes.Name(name=name) if name in bound:
                return bound[name]
            case nodes.Name(name=name) if name in RELATIVES:
                return self._speller.samples.resources.get(RELATIVES[name])
            case nodes.Name(name=name):
                return self._named_probe(self._own.get(name), self._target)
            case nodes.Getattr(node=nodes.Name(name="shared"), attr=name):
                return self._named_probe(self._shared.get(name), self._speller.samples.any)
            case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str(key))):
                return self._speller.key(self._node(node.node, at, bound), key, at)
            case nodes.Getitem(arg=nodes.Const() | nodes.Neg()):
                holder = self._node(node.node, at, bound)
                return holder and holder.item
            case nodes.Filter():
                return self._filter(node, at, bound)
            case nodes.For():
                item = _item(self._node(node.iter, at, bound))
                single = getattr(node.target, "name", "")
                unpacked = dict.fromkeys(x.name for x in node.target.find_all(nodes.Name))
                bound = {**bound, **(unpacked or {single: item})}
        for child in node.iter_child_nodes(exclude=("iter",)) if node else ():
            self._node(child, at, bound)
        return None

    def _filter(self, node: nodes.Filter, at: KeyPath, bound: Bound) -> Shape | None:
        value = self._node(node.node, at, bound)
        for child in node.iter_child_nodes(exclude=("node",)):
            self._node(child, at, bound)
        given = [*node.args[:1], *(x.value for x in node.kwargs if x.key == "attribute")]
        word = next((x.value for x in given if isinstance(x, nodes.Const)), None)
        if isinstance(word, str):
            if node.name == "condition":
                return self._speller.condition(value, [word], at)
            if node.name in ("field", "selectattr", "rejectattr") or node.kwargs:
                found = self._speller.follow(_item(value), parse_path(word), at)
                if node.name in ("field", "map"):
                    return found and Shape(item=found)
        if node.name in ("first", "last"):
            return value and value.item
        return value if node.name in (*_SAME_LIST, "_counted") else None


def _item(shape: Shape | None) -> Shape | None:
    """A single object counts as a list of one."""
    return shape and (shape.item or shape)


def _about(items: Shape | None, bound: Bound) -> Bound:
    return {**bound, "item": _item(items), ".": _item(items)}


def _members(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else listed(value)
