"""Finds scenario files and reads them, with what they inherit through `based_on`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from kube.text.documents import Document, DocumentError, read_document
from runbooks.core.errors import FormatError, Problem, suggest
from runbooks.core.strict import KeyPath, load_strict, problem_at
from runbooks.simulation.installation import EDGE_CLUSTERS, LIBRARY
from runbooks.simulation.model import (
    MANAGEMENT,
    Changes,
    DrillText,
    Expect,
    InstallationOptions,
    Reaction,
    ScenarioFile,
)

MAX_BASES = 20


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


def find_scenarios(directories: Iterable[Path] = (LIBRARY,)) -> dict[str, Path]:
    """Files by scenario name, from each library's `scenarios` folder. A later library wins."""
    found: dict[str, Path] = {}
    for directory in directories:
        found |= _built_in_scenarios() if directory == LIBRARY else _scenarios_in(directory)
    return dict(sorted(found.items()))


@cache
def _built_in_scenarios() -> dict[str, Path]:
    """They do not change while we run."""
    return _scenarios_in(LIBRARY)


def _scenarios_in(directory: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(Path(directory, "scenarios").rglob("[!.]*.[yY]*")):
        is_yaml = path.suffix.lower() in (".yaml", ".yml")
        if is_yaml and found.setdefault(path.stem, path) != path:
            problem = f"{found[path.stem]} has the same name. Rename one of them."
            raise FormatError([Problem(str(path), 1, problem)])
    return found


def load_scenario(path: Path | str, directories: Sequence[Path] = ()) -> Scenario:
    """`based_on` looks beside the file, in its library, in `directories`, then in the built-in."""
    return _load(Path(path), directories, ())


def scenario_warnings(paths: Iterable[Path], directories: Sequence[Path] = ()) -> list[str]:
    """Whole sentences about those of a team's files that load, and those they are based on."""
    warnings: list[str] = []
    for path in (each for each in paths if not each.is_relative_to(LIBRARY)):
        with suppress(FormatError):
            layers = load_scenario(path, directories).layers
            warnings += [each for _, origin in layers for each in origin.document.warnings]
    return list(dict.fromkeys(warnings))


def _load(path: Path, directories: Sequence[Path], children: tuple[Path, ...]) -> Scenario:
    try:
        origin = Origin(read_document(path, aliases=True))
    except DocumentError as error:
        raise FormatError([Problem(error.name, error.line, error.problem)]) from None
    file = load_strict(origin.document, ScenarioFile)
    base = Scenario(path.stem, path, file.title)
    if file.based_on:
        parent = _parent(path, file.based_on, directories, origin.at("based_on"))
        children = (*children, path.resolve())
        if parent.resolve() in children:
            raise origin.at("based_on").error(
                "this leads back to itself. Remove one `based_on` of the loop."
            )
        if len(children) > MAX_BASES:
            problem = (
                f"more than the limit of {MAX_BASES} scenarios build on each other. Use fewer."
            )
            raise origin.at("based_on").error(problem)
        base = _load(parent, directories, children)
    installation = _installation(file, base, origin)
    changes = Changes(management=file.management, downstream=file.downstream)
    layers = (*base.layers, (changes, origin))
    named = {name for layer, _ in layers for name in layer.downstream}
    reactions = tuple(
        (reaction, origin.at("reactions", index))
        for index, reaction in enumerate(file.reactions or ())
    )
    scenario = Scenario(
        name=path.stem,
        path=path,
        title=file.title,
        page=base.page if file.page is None else file.page,
        installation=installation,
        clusters=tuple(sorted(named.union(EDGE_CLUSTERS if installation else ()))),
        given_contexts=base.given_contexts if file.contexts is None else tuple(file.contexts),
        start_on=file.start_on or base.start_on,
        layers=layers,
        reactions=base.reactions if file.reactions is None else reactions,
        expect=file.expect,
        drill=file.drill,
    )
    _check_cluster_names(scenario, origin)
    return scenario


def _parent(path: Path, name: str, directories: Sequence[Path], origin: Origin) -> Path:
    if (sibling := path.parent / f"{name}.yaml").is_file():
        return sibling
    own = [folder.parent for folder in path.resolve().parents if folder.name == "scenarios"]
    known = find_scenarios([LIBRARY, *directories, *own[:1]])
    if name not in known:
        raise origin.error(f"there is no scenario `{name}`. {suggest(name, known)}")
    return known[name]


def _installation(file: ScenarioFile, base: Scenario, origin: Origin) -> InstallationOptions | None:
    if file.installation is None:
        return base.installation
    if file.installation == "none":
        return None
    given = origin.document.data["installation"]
    return msgspec.structs.replace(base.installation or InstallationOptions(), **given)


def _check_cluster_names(scenario: Scenario, origin: Origin) -> None:
    def check(name: str, known: Sequence[str], place: Origin) -> None:
        if name not in known:
            raise place.error(f"there is no cluster `{name}`. {suggest(name, known)}")

    for name in scenario.contexts:
        check(name, scenario.clusters, origin.at("contexts"))
    everywhere = (MANAGEMENT, *scenario.clusters)
    check(scenario.start_on, everywhere, origin.at("start_on"))
    for written, place in scenario.reactions:
        for reaction in written.for_each_subject():
            for name in reaction.downstream:
                check(name, scenario.clusters, place.at("downstream", name))
            for test in (reaction.when, *reaction.if_):
                check(getattr(test, "on", MANAGEMENT), everywhere, place)
