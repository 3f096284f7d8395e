"""Mistakes between files: ids that lead nowhere, loops, and cases that hide one another."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import takewhile
from operator import is_not
from pathlib import Path

from runbooks.authoring.testing import BAD_INPUT
from runbooks.catalog import Catalog, Entry
from runbooks.catalog.references import Mistakes
from runbooks.catalog.search import recognise
from runbooks.catalog.written import texts_in
from runbooks.core.errors import suggest
from runbooks.core.strict import KeyPath
from runbooks.format.extension import Extension
from runbooks.format.runbook import Runbook
from runbooks.journal.events import Outcome
from runbooks.language.cases import find
from runbooks.language.filters import excerpt
from runbooks.probes.logs import unescape
from runbooks.simulation.model import Expect, ExpectedRun

_NO_MATCH = "does not match this case. Correct the pattern or the example."


class Links:
    """A runbook that exists and is broken has its own report, so naming it is no mistake."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._runbooks = {entry.runbook.id: entry.runbook for entry in catalog}
        self._broken = {Path(problem.file).stem for problem in catalog.problems}
        self._handovers = {
            key: {other for _, other in _handovers(each)} for key, each in self._runbooks.items()
        }
        self._later = {
            key: {*each.causes, *(x.id for x in self._runbooks.values() if key in x.after)}
            for key, each in self._runbooks.items()
        }

    def of_runbook(self, runbook: Runbook) -> Mistakes:
        look_alikes = enumerate(runbook.look_alikes)
        for index, other in ((n, each.runbook) for n, each in look_alikes if each.runbook):
            yield from self._missing(("look_alikes", index, "runbook"), other)
        for path, other in _handovers(runbook):
            yield from self._missing(path, other)
            if way := _way(self._handovers, other, runbook.id):
                loop = " -> ".join([runbook.id, *way])
                yield path, f"hand-overs loop: {loop}. End one of them with a plain message."
        for index, other in enumerate(runbook.cases_after):
            yield from self._missing(("cases_after", index), other)
        yield from self._of_texts(runbook)
        for key, ids in (("causes", runbook.causes), ("after", runbook.after)):
            for index, other in enumerate(ids):
                yield from self._missing((key, index), other)
                first, second = (runbook.id, other) if key == "causes" else (other, runbook.id)
                # One target of a runbook can be the cause of another.
                folds_itself = key == "causes" and other == runbook.id
                if not folds_itself and (way := _way(self._later, second, first)):
                    loop = " -> ".join([first, *way])
                    yield (
                        (key, index),
                        f"`causes` and `after` form a loop: {loop}. Remove one link.",
                    )

    def of_examples(self, entry: Entry) -> Mistakes:
        """Each must reach its own case first. Only its own folder can be in its way."""
        runbook, cases = entry.runbook, self._catalog.library.cases
        beside = [each for each in self._catalog if each.path.parent == entry.path.parent]
        for index, case in enumerate(runbook.cases):
            for example in map(unescape, case.examples if case.matches else ()):
                matching = cases.matching(runbook.id, example)
                before = takewhile(partial(is_not, case), matching)
                taken = cases.taken_by(runbook.id, example)
                first = next(iter(recognise(self._catalog, beside, example)), None)
                if case not in matching:
                    problem = _NO_MATCH
                elif rival := next((each for each in before if each.by_text_alone), None):
                    problem = f"reaches `{rival.id}` first. Move this case up, or narrow that one."
                elif taken and any(each.runbook.id == taken[0] for each in beside):
                    problem = (
                        f"reaches `{taken[1].id}` of {taken[0]} first. Narrow that case,"
                        f" or name {runbook.id} in its `cases_after`."
                    )
                elif first and first.entry is not entry and entry in beside and not taken:
                    problem = (
                        f"makes `search` rank {first.entry.runbook.id} first."
                        " Match more of the message, or add a symptom that is typical of it."
                    )
                else:
                    continue
                yield ("cases", index, "example"), f"`{excerpt(example, 60)}` {problem}"

    def of_extension(self, extension: Extension) -> Mistakes:
        """Its cases come first in their runbook, so only other added ones can be in their way."""
        yield from self._of_texts(extension)
        added = [x for x in self._catalog.library.cases.of(extension.extends) if x.is_added]
        for index, case in enumerate(extension.cases):
            earlier = added[: [each.id for each in added].index(case.id)]
            for example in map(unescape, case.examples if case.matches else ()):
                if not find(case, example):
                    problem = _NO_MATCH
                elif rivals := [x for x in earlier if x.by_text_alone and find(x, example)]:
                    problem = f"reaches `{rivals[0].id}` first. Narrow that case."
                else:
                    continue
                yield ("cases", index, "example"), f"`{excerpt(example, 60)}` {problem}"

    def _of_texts(self, file: Runbook | Extension) -> Mistakes:
        for text in texts_in(file):
            if text.language == "runbook":
                yield from self._missing_case(text.path, *text.source.split("/", 1))

    def of_expectations(self, expect: Expect) -> Mistakes:
        for index, finding in enumerate(expect.findings):
            yield from self._missing(("expect", "findings", index, "runbook"), finding.runbook)
        for index, other in enumerate(expect.unchecked or ()):
            yield from self._missing(("expect", "unchecked", index), other) if other != "*" else ()
        for index, run in enumerate(expect.runs):
            yield from self._missing(("expect", "runs", index, "runbook"), run.runbook)
            for path, message in _run_mistakes(run, self._runbooks.get(run.runbook)):
                yield ("expect", "runs", index, *path), message

    def _missing_case(self, path: KeyPath, other: str, case: str = "") -> Mistakes:
        yield from self._missing(path, other)
        ids = [each.id for each in self._catalog.library.cases.of(other)]
        if other in self._catalog and not ids:
            yield path, f"{other} has no cases. Add one there, or use `matches`."
        elif ids and case and case not in ids:
            yield path, f"{other} has no case `{case}`. {suggest(case, ids)}"

    def _missing(self, path: KeyPath, other: str) -> Mistakes:
        if other not in self._catalog and other not in self._broken:
            yield path, f"there is no runbook `{other}`. {suggest(other, self._runbooks)}"


