"""Reactions as written, turned into rules that watch the clusters."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import UNSET

from kube.objects import Object, Ref
from runbooks.core.errors import Unknown
from runbooks.language import patterns
from runbooks.simulation.cluster import SimulatedCluster
from runbooks.simulation.installation import named_reaction
from runbooks.simulation.loader import Origin, Scenario
from runbooks.simulation.model import MANAGEMENT, Changes, Reaction, Trigger, TriggerCondition
from runbooks.simulation.patterns import field_at, parse_pattern


class Watcher:
    """One trigger, with the changes that follow it. It remembers what it saw last."""

    def __init__(
        self,
        reaction: Reaction,
        named: Changes,
        own: Changes,
        origin: Origin,
        clusters: Mapping[str, SimulatedCluster],
    ) -> None:
        self.when, self.after = reaction.when, reaction.after or 0
        self.named, self.own, self.origin = named, own, origin
        self._conditions, self._clusters = reaction.if_, clusters
        self._seen: dict[Ref, Any] = {}

    def notice(self) -> list[tuple[Any, Object | None]]:
        """The value and the object of each event since the last call."""
        when = self.when
        if not isinstance(when, Trigger) or when.manual:
            return []
        objects = self._clusters[when.on].find(parse_pattern(when.object or when.deleted))
        before = self._seen
        self._seen = {r: field_at(o, when.field or "metadata.uid") for r, o in objects.items()}
        if when.deleted:
            return [(ref.name, None) for ref, uid in before.items() if self._seen.get(ref) != uid]
        return [
            (value, objects[ref])
            for ref, value in self._seen.items()
            if value != before.get(ref) and when.equals in (UNSET, value)
        ]

    def allows(self, watched: Object | None, manual_steps: Collection[str]) -> bool:
        try:
            return all(self._holds(each, watched, manual_steps) for each in self._conditions)
        except Unknown as error:
            raise self.origin.at("if").error(f"{error}. Simplify it.") from None

    def _holds(self, test: TriggerCondition, watched: Object | None, done: Collection[str]) -> bool:
        if test.manual:
            return test.manual in done
        objects = [watched] if watched else []
        if test.object:
            objects = list(self._clusters[test.on].find(parse_pattern(test.object)).values())
        if not objects:
            return test.is_ == "unset"
        return all(_passes(test, field_at(o, test.field) if test.field else o) for o in objects)


def _passes(test: TriggerCondition, value: Any) -> bool:
    if test.is_:
        return (value in (None, "", [], {})) == (test.is_ == "unset")
    if test.matches:
        return value is not None and patterns.search(test.matches, str(value)) is not None
    return bool(value == test.equals)


def rules_of(scenario: Scenario, clusters: Mapping[str, SimulatedCluster]) -> list[Watcher]:
    rules = []
    for written, origin in scenario.reactions:
        for reaction in written.for_each_subject():
            for step, named, own in _steps(reaction, scenario):
                _check_watched(step, scenario, clusters, origin)
                rules.append(Watcher(step, named, own, origin, clusters))
    return rules


def _steps(reaction: Reaction, scenario: Scenario) -> Iterator[tuple[Reaction, Changes, Changes]]:
    """The author's `if`, `after` and changes belong to a named reaction's last step."""
    if not reaction.use:
        yield reaction, Changes(), reaction
        return
    subject = str(reaction.for_)
    simulated = subject in scenario.clusters
    *first, last = (
        msgspec.structs.replace(step, when=reaction.when, if_=[]) if reaction.when else step
        for step in named_reaction(scenario.installation, reaction.use, subject, simulated)
    )
    after = last.after if reaction.after is None else reaction.after
    for step in first:
        yield msgspec.structs.replace(step, after=min(step.after or 0, after or 0)), step, Changes()
    recovery = msgspec.structs.replace(last, after=after, if_=last.if_ + reaction.if_)
    yield recovery, last, reaction


def _check_watched(
    reaction: Reaction, scenario: Scenario, clusters: Mapping[str, SimulatedCluster], origin: Origin
) -> None:
    """A misspelt name would otherwise be a reaction that silently never fires."""
    when = reaction.when
    watches_field = isinstance(when, Trigger) and when.object
    if not watches_field and any(test.field and not test.object for test in reaction.if_):
        raise origin.at("if").error("this reaction watches no field. Name the `object`.")
    if not isinstance(when, Trigger) or when.manual:
        return
    pattern, cluster = parse_pattern(when.object or when.deleted), clusters[when.on]
    parts = (
        each.management if when.on == MANAGEMENT else each.downstream.get(when.on)
        for each, _ in scenario.reactions
    )
    created = (field_at(obj, "metadata.name") for part in parts if part for obj in part.objects)
    if not (
        cluster.refs(pattern)
        or any(map(pattern.matches, cluster.healthy))
        or pattern.name in created
    ):
        raise origin.at("when").error(f"{when.on} has no {pattern} to watch. Check the name.")
