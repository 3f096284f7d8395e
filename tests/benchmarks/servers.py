"""A real API server that holds one large installation."""

from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from tests.benchmarks.fleet import VERSION, Fleet
from tests.harness.controlplane import ControlPlane
from tests.harness.crds import fleet_crds, rancher_crds

# More than triage asks for, as a busy controller has.
LOG_LINES = 600
CHATTER = (
    '{{"level":"info","logger":"bundle","msg":"Unchanged bundledeployment","controller":"bundle",'
    '"controllerGroup":"fleet.cattle.io","controllerKind":"Bundle","namespace":"fleet-default",'
    '"name":"app-{0:03}-web","reconcileID":"{0:032x}","operation":"unchanged"}}'
)


class Server(NamedTuple):
    plane: ControlPlane
    fleet: Fleet

    def keep_alive(self):
        """Without check-ins, polls and fresh logs, a healthy installation would soon not be."""
        self.plane.put_raw(self.fleet.heartbeats())
        chatter = [(datetime.now(UTC), CHATTER.format(number)) for number in range(LOG_LINES)]
        for (namespace, pod, container, _), lines in self.fleet.logs.items():
            self.plane.kubelet.set_log(namespace, pod, container, [*lines, *chatter])

    def requests(self):
        """How many the programs under measurement have made so far."""
        return sum(event["stage"] == "ResponseComplete" for event in self.plane.audit(reads=True))


@contextmanager
def serving(clusters, **faults):
    fleet = Fleet(clusters, **faults)
    with ControlPlane() as plane:
        plane.install_crds([*fleet_crds(VERSION), *rancher_crds()])
        plane.put_raw(fleet.objects)
        yield Server(plane, fleet)
