"""Which fields objects have, learnt from scenarios, since no schema is at hand offline."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from runbooks.simulation import Scenario
from runbooks.simulation.changes import build_clusters
from runbooks.simulation.cluster import SimulatedCluster
from runbooks.simulation.model import Trigger
from runbooks.simulation.patterns import Pattern, parse_field, parse_pattern
from runbooks.simulation.reactions import Watcher, rules_of

# Every object may have these, whether or not a scenario shows them.
_METADATA: dict[str, Any] = {
    **dict.fromkeys(("name", "namespace", "uid", "resourceVersion", "generation", "generateName")),
    **dict.fromkeys(("creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds")),
    "labels": {},
    "annotations": {},
    "finalizers": [],
    "managedFields": [],
    "ownerReferences": [dict.fromkeys(("apiVersion", "kind", "name", "uid", "controller"))],
}


@dataclass
class Shape:
    """All the values seen at one place. A `closed` one can have no other keys."""

    keys: dict[str, "Shape"] = field(default_factory=dict)
    item: "Shape | None" = None
    closed: bool = False
    # Only kept for `type`, which names conditions.
    texts: set[str] = field(default_factory=set)

    def add(self, value: Any) -> "Shape":
        if isinstance(value, dict):
            for key, each in value.items():
                child = self.keys.setdefault(str(key).removesuffix("!"), Shape()).add(each)
                if key == "type" and isinstance(each, str):
                    child.texts.add(each)
        elif isinstance(value, list):
            self.item = self.item or Shape()
            for each in value:
                self.item.add(each)
        return self


def closed(*keys: str) -> Shape:
    return Shape({key: Shape() for key in keys}, closed=True)


def shape_of_type(hint: Any) -> Shape | None:
    """None for a Kubernetes object, whose kind the type does not tell."""
    if is_typeddict(hint):
        hints = get_type_hints(hint).items()
        return Shape({key: shape_of_type(each) or Shape() for key, each in hints}, closed=True)
    if get_origin(hint) in (list, Sequence) and (item := shape_of_type(get_args(hint)[0])):
        return Shape(item=item)
    return Shape(closed=True) if hint in (str, bool, int) else None


class Samples:
    """`resources` has a shape for each resource that a scenario holds; `any` covers them all."""

    def __init__(self) -> None:
        self.resources: defaultdict[str, Shape] = defaultdict(_object_shape)
        self.any = _object_shape()
        self._installations: set[object] = set()

    def add(self, scenario: Scenario, now: datetime) -> None:
        """Raises FormatError if its clusters cannot be built."""
        by_name = build_clusters(scenario, now)
        clusters = by_name.values()
        first = scenario.installation not in self._installations
        self._installations.add(scenario.installation)
        for cluster in clusters:
            for ref in {*cluster.touched, *(cluster.healthy if first else ())}:
                self._add(ref.resource, cluster.peek(ref) or cluster.healthy.get(ref))
        for rule in rules_of(scenario, by_name):
            for kind, data in _mentioned(rule):
                for resource in _resources(kind, clusters):
                    self._add(resource, data)

    def _add(self, resource: str, data: Any) -> None:
        self.resources[resource].add(data)
        self.any.add(data)


def _object_shape() -> Shape:
    shape = Shape().add({"apiVersion": "", "kind": "", "metadata": _METADATA})
    shape.keys["metadata"].closed = True
    return shape


def _mentioned(rule: Watcher) -> Iterable[tuple[str, Any]]:
    """What a reaction writes, and the field that it waits for, by kind."""
    for changes in (rule.named, rule.own):
        parts = filter(None, (changes.management, *changes.downstream.values()))
        for obj in (obj for part in parts for obj in part.objects):
            yield obj.get("kind") or parse_pattern(obj["like"]).kind, obj
    trigger = rule.when
    if isinstance(trigger, Trigger) and trigger.field and "[" not in trigger.field:
        data: Any = None
        for key in reversed(parse_field(trigger.field)):
            data = {key: data}
        yield parse_pattern(trigger.object).kind, data


def _resources(kind: str, clusters: Iterable[SimulatedCluster]) -> set[str]:
    return {ref.resource for cluster in clusters for ref in cluster.refs(Pattern(kind, "*", "*"))}
