"""What expressions see as `delivery`: the earliest stop that the target reports on."""

from kube.objects import ref_of
from runbooks.core.paths import Facts
from runbooks.fleet.deliveries import Stopped
from runbooks.fleet.route import OWNERS
from runbooks.language.cases import CaseIndex
from runbooks.language.filters import without_environment


class StoppedDelivery(Facts):
    NAMES = frozenset({"stage", "state", "since", "message", "owner", "is_error", "is_known"})

    def __init__(self, stopped: Stopped, cases: CaseIndex) -> None:
        self._route, stop = stopped
        self._cases = cases
        self.stage, self.state, self.since = stop.stage, stop.state, stop.since
        self.owner, self.is_error = OWNERS[stop.stage], stop.is_error
        self.message = without_environment(stop.message)

    @property
    def is_known(self) -> bool:
        """Whether a case about the objects of this stage matches the message."""
        resources = {ref_of(each).resource for each in self._route.objects_at(self.stage)}
        return self._cases.knows(resources, self.message)
