"""Which runbook to offer for a delivery that has stopped."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from kube.objects import Object, ref_of
from runbooks.catalog import UNEXPLAINED, Catalog
from runbooks.core.redaction import redact_fields
from runbooks.core.wording import with_cause
from runbooks.fleet.controllers import controllers_in
from runbooks.fleet.route import Route, Stop
from runbooks.probes import detection
from runbooks.probes.detection import Detection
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
            reader = view.clusters.read(bulk=True, cached=True, budget=SINGLE_READS)
            view = View(view.clusters, reader, downstream=())
        self._view, self._catalog = view, catalog
        self._runbooks = causes_first(each.runbook for each in catalog)
        self._answers: dict[int, Detection | None] = {}
        self._evidence: dict[Detection, list[str]] = {}

    def advised(self, delivery: Delivery, route: Route, stop: Stop) -> Delivery:
        """A wait in which a runbook sees a fault, such as a failing pod, has failed too."""
        objects = route.objects_at(stop.stage)
        if stop.state == "progressing":
            objects = objects[-1:]
        if stop.stage == "controllers":
            objects = [*controllers_in(self._view.management), *objects]
        if found := next(filter(None, map(self._finding_on, objects)), None):
            runbook, target = found.scope.runbook.id, found.target
            delivery = structs.replace(delivery, evidence=self._statements(found))
        elif objects and stop.state == "failed":
            runbook, target = UNEXPLAINED, detection.target_of(objects[-1])
        else:
            return delivery
        state = "held" if stop.state == "held" else "failed"
        key = redact_fields(target).key
        return structs.replace(delivery, state=state, runbook=runbook, target=key)

    def _statements(self, found: Detection) -> list[str]:
        """Evidence takes time to write, so only the first few get theirs."""
        if found not in self._evidence and len(self._evidence) < FEW_OBJECTS:
            self._evidence[found] = redact_fields(with_cause(found.evidence(), found.cause()))
        return self._evidence.get(found, [])

    def _finding_on(self, obj: Object) -> Detection | None:
        if id(obj) not in self._answers:
            self._answers[id(obj)] = next(self._findings_on(obj), None)
        return self._answers[id(obj)]

    def _findings_on(self, obj: Object) -> Iterator[Detection]:
        resource = ref_of(obj).resource
        for runbook in (each for each in self._runbooks if resource in each.target_resources):
            scope = Scope(self._view, runbook, self._catalog.library).on(obj)
            with suppress(detection.NotApplicable):
                found = detection.judge(runbook, scope, [])
                if found.found and not found.unconfirmed:
                    detection.check_requirements(runbook, self._view)
                    yield found
