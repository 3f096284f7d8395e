"""What the paths given to `lint` and `test` stand for."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from kube.text.documents import DocumentError, decode, read_document
from runbooks.catalog import BUILT_IN, Catalog
from runbooks.catalog.extending import extended_id
from runbooks.catalog.loading import yaml_files
from runbooks.core.errors import Problem, UserError

Kind = Literal["runbook", "extension", "shared", "risks", "scenario"]

_AT_THE_TOP = ("runbook", "extension")
_SCENARIO_KEYS = {"expect", "management", "downstream", "based_on", "installation", "reactions"}


@dataclass
class Selection:
    """`libraries` are the folders to load beside the built-in one. All paths are absolute."""

    libraries: list[Path]
    files: dict[Path, Kind] = field(default_factory=dict)
    # The ids of the runbooks that were named, if nothing else was.
    only: list[str] = field(default_factory=list)

    def of_kind(self, *kinds: Kind) -> list[Path]:
        return [path for path, kind in self.files.items() if kind in kinds]

    @cached_property
    def scenarios(self) -> list[Path]:
        """Those that were named, and those that belong to a named runbook."""
        named = self.of_kind("scenario")
        own = (each for path in self.of_kind("runbook") for each in self.scenarios_of(path))
        added = (each for path in self.of_kind("extension") for each in self._with_additions(path))
        return list(dict.fromkeys([*named, *own, *added]))

    def problems(self, catalog: Catalog) -> set[Problem]:
        """In the selected files, in the shared files beside them, and runbooks without a test."""
        files = self.of_kind("runbook", "extension", "shared", "risks")
        problems = [*catalog.problems, *(catalog.risks.problems if self.of_kind("risks") else ())]
        wanted = {*files, *(path.parent / "shared" for path in files)}
        found = {x for x in problems if wanted & {Path(x.file), Path(x.file).parent}}
        for path in self.of_kind("runbook"):
            if not any(self.scenarios_of(path)) and all(x.file != str(path) for x in found):
                found.add(untested(path))
        return found - _echoes(found)

    def scenarios_of(self, runbook: Path, name: str = "") -> Iterator[Path]:
        """By their text, so that a scenario that does not load is still reported."""
        name = name or _id_of(runbook)
        mention = re.compile(rf"runbook\W+{re.escape(name)}(?![\w-])")
        for path, text in self._scenario_texts.items():
            in_library = path.is_relative_to(runbook.parent) or path.is_relative_to(BUILT_IN)
            if in_library and (name in (path.parent.name, path.stem) or mention.search(text)):
                yield path

    def _with_additions(self, extension: Path) -> Iterator[Path]:
        """Built-in scenarios are played without extensions, so they say nothing about one."""
        scenarios = self.scenarios_of(extension, extended_id(extension))
        return (path for path in scenarios if not path.is_relative_to(BUILT_IN))

    @cached_property
    def _scenario_texts(self) -> dict[Path, str]:
        folders = (each / "scenarios" for each in (BUILT_IN, *self.libraries))
        return {path: _text(path) for folder in folders for path in _all_yaml(folder)}


def select(paths: Sequence[Path], libraries: Sequence[Path]) -> Selection:
    """Without paths, everything in the built-in library and in `libraries`."""
    selection = Selection([each.resolve() for each in libraries])
    for given in paths or (BUILT_IN, *libraries):
        found = _files_in(given.resolve()) if given.is_dir() else [_absolute(given)]
        if paths and not found:
            raise UserError(
                f"{given} contains no runbook or scenario. Name a .yaml file or a folder."
            )
        for path in found:
            selection.files[path] = kind = _kind(path)
            if kind != "scenario" and path not in yaml_files(path.parent):
                raise UserError(
                    f"{given} would not be loaded. Give it a name like my-runbook.yaml."
                )
            library = _library(path, kind)
            if library and library not in (BUILT_IN, *selection.libraries):
                selection.libraries.append(library)
    if all(selection.files.get(_absolute(each)) == "runbook" for each in paths):
        selection.only = [_id_of(each) for each in paths]
    return selection


def _echoes(problems: set[Problem]) -> set[Problem]:
    """Every use of a broken shared file's probes fails too, which would bury the cause."""
    probes = {
        file: _data(Path(file)).get("probes")
        for file in {each.file for each in problems if Path(each.file).parent.name == "shared"}
    }
    return {
        each
        for each in problems
        for lost in probes.values()
        if isinstance(lost, dict) and Path(each.file).parent.name != "shared"
        if any(f"`shared.{name}` is not defined" in each.message for name in lost)
    }


def untested(runbook: Path) -> Problem:
    name = _id_of(runbook)
    key = "findings" if "detect" in _data(runbook) else "runs"
    advice = f"Write scenarios/{name}/{name}.yaml, with it under `expect.{key}`."
    return Problem(str(runbook), 1, f"no scenario expects this runbook. {advice}")


def _id_of(runbook: Path) -> str:
    return str(_data(runbook).get("id") or runbook.stem)


def _absolute(file: Path) -> Path:
    """A link to a file belongs to the folder that holds the link."""
    return file.parent.resolve() / file.name


def _files_in(folder: Path) -> list[Path]:
    parts = [*yaml_files(folder / "shared"), *yaml_files(folder), *yaml_files(folder / "risks")]
    parts += _all_yaml(folder / "scenarios")
    is_library = (folder / "scenarios").is_dir() or any(_kind(x) in _AT_THE_TOP for x in parts)
    return parts if is_library else _all_yaml(folder)


def _all_yaml(folder: Path) -> list[Path]:
    folders = (folder, *sorted(each for each in folder.rglob("[!.]*") if each.is_dir()))
    return [path for each in folders for path in yaml_files(each)]


def _kind(path: Path) -> Kind:
    keys = _data(path).keys()
    if path.parent.name not in ("shared", "risks") and extended_id(path):
        return "scenario" if "scenarios" in path.parts and keys & _SCENARIO_KEYS else "extension"
    if keys & {"steps", "detect"}:
        return "runbook"
    if path.parent.name in ("shared", "risks") and not keys & _SCENARIO_KEYS:
        return "shared" if path.parent.name == "shared" else "risks"
    beside_scenarios = (path.parent / "scenarios").is_dir()
    if not beside_scenarios and (keys & _SCENARIO_KEYS or "scenarios" in path.parts):
        return "scenario"
    return "runbook"


def _library(path: Path, kind: Kind) -> Path | None:
    if kind == "scenario":
        return next((each.parent for each in path.parents if each.name == "scenarios"), None)
    return path.parent if kind in _AT_THE_TOP else path.parent.parent


def _data(path: Path) -> dict[str, object]:
    with suppress(DocumentError):
        if isinstance(data := read_document(path, aliases=True).data, dict):
            return data
    return {}


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except (OSError, DocumentError):
        return ""
