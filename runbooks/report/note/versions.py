"""Which version of a source runs where, in words that name each cluster once."""

import re
from collections import defaultdict
from typing import NamedTuple

from runbooks.core.model import Stage
from runbooks.core.wording import count, listing
from runbooks.journal.events import Deployed
from runbooks.report.note.faults import MAX_SUBJECTS

# In the order of the stages.
_STOPS: dict[Stage | None, str] = {
    "connected": " (last reported; its agent is silent)",
    "applied": " (its install has failed)",
    "ready": " (not ready)",
    "in-sync": " (modified)",
}


class _Has(NamedTuple):
    """What all the Bundles of one cluster run, and the first stage that one has not passed."""

    versions: tuple[str, ...]
    is_partly: bool
    stage: Stage | None


def deployed_text(deployed: list[Deployed]) -> str:
    groups = sorted(_clusters(deployed).items(), key=lambda each: _order(each[0]))
    texts = [
        _group(has, clusters, is_same=bool(number) and has[:2] == groups[number - 1][0][:2])
        for number, (has, clusters) in enumerate(groups)
    ] or ["no deployment"]
    if rest := texts[MAX_SUBJECTS:]:
        texts[MAX_SUBJECTS:] = [count(rest, "more group of clusters", "more groups of clusters")]
    first = deployed[0]
    if first.wanted and all(each.version != first.wanted for each in deployed):
        texts.append(f"its newest is {_short(first.wanted)}")
    return f"{first.source.rpartition('/')[2]} has {'; '.join(texts)}"


def _clusters(deployed: list[Deployed]) -> dict[_Has, list[str]]:
    """The records name a cluster once for each state of its Bundles."""
    groups = defaultdict[_Has, list[str]](list)
    parts = defaultdict[str, list[Deployed]](list)
    for each in deployed:
        for cluster in each.clusters:
            parts[cluster].append(each)
    for cluster, own in sorted(parts.items()):
        versions, stages = {each.version for each in own}, {each.stage for each in own}
        stage = next((each for each in _STOPS if each in stages), None)
        groups[_Has(tuple(sorted(versions - {""})), len(versions) > 1, stage)].append(cluster)
    return groups


def _order(has: _Has) -> tuple[bool, tuple[str, ...], bool, str]:
    return not has.versions, has.versions, has.is_partly, has.stage or ""


def _group(has: _Has, clusters: list[str], *, is_same: bool) -> str:
    where = listing(clusters) if len(clusters) <= MAX_SUBJECTS else count(clusters, "cluster")
    if not has.versions and has.stage == "applied":
        return f"an older version or none on {where}"
    what = " and ".join(map(_short, has.versions)) or "an unknown version"
    if is_same and has.versions:
        what = "the same"
    if has.is_partly:
        what += ", each only in part," if has.versions[1:] else " only in part"
    return f"{what} on {where}{_STOPS.get(has.stage, '')}"


def _short(version: str) -> str:
    return f"commit {version[:8]}" if re.fullmatch("[0-9a-f]{40,64}", version) else version
