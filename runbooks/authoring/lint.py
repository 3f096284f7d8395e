"""Everything that can be found wrong with runbooks and scenarios without running them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from kube.text.documents import Document, DocumentError, read_document
from runbooks.authoring.comments import cut_texts
from runbooks.authoring.links import Links
from runbooks.authoring.selection import Selection, untested
from runbooks.authoring.spelling import Samples, Speller
from runbooks.authoring.testing import START, is_for_a_replaced_runbook
from runbooks.authoring.tracing import trace, trace_extension
from runbooks.catalog import BUILT_IN, Catalog
from runbooks.catalog.extending import extended_id
from runbooks.core.errors import FormatError, Problem
from runbooks.core.strict import load_strict, problem_at
from runbooks.format.runbook import Runbook, SharedFile
from runbooks.simulation import Scenario, find_scenarios, load_scenario


@dataclass
class Lint:
    """`notices` are shown as warnings, and never fail a check."""

    errors: set[Problem] = field(default_factory=set)
    warnings: set[Problem] = field(default_factory=set)
    notices: set[Problem] = field(default_factory=set)


def lint(selection: Selection) -> Lint:
    files = set(selection.of_kind("runbook", "extension", "shared", "risks"))
    built_in = any(path.is_relative_to(BUILT_IN) for path in files)
    catalog = Catalog(selection.libraries, check_built_in=built_in)
    links, own_links, samples = Links(catalog), Links(catalog.plain), Samples()
    result = Lint(selection.problems(catalog))
    scenarios, broken = _scenarios(selection, catalog, samples, result)
    for scenario in (x for x in scenarios if not is_for_a_replaced_runbook(x, catalog)):
        is_built_in = scenario.path.is_relative_to(BUILT_IN)
        mistakes = (own_links if is_built_in else links).of_expectations(scenario.expect)
        result.errors |= {problem_at(scenario.document, *each) for each in mistakes}
    expected = {x.runbook for each in scenarios for x in each.expect.detected}
    run = {x.runbook for each in scenarios for x in each.expect.runs}
    documents = [origin.document for each in scenarios for _, origin in each.layers]
    for entry in (x for x in catalog.plain.with_fallback if x.path in files):
        documents += catalog.shared.used_by(entry.document.text)
        mistakes = chain(links.of_runbook(entry.runbook), own_links.of_examples(entry))
        result.errors |= {problem_at(entry.document, *each) for each in mistakes}
        if entry.runbook.id in (run if entry.runbook.is_procedure else expected):
            _spell(entry.document, Runbook, catalog, samples, result)
        elif not broken & set(selection.scenarios_of(entry.path)):
            result.errors.add(untested(entry.path))
    for entry in catalog.with_fallback:
        for _, document, extension in (x for x in entry.additions if x.path in files):
            result.errors |= {problem_at(document, *x) for x in links.of_extension(extension)}
            speller = Speller(samples)
            trace_extension(extension, entry.runbook, catalog.shared.probes, speller)
            _report_spelling(document, speller, result)
    for path in selection.of_kind("shared"):
        if not any(problem.file == str(path) for problem in catalog.problems):
            _spell(read_document(path, aliases=True), SharedFile, catalog, samples, result)
    own = list(_readable(selection.files))
    result.notices = _notices([*documents, *own]).union(*map(cut_texts, own))
    return result


def _readable(paths: Iterable[Path]) -> Iterator[Document]:
    """Those with mistakes too, since a wrong guess of the encoding may be their cause."""
    for path in paths:
        with suppress(DocumentError):
            if not path.is_relative_to(BUILT_IN):
                yield read_document(path, aliases=True)


def _notices(documents: Iterable[Document]) -> set[Problem]:
    return {
        Problem(document.name, 1, warning.replace(document.name, "this file", 1))
        for document in documents
        for warning in document.warnings
    }


def _scenarios(
    selection: Selection, catalog: Catalog, samples: Samples, result: Lint
) -> tuple[list[Scenario], set[Path]]:
    """The selected ones that can be built, and the paths of the rest. Others only lend objects."""
    selected, lending = set(selection.scenarios), {BUILT_IN / "scenarios" / "healthy.yaml"}
    libraries = {path.parent for path in selection.of_kind("runbook", "extension")}
    libraries |= {path.parent.parent for path in selection.of_kind("shared")}
    # An extension needs no scenario of its own, so it has the objects of its runbook's.
    extended = {extended_id(path) for path in selection.of_kind("extension")}
    lending |= {path for name, path in find_scenarios().items() if name in extended}
    for library in libraries:
        try:
            lending |= set(find_scenarios([library]).values())
        except FormatError as error:
            result.errors |= set(error.problems)
    scenarios, broken = [], set()
    for path in sorted(selected | lending):
        try:
            scenario = load_scenario(path, catalog.directories)
            samples.add(scenario, START)
            if path in selected:
                scenarios.append(scenario)
        except FormatError as error:
            broken.add(path)
            if path in selected:
                result.errors |= set(error.problems)
    return scenarios, broken


def _spell(
    document: Document,
    model: type[Runbook] | type[SharedFile],
    catalog: Catalog,
    samples: Samples,
    result: Lint,
) -> None:
    """The file is read as it was written, without the shared fixes worked in."""
    speller = Speller(samples)
    trace(load_strict(document, model), catalog.shared.probes, speller)
    _report_spelling(document, speller, result)


def _report_spelling(document: Document, speller: Speller, result: Lint) -> None:
    result.errors |= {problem_at(document, *each[:2]) for each in speller.doubts if each.is_error}
    first_places = {x.message: x.path for x in reversed(speller.doubts) if not x.is_error}
    result.warnings |= {problem_at(document, path, text) for text, path in first_places.items()}
