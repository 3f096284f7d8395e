"""Rules out most objects for a rule at once, by a test that many rules share.

A screen is a set of simple conditions, of which one must hold if the rule's conditions do.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from kube.objects import Object
from runbooks.core.errors import Unknown
from runbooks.format.common import listed
from runbooks.format.conditions import Condition
from runbooks.format.runbook import Rule
from runbooks.language.conditions import holds
from runbooks.probes.scope import Scope

# The keys of a condition that reads nothing but the object.
Simple = tuple[tuple[str, Any], ...]


def screened(objects: list[Object], rule: Rule, base: Scope) -> Iterator[Object]:
    """Every object for which the rule may hold, or be unknown. One may come twice."""
    ways = [rule.where, *([rule.confirm] if rule.confirm_suffices and rule.confirm else [])]
    if not (screen := _of_any([_of_all(each) for each in ways])):
        yield from objects
    for simple in screen:
        yield from _passing(objects, simple, base)


def _passing(objects: list[Object], simple: Simple, base: Scope) -> list[Object]:
    conditions, reads_target = [_condition(simple)], "differs_from" in dict(simple)

    def may_hold(obj: Object) -> bool:
        try:
            return holds(conditions, obj, base.on(obj) if reads_target else base)
        except Unknown:
            return True

    # The list is kept too, so that no other gets its id.
    key = simple, id(objects)
    return base.view.management.once(key, lambda: (objects, list(filter(may_hold, objects))))[1]


@cache
def _condition(simple: Simple) -> Condition:
    return Condition(**dict(simple))


def _of_all(conditions: list[Condition]) -> list[Simple]:
    return next(filter(None, (_of_one(each) for each in conditions)), [])


def _of_any(screens: list[list[Simple]]) -> list[Simple]:
    return [each for screen in screens for each in screen] if all(screens) else []


def _of_one(c: Condition) -> list[Simple]:
    if c.of or c.if_unknown:
        return []
    if c.condition and c.status is not None:
        return [(("condition", each), ("status", c.status)) for each in listed(c.condition)]
    if c.field_ and c.is_:
        return [(("field_", c.field_), ("is_", c.is_))]
    if c.field_ and (other := c.differs_from) and _is_field_of_target(other):
        return [(("field_", c.field_), ("differs_from", other))]
    if c.any_:
        return _of_any([_of_one(each) for each in c.any_])
    return _of_all(c.all_ or [])


def _is_field_of_target(expression: str) -> bool:
    name, *keys = expression.split(".")
    return name == "target" and all(each.isidentifier() for each in keys)
