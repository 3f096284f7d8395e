"""Which runbook to offer for a delivery that has stopped."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from kube.objects import Object, ref_of
from runbooks.catalog import UNEXPLAINED, Catalog
from runbooks.core.cached_reader import CachedReader
from runbooks.core.redaction import redact_fields
from runbooks.fleet.controllers import controllers_in
from runbooks.fleet.route import Route, Stop
from runbooks.probes import detection
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.triage.deliveries import Delivery
from runbooks.triage.folding import causes_first
from runbooks.triage.scan import SINGLE_READS

# For more objects than this, one list of each kind is cheaper than single reads.
FEW_OBJECTS = 10


class Advisor:
    """Asks the runbooks, causes first, about the objects at which a delivery stops."""

    def __init__(self, view: View, catalog: Catalog, stops: int) -> None:
        if stops > FEW_OBJECTS:
            reader = CachedReader(
                view.clusters.management, bulk=True, cached=True, budget=SINGLE_READS
            )
            view = View(view.clusters, reader, downstream=())
        self._view, self._catalog = view, catalog
        self._runbooks = causes_first(each.runbook for each in catalog)
        self._answers: dict[int, str] = {}

    def advised(self, delivery: Delivery, route: Route, stop: Stop) -> Delivery:
        """A wait in which a runbook sees a fault, such as a failing pod, has failed too."""
        objects = route.objects_at(stop.stage)
        if stop.state == "progressing":
            objects = objects[-1:]
        if stop.stage == "controllers":
            objects = [*controllers_in(self._view.management), *objects]
        found = ((self._runbook_for(obj), obj) for obj in objects)
        fallback = (UNEXPLAINED, objects[-1]) if objects and stop.state == "failed" else None
        if not (answer := next((each for each in found if each[0]), fallback)):
            return delivery
        target = redact_fields(detection.target_of(answer[1])).key
        state = "held" if stop.state == "held" else "failed"
        return structs.replace(delivery, state=state, runbook=answer[0], target=target)

    def _runbook_for(self, obj: Object) -> str:
        if id(obj) not in self._answers:
            self._answers[id(obj)] = next(self._runbooks_for(obj), "")
        return self._answers[id(obj)]

    def _runbooks_for(self, obj: Object) -> Iterator[str]:
        resource = ref_of(obj).resource
        for runbook in (each for each in self._runbooks if resource in each.target_resources):
            scope = Scope(self._view, runbook, self._catalog.library).on(obj)
            with suppress(detection.NotApplicable):
                found = detection.judge(runbook, scope, [])
                if found.found and not found.unconfirmed:
                    detection.check_requirements(runbook, self._view)
                    yield runbook.id
