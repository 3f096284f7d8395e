"""Which guards of a fix were seen to hold, for its review. Nothing here allows or stops a fix."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from runbooks.core.errors import Unknown
from runbooks.format.conditions import Condition
from runbooks.format.fixes import Guard
from runbooks.language.conditions import holds
from runbooks.probes.scope import Scope


class Checked(NamedTuple):
    """A guard is `assumed` if it lets the fix through only because of its `if_unknown`."""

    passed: list[str]
    assumed: list[str]


def checked_guards(guards: Sequence[Guard], scopes: Sequence[Scope]) -> Checked:
    """A guard that fails on any target, as an accepted risk does, is in neither list."""
    results: dict[str, set[str]] = {}
    for guard in guards:
        strict = [_without_defaults(each) for each in guard.that]
        own = results.setdefault(guard.checks, set())
        own.update(_result(guard, strict, scope) for scope in scopes)
    return Checked(
        [text for text, own in results.items() if own == {"passed"}],
        [text for text, own in results.items() if own - {"passed"} == {"assumed"}],
    )


def _result(guard: Guard, strict: list[Condition], scope: Scope) -> str:
    allows = False
    try:
        allows = holds(guard.that, scope.subject, scope)
        return "passed" if allows and holds(strict, scope.subject, scope) else "failed"
    except Unknown:
        return "assumed" if allows else "failed"


def _without_defaults(condition: Condition) -> Condition:
    def each(conditions: list[Condition] | None) -> list[Condition] | None:
        return conditions and [_without_defaults(one) for one in conditions]

    return replace(
        condition,
        if_unknown=None,
        any_=each(condition.any_),
        all_=each(condition.all_),
        where=each(condition.where),
        not_=condition.not_ and _without_defaults(condition.not_),
    )
