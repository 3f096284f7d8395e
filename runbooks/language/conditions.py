"""Evaluates conditions in three-valued logic: true, false, or `Unknown` raised.

Each is compiled once into a closure, because triage runs them over every object.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Self, TypeVar

from kube.access import PartialList
from runbooks.core.booleans import is_same
from runbooks.core.clock import Undated, parse_duration, parse_time
from runbooks.core.errors import LanguageError, Unknown
from runbooks.core.paths import Facts, dig, items_of, values_at
from runbooks.core.status import is_leftover
from runbooks.core.versions import in_ranges
from runbooks.format.common import given, listed
from runbooks.format.conditions import MESSAGE_TESTS, TESTS, TIME_TESTS, Condition
from runbooks.language import patterns
from runbooks.language.addresses import is_loopback
from runbooks.language.cases import CaseIndex
from runbooks.language.expressions import evaluate, fill, unexpected
from runbooks.language.filters import as_text
from runbooks.language.partial import not_whole

T = TypeVar("T")


class Names(Facts):
    """What conditions need of a scope."""

    cases: CaseIndex
    honours_if_unknown = True

    def about(self, item: Any) -> Self:
        raise NotImplementedError


Test = Callable[[Any, Names], bool]

# A condition without a time never ages, so a rule that waited for it would stay quiet forever.
_LONG_AGO = "1970-01-01T00:00:00Z"

SHAPES: dict[str, Callable[[Any], bool]] = {
    "set": bool,
    "unset": lambda value: not value,
    "absent": lambda value: value is None,
    "list": lambda value: isinstance(value, list),
    "map": lambda value: isinstance(value, dict),
    "loopback": lambda value: bool(value) and is_loopback(value),
}


def holds(conditions: list[Condition] | None, subject: Any, scope: Names) -> bool:
    """Whether all hold. One that is false decides, even if another is unknown."""
    unknown = None
    for condition in conditions or ():
        try:
            test = condition.__dict__.get("test") or _compile(condition)
            if not test(subject, scope):
                return False
        except Unknown as error:
            unknown = unknown or error
        except Exception as error:
            unknown = unknown or unexpected(error)
    if unknown:
        raise unknown
    return True


def select(items: list[Any], where: list[Condition] | None, scope: Names) -> list[Any]:
    if not where:
        return items
    chosen = [item for item in items if holds(where, item, scope.about(item))]
    return PartialList(chosen) if isinstance(items, PartialList) else chosen


def obstacles(conditions: list[Condition] | None, subject: Any, scope: Names) -> list[Any]:
    """The items for which a `none` among these conditions is false."""
    found = []
    for condition in conditions or ():
        found += obstacles(condition.all_, subject, scope)
        with suppress(Unknown):
            if condition.none:
                found += select(items_of(evaluate(condition.none, scope)), condition.where, scope)
    return found


def _any(items: Iterable[T], test: Callable[[T], bool]) -> bool:
    """One that is true decides, even if another is unknown."""
    unknown = None
    for item in items:
        try:
            if test(item):
                return True
        except Unknown as error:
            unknown = unknown or error
    if unknown:
        raise unknown
    return False


def _compile(condition: Condition) -> Test:
    test = _build(condition)
    if of := condition.of:
        inner = test

        def test(_: Any, scope: Names) -> bool:
            subject = evaluate(of, scope)
            return inner(subject, scope) or _false_if_whole(subject, of)

    if condition.if_unknown is not None:
        test = partial(_or_else, test, condition.if_unknown)
    condition.__dict__["test"] = test
    return test


def _or_else(test: Test, if_unknown: bool, subject: Any, scope: Names) -> bool:
    """An age that is only a guess, and a mistake in the runbook, are never passed over."""
    try:
        return test(subject, scope)
    except (Undated, LanguageError):
        raise
    except Unknown:
        if not scope.honours_if_unknown:
            raise
        return if_unknown


def _build(c: Condition) -> Test:
    if c.field_ is not None:
        return _field(c)
    if c.condition is not None:
        return _status_condition(c)
    if c.age is not None:
        test = partial(_older_than if c.age[0] == ">" else _newer_than, c.age[1:].strip())
        return lambda obj, scope: test(dig(obj, "metadata", "creationTimestamp"), scope)
    if c.some is not None:
        return partial(_some, c.some, c.where)
    if c.none is not None:
        none = partial(_some, c.none, c.where)
        return lambda subject, scope: not none(subject, scope)
    if (any_ := c.any_) is not None:
        return lambda subject, scope: _any(any_, lambda each: holds([each], subject, scope))
    if (not_ := c.not_) is not None:
        return lambda subject, scope: not holds([not_], subject, scope)
    if (expr := c.expr) is not None:
        return lambda _, scope: bool(evaluate(expr, scope))
    return partial(holds, c.all_)


def _some(source: str, where: list[Condition] | None, _: Any, scope: Names) -> bool:
    items = items_of(evaluate(source, scope))
    found = _any(items, lambda item: holds(where, item, scope.about(item)))
    return found or _false_if_whole(items, source)


def _false_if_whole(items: Any, source: Any) -> bool:
    """That no item of a partial list fits says nothing about the others."""
    if isinstance(items, PartialList):
        raise not_whole(source)
    return False


def _whole(value: Any, source: Any) -> Any:
    _false_if_whole(value, source)
    return value


def _tests(condition: Condition, *names: str) -> list[Test]:
    return [partial(_TESTS[name], getattr(condition, name)) for name in given(condition, *names)]


def _field(condition: Condition) -> Test:
    values, tests = values_at(condition.field_ or "."), _tests(condition, *TESTS)

    def test(subject: Any, scope: Names) -> bool:
        for value in values(subject):
            for each in tests:
                if not each(value, scope):
                    break
            else:
                return True
        return False

    return test


def _status_condition(condition: Condition) -> Test:
    kinds = listed(condition.condition)
    status = None if condition.status is None else str(condition.status).capitalize()
    of_message = _tests(condition, *MESSAGE_TESTS)
    of_time = _tests(condition, *TIME_TESTS)

    def test(subject: Any, scope: Names) -> bool:
        for each in dig(subject, "status", "conditions") or ():
            matches = (status is None or each.get("status") == status) and each.get("type") in kinds
            if matches and not is_leftover(subject, each):
                time = each.get("lastTransitionTime") or each.get("lastUpdateTime") or _LONG_AGO
                if all(t(each.get("message"), scope) for t in of_message) and all(
                    t(time, scope) for t in of_time
                ):
                    return True
        return False

    return test


def _equals(wanted: Any, value: Any, scope: Names) -> bool:
    """Kubernetes leaves out a field that is false, zero or empty."""
    if type(wanted) is str and "{" in wanted:
        wanted = _whole(fill(wanted, scope), wanted)
    return not wanted if value is None else is_same(wanted, _whole(value, "the list"))


def _differs_from(source: str, value: Any, scope: Names) -> bool:
    value, other = _whole(value, "the list"), _whole(evaluate(source, scope), source)
    return bool((value or other) and value != other)


def _is_in(wanted: Any, value: Any, scope: Names) -> bool:
    items = items_of(fill(wanted, scope))
    return any(is_same(each, value) for each in items) or _false_if_whole(items, wanted)


def _matches(wanted: str | list[str], value: Any, _: Names) -> bool:
    return value is not None and any(patterns.search(p, as_text(value)) for p in listed(wanted))


def _explained_by(wanted: str, value: Any, scope: Names) -> bool:
    runbook, _, case_id = wanted.partition("/")
    cases = scope.cases.candidates(runbook, as_text(value)) if value else []
    return any(case.by_text_alone and case_id in ("", case.id) for case in cases)


def _matches_cases_of(wanted: str, value: Any, scope: Names) -> bool:
    runbook, _, case_id = wanted.partition("/")
    cases = scope.cases.matching(runbook, as_text(value)) if value else []
    return any(case_id in ("", case.id) for case in cases)


def _is_older(limit: str, time: str, scope: Names) -> bool:
    wanted = fill(limit, scope) if "{" in limit else limit
    seconds = parse_duration(wanted) if isinstance(wanted, str) else float(wanted)
    return scope.present.is_older(parse_time(time), seconds)


def _older_than(limit: str, time: Any, scope: Names) -> bool:
    return bool(time) and _is_older(limit, time, scope)


def _newer_than(limit: str, time: Any, scope: Names) -> bool:
    return bool(time) and not _is_older(limit, time, scope)


def _after(source: str, time: Any, scope: Names) -> bool:
    """Timestamps have whole seconds, so the same second counts."""
    return bool(time) and parse_time(time) >= parse_time(evaluate(source, scope))


_TESTS: dict[str, Callable[[Any, Any, Names], bool]] = {
    "is_": lambda shape, value, _: SHAPES[shape](value),
    "equals": _equals,
    "not_equals": lambda wanted, value, scope: not _equals(wanted, value, scope),
    "in_": _is_in,
    "matches": _matches,
    "explained_by": _explained_by,
    "matches_cases_of": _matches_cases_of,
    "differs_from": _differs_from,
    "older_than": _older_than,
    "newer_than": _newer_than,
    "after": _after,
    "above": lambda limit, value, scope: (value or 0) > float(fill(limit, scope)),
    "below": lambda limit, value, scope: (value or 0) < float(fill(limit, scope)),
    "version": lambda ranges, value, _: in_ranges(value or "", listed(ranges)),
}
