"""A loaded scenario, with what it inherits through `based_on` worked in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kube.text.documents import Document
from runbooks.core.errors import FormatError
from runbooks.core.strict import KeyPath, problem_at
from runbooks.simulation.model import (
    MANAGEMENT,
    Changes,
    DrillText,
    Expect,
    InstallationOptions,
    Reaction,
)


class Origin(NamedTuple):
    """A place in a file, for mistakes that only show once the clusters are built."""

    document: Document
    path: KeyPath = ()

    def at(self, *keys: str | int) -> "Origin":
        return Origin(self.document, (*self.path, *keys))

    def error(self, message: str) -> FormatError:
        return FormatError([problem_at(self.document, self.path, message)])


@dataclass(frozen=True)
class Scenario:
    """`installation` is None for bare clusters. `clusters` names every downstream cluster."""

    name: str
    path: Path
    title: str
    page: str = ""
    installation: InstallationOptions | None = field(default_factory=InstallationOptions)
    clusters: tuple[str, ...] = ()
    given_contexts: tuple[str, ...] | None = None
    start_on: str = MANAGEMENT
    layers: tuple[tuple[Changes, Origin], ...] = ()
    reactions: tuple[tuple[Reaction, Origin], ...] = ()
    expect: Expect = field(default_factory=Expect)
    drill: DrillText | None = None
    new_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def document(self) -> Document:
        """Its own file, without those that it is based on."""
        return self.layers[-1][1].document

    @property
    def contexts(self) -> tuple[str, ...]:
        """The downstream clusters that the engineer can reach."""
        return self.clusters if self.given_contexts is None else self.given_contexts
