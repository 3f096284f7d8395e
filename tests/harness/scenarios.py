"""Scenarios on real API servers."""

from runbooks.scenarios.playback import Playback
from tests.harness.crds import fleet_crds, rancher_crds


class ServerBackend:
    """Lets a scenario arrange a ControlPlane. Limits on access are only noted, not enforced."""

    def __init__(self, plane):
        self.plane = plane
        self.unreachable = False
        self.forbidden = {}

    def peek(self, ref):
        return self.plane.api.get(*ref)

    def put(self, obj):
        if "resourceVersion" in obj["metadata"]:
            # It was read from the server, which then counts its generations.
            metadata = {k: v for k, v in obj["metadata"].items() if k != "generation"}
            obj = {**obj, "metadata": metadata}
        self.plane.put(obj)

    def remove(self, ref):
        if obj := self.peek(ref):
            self.plane.remove_raw([obj])

    def set_log(self, namespace, pod, container, lines, previous=False):
        self.plane.kubelet.set_log(namespace, pod, container, lines, previous=previous)

    def forbid(self, resource, verbs=None):
        self.forbidden[resource] = verbs


def play(scenario, clock, planes):
    """Load the scenario into empty planes, given as `{"management": ..., "edge-1": ...}`."""
    fleet = fleet_crds(scenario.installation.fleet) if scenario.installation else []
    if "management" in planes:
        planes["management"].install_crds([*fleet, *rancher_crds()], only=True)
    return Playback(scenario, clock, {name: ServerBackend(each) for name, each in planes.items()})
