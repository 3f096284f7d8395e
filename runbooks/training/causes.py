"""The answers to "What is the cause?": the true case, and its neighbours at the same stage."""

import random
import re
from functools import cached_property, lru_cache
from itertools import islice
from typing import get_args

from runbooks.catalog import Catalog
from runbooks.core.model import Stage
from runbooks.core.wording import sentence
from runbooks.format.cases import Case
from runbooks.format.runbook import Runbook
from runbooks.language.cases import find_anywhere
from runbooks.report.pages.placeholders import Placeholders
from runbooks.training.fairness import CANDIDATES, fair_options, some
from runbooks.training.questions import QuizOption
from runbooks.training.situation import Fault, Situation, stages_of

# How many of the nearest runbooks the wrong answers come from.
NEIGHBOURS = 5

# Placeholders that say too little for an answer to be plausible.
_VAGUE = re.compile(r"\b(OBJECT|MESSAGE)")
_CAPITALS = re.compile(r"\b[A-Z][A-Z_]+\b")
_EITHER = re.compile(r"\[([^][]*) \| ([^][]*)\]")
_OPTIONAL = re.compile(r" ?\[[^][]*\]")


class Causes:
    """`fault` is None on a healthy installation."""

    def __init__(self, situation: Situation, fault: Fault | None) -> None:
        self._situation, self._fault = situation, fault
        self._answers: dict[str, list[QuizOption]] = {}
        cause = fault.finding.cause if fault else None
        cases = fault.row.runbook.cases if fault and cause else []
        self._case = next((each for each in cases if cause and each.id == cause.id), None)

    def options(self, generator: random.Random) -> list[QuizOption]:
        """Two runbooks with two cases each, or four with one, so no title stands out."""
        if not self._cleared:
            return [self._right(self._fault)] if self._fault else []
        runbook = self._fault.row.runbook if self._fault else self._decoy(generator)
        rivals = [self._wrong(each) for each in self._neighbours(runbook, generator)]
        own = self._wrong(runbook)
        anchor = self._right(self._fault) if self._fault else generator.choice(own)
        siblings = [each for each in own if each.text != anchor.text]
        with_two = [each for each in rivals if each[1:]]

        def draw() -> list[QuizOption]:
            if siblings and with_two and generator.random() < 0.5:
                return [generator.choice(siblings), *some(generator.choice(with_two), 2, generator)]
            chosen = generator.sample(rivals, min(len(rivals), CANDIDATES - 1))
            return [generator.choice(each) for each in chosen]

        return fair_options([anchor], draw, generator)

    @cached_property
    def _cleared(self) -> list[Runbook]:
        """A symptom of the fault is no wrong answer, nor is what triage could not rule out."""
        report = self._situation.report
        doubted = {name for each in report.findings for name in (*each.could_be, *each.explains)}
        found = {each.runbook.id for each in report.findings}
        # A team's runbook may be played where there is no Fleet to check.
        unchecked = {each.runbook for each in report.unchecked if report.here.role != "no-fleet"}
        return [
            each
            for each in (entry.runbook for entry in self._situation.catalog)
            if each.id not in doubted | found | unchecked
            and not (each.is_procedure or each.only_notices)
        ]

    def _decoy(self, generator: random.Random) -> Runbook:
        """What a healthy installation could be mistaken for."""
        stops = self._situation.stops
        shuffled = generator.sample(self._cleared, len(self._cleared))
        return next(
            filter(self._wrong, sorted(shuffled, key=lambda x: _main_stage(x) not in stops))
        )

    def _neighbours(self, true: Runbook, generator: random.Random) -> list[Runbook]:
        """Those of the same stage come first, and then look-alikes and the nearest stages."""
        stage = (self._fault and self._fault.stage) or _main_stage(true)
        alike = {each.runbook for each in true.look_alikes}

        def distance(other: Runbook) -> tuple[bool, bool, int, bool]:
            steps = abs(_ORDER.index(_main_stage(other)) - _ORDER.index(stage))
            return steps > 0, other.id not in alike, steps, other.target != true.target

        others = [each for each in self._cleared if each is not true]
        generator.shuffle(others)
        return list(islice(filter(self._wrong, sorted(others, key=distance)), NEIGHBOURS))

    def _right(self, fault: Fault) -> QuizOption:
        return QuizOption(self._text(fault.row.runbook, self._case), "", right=True)

    def _wrong(self, runbook: Runbook) -> list[QuizOption]:
        """Either every answer names a case or none does, so that its form gives nothing away."""
        if runbook.id not in self._answers:
            is_true = bool(self._fault and runbook is self._fault.row.runbook)
            cases: list[Case | None] = list(self._ruled_out() if is_true else runbook.cases)
            if self._fault and not self._case:
                cases = [] if is_true else [None]
            by_text = {self._text(runbook, each): each for each in cases}
            self._answers[runbook.id] = [
                QuizOption(text, _why_not(runbook, case, is_sibling=is_true))
                for text, case in by_text.items()
                if self._blends_in(runbook, case)
            ]
        return self._answers[runbook.id]

    def _blends_in(self, runbook: Runbook, case: Case | None) -> bool:
        """Either every answer has a placeholder or none has."""
        own = self._placeholders(runbook, case)
        true = self._placeholders(self._fault.row.runbook, self._case) if self._fault else ""
        return bool(own) == bool(true) and bool(_VAGUE.search(true) or not _VAGUE.search(own))

    def _placeholders(self, runbook: Runbook, case: Case | None) -> str:
        if not case:
            return ""
        words = _CAPITALS.findall(_plain(self._situation.catalog, runbook.id, case.cause))
        return " ".join(sorted(set(words) - set(_CAPITALS.findall(case.cause))))

    def _ruled_out(self) -> list[Case]:
        """The first case that applies wins, so a later one on the same topic may be as true."""
        if not (self._fault and (true := self._case)):
            return []
        cases = self._fault.row.runbook.cases
        place = cases.index(true)
        seen = "\n".join([*true.examples, self._fault.seen])
        later = [
            each
            for each in cases[place + 1 :]
            if each.matches and not find_anywhere(each, seen)
            if _topics(each).isdisjoint(_topics(true))
        ]
        return [each for each in (*cases[:place], *later) if each.cause != true.cause]

    def _text(self, runbook: Runbook, case: Case | None) -> str:
        if not case:
            return runbook.title
        return (
            f"{sentence(runbook.title)} {_plain(self._situation.catalog, runbook.id, case.cause)}"
        )


_ORDER: list[Stage] = list(get_args(Stage))


@lru_cache(maxsize=2048)
def _plain(catalog: Catalog, runbook_id: str, template: str) -> str:
    """The right answer gets placeholders too, or its real names would give it away."""
    text = Placeholders(catalog.working(runbook_id).runbook, catalog.shared.probes).text(template)
    return _OPTIONAL.sub("", _EITHER.sub(r"\1 or \2", text))


def _topics(case: Case) -> set[str]:
    return set(re.findall(r"\b[a-z]{5}", case.cause.lower())) - {"fleet", "match"}


def _main_stage(runbook: Runbook) -> Stage:
    """One without a stage is nearest to Fleet's controllers, or else to the workloads."""
    return next(iter(stages_of(runbook)), "controllers" if runbook.about_fleet else "ready")


def _why_not(runbook: Runbook, case: Case | None, *, is_sibling: bool) -> str:
    if case and case.examples:
        return f"That cause is not found here. Its message looks like this: {case.examples[0]}"
    if is_sibling:
        return "That is the right incident, but the evidence shows another cause of it."
    return f"Triage does not find that incident here. {runbook.summary.strip()}"
