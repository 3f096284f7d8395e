"""Which objects a procedure can be started on, from a row of the console."""

from collections.abc import Iterable, Sequence

from kube.objects import Object, Ref, ref_of
from runbooks.core.model import Target
from runbooks.core.redaction import redact_fields
from runbooks.format.runbook import Runbook
from runbooks.live.picture import Picture
from runbooks.probes.detection import target_of

# A row that spans more sources or clusters than this is not about any one of them.
FEW = 3


def offers(
    picture: Picture, procedures: Sequence[Runbook], subjects: Iterable[Ref]
) -> list[tuple[Runbook, Target]]:
    return [
        (runbook, target)
        for target in _related(picture, subjects)
        for runbook in procedures
        if target.resource in runbook.target_resources
    ]


def possible_targets(picture: Picture, runbook: Runbook, subjects: Iterable[Ref]) -> list[Target]:
    """Those of the row first."""
    standing = picture.standing
    everything = [*(each[0].source for each in standing.by_source.values()), *standing.clusters]
    kinds = runbook.target_resources
    others = _targets(each for each in everything if ref_of(each).resource in kinds)
    own = (each for each in _related(picture, subjects) if each.resource in kinds)
    return list(dict.fromkeys([*own, *others]))


def _related(picture: Picture, subjects: Iterable[Ref]) -> list[Target]:
    """The subjects themselves, and then the sources and Clusters that they belong to."""
    refs, standing = list(subjects), picture.standing
    positions = [each for ref in refs for each in standing.of(ref)]
    sources = {id(each.source): each.source for each in positions}
    clusters = {id(each.cluster): each.cluster for each in positions if each.cluster}
    clusters |= {id(each): each for each in standing.clusters if ref_of(each) in refs[:FEW]}
    objects = [x for group in (sources, clusters) if len(group) <= FEW for x in group.values()]
    return sorted(_targets(objects), key=lambda each: each.ref not in refs)


def _targets(objects: Iterable[Object]) -> list[Target]:
    return redact_fields([target_of(each) for each in objects])
