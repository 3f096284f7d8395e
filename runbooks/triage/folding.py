"""Puts causes first, and folds each symptom into the finding that explains it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from kube.objects import Object, Ref, ref_of
from runbooks.catalog import UNEXPLAINED
from runbooks.core.names import BUNDLE_DEPLOYMENTS, CLUSTERS
from runbooks.fleet.lineage import lineage
from runbooks.format.runbook import Runbook, in_order
from runbooks.probes.detection import Detection

_FROM_AGENTS = (BUNDLE_DEPLOYMENTS, CLUSTERS)


@dataclass(eq=False)
class Candidate:
    """It becomes a finding unless another one explains it."""

    runbook: Runbook
    detection: Detection
    explains: Counter[str] = field(default_factory=Counter)
    could_be: list[str] = field(default_factory=list)
    folded: list["Candidate"] = field(default_factory=list)

    @cached_property
    def objects(self) -> list[Object]:
        return self.detection.reached()


def causes_first(runbooks: Iterable[Runbook]) -> list[Runbook]:
    return in_order(runbooks, comes_first)


def comes_first(a: Runbook, b: Runbook) -> bool:
    """Whether `a` causes `b`, or must be fixed before it."""
    return a.id != b.id and (b.id in (*a.causes, UNEXPLAINED) or a.id in b.after)


def fold(findings: Sequence[Candidate]) -> list[Candidate]:
    """`findings` come causes first, and only an earlier one can explain a later one."""
    guesses = _fold_guesses(findings)
    causes, root = _Causes(), dict[Candidate, Candidate]()
    for finding in findings:
        if finding in guesses:
            continue
        cause = causes.of(finding)
        root[finding] = root[cause] if cause else finding
        if cause:
            root[finding].explains[finding.runbook.id] += 1
            root[finding].folded.append(finding)
        # What is folded still explains its own symptoms.
        causes.add(finding)
    return [finding for finding, top in root.items() if top is finding]


class _Causes:
    """Findings, by each runbook that they cause and each object that they reach."""

    def __init__(self) -> None:
        self._everywhere: dict[str, Candidate] = {}
        self._in_controllers: dict[str, Candidate] = {}
        # Started on a downstream cluster, findings have no object and are all about its agent.
        self._on_own_agent: list[Candidate] = []
        self._reaching: defaultdict[Ref, list[Candidate]] = defaultdict(list)
        self._below: defaultdict[Ref, list[Candidate]] = defaultdict(list)

    def add(self, finding: Candidate) -> None:
        if (reach := finding.detection.rule.reach) != "target":
            wide = self._everywhere if reach == "installation" else self._in_controllers
            for symptom in (*finding.runbook.causes, UNEXPLAINED):
                wide.setdefault(symptom, finding)
        if not finding.detection.scope.obj:
            self._on_own_agent.append(finding)
        for obj in finding.objects:
            _note(self._reaching[ref_of(obj)], finding)
        for obj in finding.objects[:1]:
            for ref in _lineage(obj, finding):
                _note(self._below[ref], finding)

    def of(self, finding: Candidate) -> Candidate | None:
        symptom, detection = finding.runbook.id, finding.detection
        if not (obj := detection.scope.obj):
            return _first(self._on_own_agent, {symptom})
        if cause := self._everywhere.get(symptom):
            return cause
        resource = ref_of(obj).resource
        if resource not in _FROM_AGENTS and (cause := self._in_controllers.get(symptom)):
            return cause
        if resource == BUNDLE_DEPLOYMENTS and symptom == UNEXPLAINED:
            return self._of_agents_report(obj, finding)
        if cause := self.above(obj, finding, {symptom}):
            return cause
        if not detection.rule.behind:
            return _first(self._below.get(ref_of(obj), ()), {symptom})
        # A summary is only explained if everything behind it is.
        behind = [
            self.above(o, finding, {symptom}) for o in detection.objects(detection.rule.behind)
        ]
        return behind[0] if behind and all(behind) else None

    def above(self, obj: Object, finding: Candidate, symptoms: set[str]) -> Candidate | None:
        """A finding on this object, or on what it belongs to, that causes one of these."""
        found = (_first(self._reaching.get(ref, ()), symptoms) for ref in _lineage(obj, finding))
        everywhere = (self._everywhere.get(symptom) for symptom in symptoms)
        return next(filter(None, found), None) or next(filter(None, everywhere), None)

    def _of_agents_report(self, obj: Object, finding: Candidate) -> Candidate | None:
        """A repository that stops syncing does not break what is deployed, and must not hide it."""
        candidates = list(self._reaching.get(ref_of(obj), ()))
        for ref in _lineage(obj, finding):
            if ref.resource == CLUSTERS:
                candidates += [each for each in self._reaching.get(ref, ()) if each.runbook.causes]
        return _first(candidates, {UNEXPLAINED})


def _fold_guesses(findings: Sequence[Candidate]) -> set[Candidate]:
    """The unconfirmed findings that another finding stands for.

    A guess gives way to a cause that was seen. Rival guesses give way to their common symptom.
    """
    guesses: defaultdict[Ref, list[Candidate]] = defaultdict(list)
    seen: defaultdict[Ref, list[Candidate]] = defaultdict(list)
    for finding in findings:
        if obj := finding.detection.scope.obj:
            (guesses if finding.detection.unconfirmed else seen)[ref_of(obj)].append(finding)
    causes, folded = _Causes(), set[Candidate]()
    for finding in findings if guesses else ():
        if not finding.detection.unconfirmed:
            causes.add(finding)
    for ref, rivals in guesses.items():
        for guess in rivals:
            symptoms = {f.runbook.id for f in seen[ref]}.intersection(guess.runbook.causes)
            if causes.above(guess.objects[0], guess, symptoms | {guess.runbook.id}):
                folded.add(guess)
        rivals = [guess for guess in rivals if guess not in folded]
        if len(rivals) > 1:
            common = (f for f in seen[ref] if all(f.runbook.id in r.runbook.causes for r in rivals))
            keeper = next(common, rivals[0])
            keeper.could_be = [guess.runbook.id for guess in rivals if guess is not keeper]
            folded.update(guess for guess in rivals if guess is not keeper)
    return folded


def _note(known: list[Candidate], finding: Candidate) -> None:
    """One finding of each runbook is enough, and keeps these lists short."""
    if not known or known[-1].runbook is not finding.runbook:
        known.append(finding)


def _first(findings: Iterable[Candidate], symptoms: set[str]) -> Candidate | None:
    for each in findings:
        explains_anything = UNEXPLAINED in symptoms and each.runbook.id != UNEXPLAINED
        if explains_anything or not symptoms.isdisjoint(each.runbook.causes):
            return each
    return None


def _lineage(obj: Object, finding: Candidate) -> Iterable[Ref]:
    with suppress(AttributeError, TypeError):
        return lineage(obj, finding.detection.scope.view.management).values()
    return [ref_of(obj)]
