"""What a template sees when it writes for a person: the same names, already redacted.

A secret is known by where it is and by the words around it, and a template can take both away.
So its input is redacted, and not only its result.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from kube.objects import Object
from kube.text.redaction import MARK, redact
from runbooks.core.clock import Present
from runbooks.core.paths import Facts, dig, items_of
from runbooks.fleet.secrets import redact_part
from runbooks.format.probes import Probe
from runbooks.language.conditions import select
from runbooks.language.expressions import evaluate
from runbooks.probes.kinds import ProbeScope, chosen_row


class RedactedScope(Facts):
    def __init__(self, scope: ProbeScope) -> None:
        self._scope = scope

    def __getitem__(self, name: str) -> Any:
        scope = self._scope
        if name == "shared":
            return _RedactedShared(scope)
        probe = scope.probes.get(name)
        if not probe and name == "match":
            return scope.cause.match(self) if scope.cause else {}
        if not probe:
            return _redacted(scope[name])
        key = "shown", id(probe)
        if key not in scope.values:
            scope.values[key] = self._probed(chosen_row(probe, scope.about(None)), scope[name])
        return scope.values[key]

    @property
    def present(self) -> Present:
        return self._scope.present

    def _probed(self, probe: Probe, real: Any) -> Any:
        """A `value` may be any part of what was read, so it is worked out again."""
        if not probe.value or real is None or real is True or all(map(_is_whole, items_of(real))):
            return _redacted(real)
        scope = self._scope.about(None)
        value = evaluate(probe.value, RedactedScope(scope))
        if not probe.where:
            return MARK if value is None or value == "" else value
        # Which items count is decided by what they really hold.
        items, real_items = items_of(value), items_of(evaluate(probe.value, scope))
        if len(items) != len(real_items):
            return [MARK] * len(real)
        pairs = zip(items, real_items, strict=True)
        return [item for item, held in pairs if select([held], probe.where, scope)]


class _RedactedShared(Facts):
    def __init__(self, scope: ProbeScope) -> None:
        self._scope = scope

    def __getitem__(self, name: str) -> Any:
        return RedactedScope(self._scope.among_shared(name))[name]


class _RedactedFacts(Facts):
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def __getitem__(self, name: str) -> Any:
        return _redacted(self._facts[name])


class _RedactedObject(Facts, Mapping[str, Any]):
    """Redacts each field when it is read: most templates want one name from a large object."""

    def __init__(self, whole: Object, *path: str) -> None:
        self._whole, self._path = whole, path
        self._part: Object = dig(whole, *path)

    def __getitem__(self, name: str) -> Any:
        value = self._part.get(name)
        if value is None:
            return None
        if not self._path and name in ("metadata", "spec", "status") and type(value) is dict:
            return _RedactedObject(self._whole, name)
        if value and not self._path and all(map(_is_whole, items_of(value))):
            return _redacted(value)
        return redact_part(self._whole, (*self._path, name))

    def __contains__(self, name: object) -> bool:
        return name in self._part

    def __iter__(self) -> Iterator[str]:
        return iter(self._part)

    def __len__(self) -> int:
        return len(self._part)


def _redacted(value: Any) -> Any:
    if isinstance(value, Facts):
        return _RedactedFacts(value)
    if isinstance(value, list):
        return type(value)(map(_redacted, value))
    return _RedactedObject(value) if isinstance(value, dict) else redact(value)


def _is_whole(value: Any) -> bool:
    """An object as a server gave it. A manifest among Helm values has no uid."""
    return bool(dig(value, "kind") and dig(value, "metadata", "uid"))
