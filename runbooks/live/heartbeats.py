"""Tells the writes with which Fleet only says "still here" from those that change something."""

from typing import Any

from kube.mirror import Change
from runbooks.core.names import CLUSTERS, GITREPOS, HELMOPS
from runbooks.core.paths import dig
from runbooks.fleet.controllers import LEASES

_VERSION = ("metadata", "resourceVersion")
_POLLED = ("status", "lastPollingTriggered")
_BEATS = {
    CLUSTERS: ("status", "agent", "lastSeen"),
    GITREPOS: _POLLED,
    HELMOPS: _POLLED,
    LEASES: ("spec", "renewTime"),
}


def is_heartbeat(change: Change) -> bool:
    path = _BEATS.get(change.resource)
    if not (path and dig(change.old, *path) and dig(change.new, *path)):
        return False
    old, new = (_without(_without(each, path), _VERSION) for each in (change.old, change.new))
    return bool(old == new)


def _without(value: Any, path: tuple[str, ...]) -> Any:
    key, *rest = path
    return value | {key: _without(value[key], tuple(rest)) if rest else None}
