"""The clusters by state and last check-in."""

from contextlib import suppress

from kube.objects import Object, ref_of
from runbooks.core.clock import parse_time
from runbooks.core.errors import Unknown
from runbooks.core.names import CLUSTERS
from runbooks.core.paths import dig, values_at
from runbooks.probes.view import View
from runbooks.triage.report import ClusterState

READY, SILENT = "Ready", "Silent"

_ready = values_at("status.conditions[type=Ready].status")


def overview(view: View) -> list[ClusterState]:
    """Troubled clusters first. Empty if they cannot be read, which the runbooks report."""
    with suppress(Unknown):
        states = [
            _state(each, view) for each in view.management.find(CLUSTERS, view.clusters.workspace)
        ]
        return sorted(states, key=lambda each: (each.state == READY, each.state != SILENT))
    return []


def _state(cluster: Object, view: View) -> ClusterState:
    seconds, known = None, True
    with suppress(TypeError, ValueError):
        last_seen = parse_time(dig(cluster, "status", "agent", "lastSeen"))
        seconds, known = view.present.age(last_seen)
    state = dig(cluster, "status", "display", "state")
    if seconds is None:
        state = "WaitCheckIn"
    elif seconds > view.fleet.silent_after:
        state = SILENT
    elif not known:
        state = "Unknown"
    elif not state:
        state = {"True": READY, "False": "NotReady"}.get(str(_ready(cluster)[0]), "Unknown")
    ref, bundles = ref_of(cluster), dig(cluster, "status", "display", "readyBundles")
    return ClusterState(ref.namespace, ref.name, str(state), seconds, str(bundles or ""), known)