def _handovers(runbook: Runbook) -> Iterator[tuple[KeyPath, str]]:
    for index, step in enumerate(runbook.steps):
        if step.handover:
            yield ("steps", index, "handover"), step.handover.runbook
        for key, branch in step.branches.items():
            if branch.handover:
                yield ("steps", index, "probe", key, "handover"), branch.handover.runbook


def _way(edges: Mapping[str, Collection[str]], start: str, goal: str) -> list[str]:
    """A shortest way, with both ends. Empty if there is none."""
    ways, seen = [[start]], {start}
    for way in ways:
        if way[-1] == goal:
            return way
        onward = sorted(set(edges.get(way[-1], ())) - seen)
        seen.update(onward)
        ways += [[*way, each] for each in onward]
    return []


def _run_mistakes(run: ExpectedRun, runbook: Runbook | None) -> Mistakes:
    outcomes = [*(each.value for each in Outcome), BAD_INPUT]
    if run.outcome not in outcomes:
        yield ("outcome",), f"`{run.outcome}` is not an outcome. {suggest(run.outcome, outcomes)}"
    if not runbook or run.outcome == BAD_INPUT:
        return
    steps = [step.id for step in runbook.steps]
    written = [write.step for write in run.writes or ()]
    named = {"approve": run.approve, "manual": run.manual, "path": run.path, "writes": written}
    for key, ids in named.items():
        for index, step in enumerate(ids or ()):
            if step not in steps:
                yield (key, index), f"{runbook.id} has no step `{step}`. {suggest(step, steps)}"
    for name in run.set.keys() - runbook.inputs.keys():
        yield ("set", name), f"{runbook.id} has no input `{name}`. {suggest(name, runbook.inputs)}"
