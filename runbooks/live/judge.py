"""Triage in rounds. After the first, a round only judges what the changes since then touch."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import datetime

from kube.access import PartialList
from kube.errors import drop_tracebacks
from kube.mirror import Change
from kube.objects import Object, Ref, ref_in
from runbooks.catalog import Catalog
from runbooks.core.errors import Unknown
from runbooks.core.ledger import touched_by
from runbooks.core.names import BUNDLE_DEPLOYMENTS
from runbooks.core.trail import MEMBERS, Following, Read, Trail
from runbooks.live.standing import Standing, standing_of
from runbooks.probes.clusters import ClusterSet
from runbooks.probes.view import View
from runbooks.triage.memory import Memory
from runbooks.triage.report import Report
from runbooks.triage.scan import SINGLE_READS, triage

# Findings of one group that get their evidence. A run shows that of any other.
DETAILED = 200

Progress = Callable[[Report], None]


class Judge:
    """`only` names the runbooks to apply, if not all."""

    def __init__(
        self, clusters: ClusterSet, catalog: Catalog, user: str, only: Collection[str] | None
    ) -> None:
        self._clusters, self._catalog, self._user, self._only = clusters, catalog, user, only
        self._reader = clusters.read(bulk=True, cached=True, budget=SINGLE_READS)
        self._memory = Memory(user)
        self._stopped: set[str | Ref] = set()

    @property
    def due(self) -> datetime:
        return self._memory.due

    @property
    def view(self) -> View:
        """The management cluster as the last round has read it."""
        return View(self._clusters, self._reader, downstream=(), through_rancher=False)

    def judge_all(self, progress: Progress | None = None) -> tuple[Report, Standing]:
        self._reader.move_on(None)
        self._memory = Memory(self._user)
        return self._round(progress)

    def judge_changes(self, changes: Sequence[Change]) -> tuple[Report, Standing]:
        if self._has_stand_ins or any(not (each.old or each.new) for each in changes):
            return self.judge_all()
        by_resource = defaultdict[str, list[Object]](list)
        changed, touched = set[Ref](), set[Read]()
        for resource, *versions in changes:
            by_resource[resource] += filter(None, versions)
            touched |= set() if all(versions) else {(resource, MEMBERS, None)}
        for resource, objects in by_resource.items():
            changed.update(ref_in(resource, each) for each in objects)
            touched |= touched_by(resource, objects)
        self._reader.move_on(by_resource)
        self._memory.move_on(changed, touched, self._clusters.clock.now())
        result = self._round(None)
        return self.judge_all() if self._memory.is_spoiled else result

    @property
    def _has_stand_ins(self) -> bool:
        """They are made anew from the Bundles each time, so no change of theirs is ever seen."""
        with suppress(Unknown):
            return isinstance(self._reader.find(BUNDLE_DEPLOYMENTS), PartialList)
        return True

    def _round(self, progress: Progress | None) -> tuple[Report, Standing]:
        clusters, reader, memory = self._clusters, self._reader, self._memory
        # A shared answer only learns what it rests on if it is worked out on some trail.
        with Following(Trail()):
            report = triage(
                clusters,
                self._catalog,
                progress,
                self._only,
                DETAILED,
                reader=reader,
                memory=memory,
            )
            standing = standing_of(self.view, report.verdicts, memory.of_sources, self._stopped)
        self._stopped = standing.stopped
        drop_tracebacks()
        return report, standing
