"""Checks names against those in the scenarios, since a misspelt one would read as healthy.

The fields of objects are learnt from scenarios, since no schema is at hand offline. A name that no
scenario has is an error if it cannot exist, or is a slip away from one that does. Otherwise it is
a warning: it may be right, but no test shows that.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints, is_typeddict

from runbooks.core.errors import suggest
from runbooks.core.paths import Having, Segment
from runbooks.core.strict import KeyPath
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


def shape_of_type(hint: Any, any_object: Shape) -> Shape | None:
    """None for a single Kubernetes object, whose kind the type does not tell."""
    if is_typeddict(hint):
        hints = get_type_hints(hint).items()
        shapes = {key: shape_of_type(each, any_object) or Shape() for key, each in hints}
        return Shape(shapes, closed=True)
    if get_origin(hint) is list:
        return Shape(item=shape_of_type(get_args(hint)[0], any_object) or any_object)
    return Shape(closed=True) if hint in (str, bool, int) else None


class Samples:
    """`resources` has a shape for each resource that a scenario contains; `any` covers them all."""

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


class Doubt(NamedTuple):
    path: KeyPath
    message: str
    is_error: bool


class Speller:
    """A shape of None is one that is not known, and nothing below it is doubted."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self.doubts: list[Doubt] = []

    def resource(self, resource: str, at: KeyPath) -> Shape | None:
        known = self.samples.resources
        if resource in known:
            return known[resource]
        plural, _, group = resource.partition(".")
        in_full = [each for each in known if not group and each.partition(".")[0] == plural]
        same_group = {x.partition(".")[0]: x for x in known if x.partition(".")[2] == group}
        same_plural = {x.partition(".")[2]: x for x in known if x.partition(".")[0] == plural}
        slip = same_group.get(_slip(plural, same_group)) or same_plural.get(
            _slip(group, same_plural)
        )
        self._doubt(at, f"the resource `{resource}`", min(in_full, default=slip or ""))
        return None

    def follow(self, shape: Shape | None, path: Iterable[Segment], at: KeyPath) -> Shape | None:
        for segment in path:
            if isinstance(segment, str):
                shape = self.key(shape, segment, at)
            else:
                shape = shape and shape.item
                if isinstance(segment, Having):
                    self.key(shape, segment.key, at)
        return shape

    def key(self, shape: Shape | None, key: str, at: KeyPath) -> Shape | None:
        if shape is None:
            return None
        if key in shape.keys:
            return shape.keys[key]
        if shape.item and not shape.keys:
            advice = "Take an item first: `[0]`, or `[]` in a field path."
            self.doubts.append(Doubt(at, f"`{key}` is read from a list. {advice}", True))
        elif shape.closed:
            self.doubts.append(
                Doubt(at, f"there is no `{key}` here. {suggest(key, shape.keys)}", True)
            )
        else:
            self._doubt(at, f"a field `{key}` there", _slip(key, shape.keys))
        return None

    def condition(self, shape: Shape | None, kinds: list[str], at: KeyPath) -> Shape | None:
        entry = self.follow(shape, ("status", "conditions", 0), at)
        known = entry.keys["type"].texts if entry and "type" in entry.keys else None
        for kind in kinds:
            if known is not None and kind not in known:
                self._doubt(at, f"a condition `{kind}` there", _slip(kind, known))
        return entry

    def _doubt(self, at: KeyPath, what: str, slip: str) -> None:
        if slip:
            advice = f"Did you mean `{slip}`? If not, add it to a scenario."
        else:
            advice = "No test would notice a typo in it. Add it to a scenario."
        self.doubts.append(Doubt(at, f"no scenario contains {what}. {advice}", bool(slip)))


def _slip(word: str, known: Collection[str]) -> str:
    """The known word that differs by its case, or by a letter or two."""
    lowered = {each.lower(): each for each in known if abs(len(each) - len(word)) <= 2}
    cutoff = max(0.75, 1 - 2 / (len(word) or 1))
    close = get_close_matches(word.lower(), lowered, n=1, cutoff=cutoff)
    return lowered[close[0]] if close else ""
