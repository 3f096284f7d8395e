"""Which guards of a fix were seen to hold, for its review. Nothing here allows or stops a fix."""

from collections.abc import Sequence
from typing import NamedTuple

from runbooks.core.errors import Unknown
from runbooks.engine.run import Run
from runbooks.format.fixes import Guard
from runbooks.language.conditions import holds
from runbooks.probes.scope import Scope


class Checked(NamedTuple):
    """A guard is `assumed` if it lets the fix through only because of an `if_unknown`."""

    passed: list[str]
    assumed: list[str]


class _OnlyWhatWasRead(Scope):
    """An `if_unknown` may also stand in any probe that a guard uses."""

    honours_if_unknown = False


def checked_guards(run: Run, guards: Sequence[Guard], scopes: Sequence[Scope]) -> Checked:
    """A guard that fails on any target, as an accepted risk does, is in neither list."""
    results: dict[str, set[str]] = {guard.checks: set() for guard in guards}
    for scope in scopes:
        base = _OnlyWhatWasRead(
            scope.view, run.runbook, run.session.catalog.library, run.state.inputs
        )
        strict = base.on(scope.obj)
        strict.remembered = scope.remembered
        for guard in guards:
            result = "passed" if _holds(guard, strict) else "assumed"
            results[guard.checks].add(result if _holds(guard, scope) else "failed")
    return Checked(
        [text for text, own in results.items() if own == {"passed"}],
        [text for text, own in results.items() if own - {"passed"} == {"assumed"}],
    )


def _holds(guard: Guard, scope: Scope) -> bool:
    try:
        return holds(guard.that, scope.subject, scope)
    except Unknown:
        return False
