"""Reads runbook folders. A broken file is reported and left out; the rest still work."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from kube.text.documents import Document, DocumentError, read_document
from runbooks.catalog.checks import check_risks, check_runbook, check_shared
from runbooks.catalog.extending import Addition, extended, extended_id, usable_part
from runbooks.catalog.sharing import Shared, with_other_names
from runbooks.core.errors import FormatError, Problem, UserError, suggest
from runbooks.core.strict import load_strict, problem_at
from runbooks.format.extension import Extension
from runbooks.format.probes import Probe
from runbooks.format.risks import Risk, RiskFile
from runbooks.format.runbook import Runbook, SharedFile
from runbooks.language.added_cases import WithAddedCases
from runbooks.language.cases import CaseIndex
from runbooks.probes.scope import Library

T = TypeVar("T")

BUILT_IN = Path(__file__).parent.parent / "library"
# Reports what is unhealthy and matches no runbook. It can be run, but is not listed.
UNEXPLAINED = "unexplained"


@dataclass(frozen=True)
class Entry:
    """`runbook` has its shared fixes and its `additions` worked in.

    `digest` and `warnings` cover those files too. A warning is a whole sentence, and so is each of
    `left_out`, which tells of an extension that has mistakes.
    """

    runbook: Runbook
    path: Path
    digest: str
    document: Document
    warnings: tuple[str, ...] = ()
    additions: tuple[Addition, ...] = ()
    left_out: tuple[str, ...] = ()

    @property
    def built_in(self) -> bool:
        return self.path.is_relative_to(BUILT_IN)

    @property
    def origin(self) -> str:
        if self.built_in:
            return "built-in"
        return f"{self.path} (replaces the built-in)" if self.runbook.replaces else str(self.path)


class Risks(NamedTuple):
    """Each row with the runbook that finds its objects, and the mistakes of the files left out."""

    rows: list[tuple[Risk, Runbook]]
    problems: list[Problem]


class Catalog:
    """Built-in files are checked by the tests, so only `check_built_in` spends time on them.

    With `check_only`, the runbooks with other ids are read without their checks.
    """

    def __init__(
        self,
        directories: Sequence[Path] = (),
        *,
        check_built_in: bool = False,
        check_only: Collection[str] = (),
    ) -> None:
        self._check_only, self._check_built_in = check_only, check_built_in
        self.directories = list(dict.fromkeys([BUILT_IN, *(d.resolve() for d in directories)]))
        self.shared = Shared()
        self.problems: list[Problem] = []
        # About files that did load.
        self.warnings: list[str] = []
        self._entries: dict[str, Entry] = {}
        # By id: the folder in whose tables the cases stand, and the runbook that has them.
        self._with_cases: dict[str, tuple[Path, Runbook]] = {}
        own = [file for each in self.directories[1:] for file in _shared_files(each / "shared")]
        # A new built-in name must not take one that a team already uses.
        self._taken = {name for file in own for name in file.probes}
        files = (path for each in self.directories[1:] for path in yaml_files(each))
        # By file, the id of the runbook that it extends.
        self._extensions = {path: key for path in files if (key := extended_id(path))}
        for directory in self.directories:
            if not directory.is_dir():
                raise UserError(f"{directory} is not a folder. Name a folder of runbooks.")
            check = check_built_in or directory != BUILT_IN
            for add, folder in ((self._add_shared, directory / "shared"), (self._add, directory)):
                for path in (x for x in yaml_files(folder) if x not in self._extensions):
                    try:
                        add(path, check)
                    except FormatError as error:
                        self.problems += error.problems
            if directory == BUILT_IN:
                self.shared.withdraw({step.id for file in own for step in file.fixes})
        # The same catalog without extensions. It is this one, if there are none.
        self.plain = self
        if self._extensions:
            self.plain = copy(self)
            self.plain.plain, self._entries = self.plain, dict(self._entries)
        for path in self._extensions:
            self._extend(path)

    @cached_property
    def library(self) -> Library:
        if self.plain is not self:
            runbooks = (each.runbook for each in self._entries.values() if each.additions)
            return Library(self.shared.probes, WithAddedCases(self.plain.library.cases, runbooks))
        owners = self._with_cases.values()
        tables = ([x for home, x in owners if home == folder] for folder in self.directories)
        return Library(self.shared.probes, CaseIndex(tables))

    @cached_property
    def risks(self) -> Risks:
        """Read only when asked for, since triage needs none."""
        risks = Risks([], [])
        for directory in self.directories:
            # A new built-in row must not break a team's file that already uses its id.
            taken: list[str] = []
            for path in yaml_files(directory / "risks"):
                try:
                    document, file = self._read(path, RiskFile)
                    if self._check_built_in or directory != BUILT_IN:
                        check_risks(document, file, self.shared, self._entries, taken)
                except FormatError as error:
                    risks.problems.extend(error.problems)
                else:
                    taken += [each.id for each in file.risks]
                    risks.rows.extend((each, file.as_runbook(each)) for each in file.risks)
        return risks

    def __iter__(self) -> Iterator[Entry]:
        return (self._entries[key] for key in sorted(self._entries) if key != UNEXPLAINED)

    @property
    def with_fallback(self) -> list[Entry]:
        """Also `unexplained`, for those who look at what extensions add."""
        return [*self, self._entries[UNEXPLAINED]] if UNEXPLAINED in self else [*self]

    def __contains__(self, runbook_id: str) -> bool:
        return runbook_id in self._entries

    def __getitem__(self, runbook_id: str) -> Entry:
        runbook_id = runbook_id.strip()
        # Running the built-in in place of a broken replacement would be a surprise.
        named = (each for each in self.problems if Path(each.file).stem == runbook_id)
        if broken := [each for each in named if Path(each.file) not in self._extensions]:
            raise FormatError(broken)
        return self.working(runbook_id)

    def working(self, runbook_id: str) -> Entry:
        """The entry that did load, whatever became of other files of that name."""
        if runbook_id not in self._entries:
            advice = suggest(runbook_id, (entry.runbook.id for entry in self))
            raise UserError(f"There is no runbook `{runbook_id[:80]}`. {advice}")
        return self._entries[runbook_id]

    def _add_shared(self, path: Path, check: bool) -> None:
        document, file = self._read(path, SharedFile)
        if check:
            check_shared(document, file, self.shared, self._probes_beside(path))
        self.shared.add(document, file)
        self.warnings += document.warnings

    def _add(self, path: Path, check: bool) -> None:
        document, written = self._read(path, Runbook)
        if check and (not self._check_only or written.id in self._check_only):
            check_runbook(document, written, self.shared)
        if (earlier := self._entries.get(written.id)) and not written.replaces:
            message = (
                f"`{written.id}` is taken by {'a built-in' if earlier.built_in else earlier.path}."
                " Choose another id, or add `replaces: true`."
            )
            raise FormatError([problem_at(document, ("id",), message)])
        sources = [document, *self.shared.used_by(document.text)]
        text = "".join(source.text for source in sources)
        warnings = tuple(warning for source in sources for warning in source.warnings)
        runbook = self.shared.resolve(written)
        self._entries[written.id] = Entry(runbook, path, _digest(text), document, warnings)
        # A replacement stands where the original stood. If it has no cases, the original's stay,
        # since shared probes ask about them.
        if runbook.cases:
            home, _ = self._with_cases.get(runbook.id, (path.parent, runbook))
            self._with_cases[runbook.id] = home, runbook
        self.warnings += document.warnings

    def _extend(self, path: Path) -> None:
        try:
            document, written = _parse(path, Extension)
            if written.extends not in self:
                advice = suggest(written.extends, self._entries)
                message = f"there is no runbook `{written.extends}`. {advice}"
                raise FormatError([problem_at(document, ("extends",), message)])
        except FormatError as error:
            self._leave_out(path, self._extensions[path], error.problems)
            return
        entry, own = self._entries[written.extends], self.plain.working(written.extends).runbook
        usable, problems = usable_part(document, written, own, entry.runbook, self.shared)
        addition = Addition(path, document, usable)
        sources = [document, *self.shared.used_by(document.text)]
        self._entries[own.id] = replace(
            entry,
            runbook=extended(entry.runbook, addition),
            digest=_digest(entry.digest + "".join(each.text for each in sources)),
            warnings=(*entry.warnings, *document.warnings),
            additions=(*entry.additions, addition),
        )
        self.warnings += document.warnings
        if problems:
            self._leave_out(path, own.id, problems)

    def _leave_out(self, path: Path, runbook_id: str, problems: list[Problem]) -> None:
        self.problems += problems
        if entry := self._entries.get(runbook_id):
            text = (
                f"The extension {path} has mistakes, so its steps are left out, and maybe more."
                " Run `fleetmedic lint` on it."
            )
            self._entries[runbook_id] = replace(entry, left_out=(*entry.left_out, text))

    def _read(self, path: Path, model: type[T]) -> tuple[Document, T]:
        if not path.is_relative_to(BUILT_IN):
            return _parse(path, model)
        # Built-in files do not change while we run, so each is parsed once.
        document, file = _parse_once(path, model)
        if any(name in document.text for name in self._taken):
            data = with_other_names(document.data, self._taken, defines=model is SharedFile)
            file = load_strict(replace(document, data=data), model)
        return document, file

    def _probes_beside(self, path: Path) -> dict[str, Probe]:
        """Shared files of one folder may use each other, in whatever order their names sort."""
        files = _shared_files(path.parent, self._read)
        return {name: probe for file in files for name, probe in file.probes.items()}


def yaml_files(folder: Path) -> list[Path]:
    """Editors and macOS leave hidden copies beside the real files."""
    files = (path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))
    return sorted(files)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def _parse(path: Path, model: type[T]) -> tuple[Document, T]:
    try:
        document = read_document(path, aliases=True)
    except DocumentError as error:
        raise FormatError([Problem(error.name, error.line, error.problem)]) from None
    return document, load_strict(document, model)


def _shared_files(
    folder: Path, read: Callable[..., tuple[Document, SharedFile]] = _parse
) -> Iterator[SharedFile]:
    """Those that have no mistakes."""
    for path in yaml_files(folder):
        with suppress(FormatError):
            yield read(path, SharedFile)[1]


_parse_once: Callable[..., tuple[Document, Any]] = cache(_parse)
