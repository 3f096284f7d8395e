"""The clusters by state and last check-in."""

from contextlib import suppress
from dataclasses import dataclass

from kube.objects import Object
from kube.text.redaction import redact_text
from runbooks.core.clock import parse_time
from runbooks.core.errors import Unknown
from runbooks.core.names import CLUSTERS
from runbooks.core.paths import dig, values_at
from runbooks.probes.view import View

READY, SILENT = "Ready", "Silent"

_ready = values_at("status.conditions[type=Ready].status")


@dataclass(frozen=True)
class ClusterState:
    """`state` is Fleet's own word, or Silent: Fleet still calls a silent cluster ready.

    Unless `age_is_known`, the check-in is at least that old, and the cluster may be silent.
    """

    namespace: str
    name: str
    state: str
    seconds_since_check_in: float | None
    ready_bundles: str
    age_is_known: bool = True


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
    metadata, bundles = cluster["metadata"], dig(cluster, "status", "display", "readyBundles")
    namespace, name = (redact_text(str(metadata.get(key) or "")) for key in ("namespace", "name"))
    return ClusterState(
        namespace, name, redact_text(str(state)), seconds, redact_text(str(bundles or "")), known
    )
