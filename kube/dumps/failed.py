"""Which lists kubectl's errors leave in doubt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from kube.objects import resource_for

_NAMED = re.compile(
    r'resource(?: type)? "([\w.-]+)"|Resource=([\w.-]+)|\((?:get|list) ([\w.-]+)[ )]'
    r'|: ([\w.-]+) (?:"[^"]+" )?(?:is forbidden|not found)'
)


@dataclass(frozen=True)
class Failed:
    """Holds a resource if a list of it may lack objects."""

    names: frozenset[str] = frozenset()
    everything: bool = False

    @classmethod
    def of(cls, errors: Iterable[str]) -> Self:
        """An error that names a kind counts for that kind in the whole file."""
        return cls(frozenset(name for error in errors for name in _names_in(error)))

    def along(self, errors: Iterable[str]) -> Self:
        """One that names none counts for all of the list that was printed along with it."""
        return replace(self, everything=not all(map(_names_in, errors)))

    def __contains__(self, resource: str) -> bool:
        plural, _, group = resource.partition(".")
        return self.everything or any(
            plural in (word, resource_for("v1", word)) and named_group in ("", group)
            for word, _, named_group in (name.partition(".") for name in self.names)
        )


def _names_in(error: str) -> list[str]:
    """The first only: the API group comes after it."""
    found = _NAMED.search(error[:2000])
    return [name.lower() for name in found.groups() if name] if found else []
