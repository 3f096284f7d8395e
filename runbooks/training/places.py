"""The first two questions of a diagnosis: which object has the fault, and at which stage."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from kube.objects import Ref, ref_of
from runbooks.browsing.sheets import cluster_label, safe_text
from runbooks.core import names
from runbooks.core.errors import Unknown
from runbooks.core.model import Stage
from runbooks.fleet.controllers import controllers_in
from runbooks.training.curriculum import PASSED
from runbooks.training.fairness import CANDIDATES, fair_options, some
from runbooks.training.questions import QuizOption
from runbooks.training.situation import Fault, Situation, stages_of


class Objects:
    """The objects that could be accused. Wrong answers are those that no fault touches."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._labels = _labels(situation)
        self._innocent: dict[str, list[QuizOption]] = defaultdict(list)
        for ref, label in self._labels.items():
            if ref not in situation.troubled:
                self._innocent[ref.resource].append(self._wrong(ref, label))

    def options(self, generator: random.Random) -> tuple[list[QuizOption], list[QuizOption]]:
        """All answers, and the right one for each fault.

        Kinds come in pairs, so that the commonest kind is no clue.
        """
        targets = [generator.choice(x.row.findings).target for x in self._situation.faults]
        right = [
            QuizOption(self._labels.get(x.ref) or f"{x.kind} {x.short}", "", right=True)
            for x in targets
        ]
        anchors, kinds = right, [each.resource for each in targets]
        if not right:
            if not (suspects := self._suspects()):
                return [], []
            ref = generator.choice(suspects)
            anchors, kinds = [self._wrong(ref, self._labels[ref])], [ref.resource]
        everyone = [each for group in self._innocent.values() for each in group]

        def draw() -> list[QuizOption]:
            other = generator.choice(sorted(self._innocent.keys() - set(kinds)) or [""])
            groups = [self._innocent.get(each, []) for each in (*kinds, other, other)]
            chosen = list(anchors)
            for group in (*groups, *[everyone] * CANDIDATES):
                if len(chosen) < CANDIDATES:
                    taken = {each.text for each in chosen}
                    chosen += some([x for x in group if x.text not in taken], 1, generator)
            return chosen[len(anchors) :]

        return fair_options(anchors, draw, generator), right

    def _suspects(self) -> list[Ref]:
        """On a healthy installation, what looks most like a fault."""
        positions = self._situation.standing.everything()
        waiting = [ref_of(x.deployment or x.bundle or x.source) for x in positions if x.stop]
        return [each for each in waiting if each in self._labels] or list(self._labels)

    def _wrong(self, ref: Ref, label: str) -> QuizOption:
        is_waiting = not self._situation.faults and any(
            each.stop for each in self._situation.standing.of(ref)
        )
        state = (
            "has a delivery that is still on its way" if is_waiting else "has no fault of its own"
        )
        return QuizOption(label, f"{label} {state}.")


def stage_options(
    situation: Situation, fault: Fault | None, generator: random.Random
) -> list[QuizOption]:
    """A stage is offered as often as the runbooks have it, so the commonest is no safe bet."""
    stage = fault.stage if fault else None
    arguable = {stage, *situation.stops, *stages_of(fault.row.runbook)} if fault else set()
    usual = (each for entry in situation.catalog for each in stages_of(entry.runbook)[:1])
    pool = [_stage(each) for each in (*usual, *PASSED) if each not in arguable]
    anchors = [_stage(stage, right=True)] if stage else some(pool, 1, generator)
    pool = [each for each in pool if each is not anchors[0]]
    return fair_options(anchors, lambda: some(pool, CANDIDATES - 1, generator), generator)


@cache
def _stage(stage: Stage, *, right: bool = False) -> QuizOption:
    why = "" if right else f'No fault was found at the stage "{stage}".'
    return QuizOption(f"{stage}: {PASSED[stage]}", why, right)


def _labels(situation: Situation) -> dict[Ref, str]:
    """The objects of all deliveries but the agents' own, and others of the faulty kinds."""
    labels = {}
    for source, bundle, cluster, deployment, *_ in situation.standing.everything():
        if ref_of(source).resource != names.BUNDLES:
            for obj in filter(None, (source, bundle, deployment)):
                where = f" on {cluster_label(cluster)}" if obj is deployment else ""
                labels[ref_of(obj)] = f"{obj['kind']} {ref_of(obj).name}{where}"
    labels |= {ref_of(x): f"Cluster {cluster_label(x)}" for x in situation.standing.clusters}
    labels = dict(_siblings(situation)) | labels
    is_short = len(labels.keys() - situation.troubled) < CANDIDATES - 1
    if is_short and "controllers" not in situation.stops:
        # The fault touches nearly everything, so Fleet's own controllers fill the list.
        with suppress(Unknown):
            for obj in controllers_in(situation.view.management):
                labels[ref_of(obj)] = f"Deployment {ref_of(obj).name}"
    return {ref: safe_text(label) for ref, label in labels.items()}


def _siblings(situation: Situation) -> Iterator[tuple[Ref, str]]:
    """The objects of the faulty kinds. A BundleDeployment is only named with its cluster."""
    kinds = {each.finding.target.resource for each in situation.faults}
    for resource in sorted(kinds - {"", names.BUNDLE_DEPLOYMENTS}):
        owner = "Rancher's " if resource.endswith(".management.cattle.io") else ""
        with suppress(Unknown):
            for obj in situation.view.management.find(resource):
                ref = ref_of(obj)
                if not resource.endswith(names.GROUP):
                    yield ref, f"{owner}{obj['kind']} {ref.path}"
                elif not ref.name.startswith("fleet-agent-"):
                    yield ref, f"{obj['kind']} {ref.name}"
