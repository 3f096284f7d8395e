"""Rules out most objects for a rule at once, by tests that many rules share.

A screen is a list of simple tests, of which one must pass if the rule's conditions hold.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from kube.objects import Object
from runbooks.core.errors import Unknown
from runbooks.core.names import CLUSTERS
from runbooks.core.paths import dig, items_of, values_at
from runbooks.fleet.deliveries import own_stop
from runbooks.fleet.identity import is_local
from runbooks.format.common import given, listed
from runbooks.format.conditions import MESSAGE_TESTS, Condition
from runbooks.format.runbook import Rule
from runbooks.language.conditions import SHAPES, holds
from runbooks.probes.scope import Scope

Passes = Callable[[Object], Any]

_SHARED_PROBE = re.compile(r"shared\.\w+")
_WORD = re.compile(r"[a-z][a-z-]*")
_FIELD_OF_TARGET = re.compile(r"target(\.(?!conditions)[A-Za-z]+)+")


class _Test(NamedTuple):
    """Equal tests are run once for all rules. With `about`, a message must fit that condition."""

    make: Callable[..., Passes]
    arguments: tuple[str, ...]
    about: Condition | None = None


def screened(objects: list[Object], rule: Rule, base: Scope) -> Iterator[Object]:
    """Every object for which the rule may hold, or be unknown. One may come twice."""
    if not (objects := base.view.focus.among(objects)):
        return
    screens = [_of_all(rule.where)]
    if rule.confirm_suffices and rule.confirm:
        # A Cluster's `confirm` needs its context, which the management cluster is for itself.
        is_blind = (rule.target or base.runbook.target) == CLUSTERS and not base.view.has_contexts
        screens.append([_Test(_is_local, ())] if is_blind else _of_all(rule.confirm))
    screen = _of_any(screens)
    # An older runbook may have a probe of its own by that name.
    if not screen or (_HAS_STOPPED in screen and "delivery" in base.probes):
        yield from objects
    for test in screen:
        passing = _passing(objects, test, base)
        yield from _chosen(passing, _has_message(base, test.about)) if test.about else passing


def _passing(objects: list[Object], test: _Test, base: Scope) -> list[Object]:
    def choose() -> tuple[list[Object], list[Object]]:
        # The list is kept too, so that no other gets its id.
        return objects, _chosen(objects, test.make(base, *test.arguments))

    return base.view.management.once((test.make, test.arguments, id(objects)), choose)[1]


def _chosen(objects: list[Object], passes: Passes) -> list[Object]:
    try:
        return list(filter(passes, objects))
    except (AttributeError, TypeError, ValueError):
        # A field has an odd type, and the rule itself will say so.
        return objects


def _of_all(conditions: list[Condition]) -> list[_Test]:
    return next(filter(None, map(_of_one, conditions)), [])


def _of_any(screens: list[list[_Test]]) -> list[_Test]:
    return [each for screen in screens for each in screen] if all(screens) else []


def _of_one(c: Condition) -> list[_Test]:
    if c.of == "delivery" and c.field_ and not c.if_unknown and _needs_a_value(c):
        return [_HAS_STOPPED]
    if c.of or c.if_unknown:
        return []
    if c.condition and c.status is not None:
        status, about = str(c.status).capitalize(), c if given(c, *MESSAGE_TESTS) else None
        return [_Test(_has_condition, (each, status), about) for each in listed(c.condition)]
    if c.field_ and c.is_:
        return [_Test(_has_shape, (c.field_, c.is_))]
    if c.field_ and c.differs_from and _FIELD_OF_TARGET.fullmatch(c.differs_from):
        return [_Test(_differs, (c.field_, *c.differs_from.split(".")[1:]))]
    if c.expr and _SHARED_PROBE.fullmatch(c.expr):
        return [_Test(_is_true, (c.expr,))]
    return _of_any(list(map(_of_one, c.any_))) if c.any_ else _of_all(c.all_ or [])


def _needs_a_value(c: Condition) -> bool:
    """Whether only plain words can satisfy it, so that a missing field cannot."""
    wanted = c.in_ if isinstance(c.in_, list) else [c.equals]
    return all(isinstance(each, str) and _WORD.fullmatch(each) for each in wanted)


def _has_stopped(base: Scope) -> Passes:
    view = base.view

    def passes(obj: Object) -> bool:
        try:
            with view.focus.on(obj):
                return bool(own_stop(view.management, view.present, obj))
        except Unknown:
            return True

    return passes


_HAS_STOPPED = _Test(_has_stopped, ())


def _has_condition(_: Scope, kind: str, status: str) -> Passes:
    def passes(obj: Object) -> bool:
        for each in dig(obj, "status", "conditions") or ():
            if each.get("status") == status and each.get("type") == kind:
                return True
        return False

    return passes


def _has_message(base: Scope, about: Condition) -> Passes:
    """Thousands of objects can have the same message, which is then tested once."""
    tests = {name: getattr(about, name) for name in given(about, *MESSAGE_TESTS)}
    conditions = [Condition(field_=".", **tests)]
    fits = cache(lambda message: _may_hold(conditions, message, base))
    return lambda obj: any(
        fits(each.get("message")) for each in items_of(dig(obj, "status", "conditions"))
    )


def _has_shape(_: Scope, path: str, shape: str) -> Passes:
    values, has_it = values_at(path), SHAPES[shape]
    return lambda obj: any(map(has_it, values(obj)))


def _differs(_: Scope, path: str, *keys: str) -> Passes:
    values = values_at(path)
    return lambda obj: values(obj) != [dig(obj, *keys)]


def _is_true(base: Scope, expression: str) -> Passes:
    conditions = [Condition(expr=expression)]

    def passes(obj: Object) -> bool:
        with base.view.focus.on(obj):
            return _may_hold(conditions, obj, base.on(obj))

    return passes


def _is_local(_: Scope) -> Passes:
    return is_local


def _may_hold(conditions: list[Condition], subject: Any, scope: Scope) -> bool:
    try:
        return holds(conditions, subject, scope)
    except Unknown:
        return True
