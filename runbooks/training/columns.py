"""The columns in which a list of each kind is shown, close to those of `kubectl get`."""

from collections.abc import Callable
from datetime import datetime

from kube.objects import Object
from runbooks.core.clock import format_age, parse_time
from runbooks.core.names import BUNDLE_DEPLOYMENTS, BUNDLES, CLUSTERS, GITREPOS
from runbooks.core.paths import items_of
from runbooks.simulation.patterns import field_at

Column = Callable[[Object, datetime], str]

_COMMIT_LABEL = "metadata.labels[fleet.cattle.io/commit]"


def _field(*paths: str, most: int | None = None) -> Column:
    """The first of them that has a value."""
    return lambda obj, _: str(next(filter(None, (field_at(obj, x) for x in paths)), ""))[:most]


def _age(*paths: str) -> Column:
    def age(obj: Object, now: datetime) -> str:
        try:
            return format_age((now - parse_time(_field(*paths)(obj, now))).total_seconds())
        except ValueError:
            return "-"

    return age


def _replicas(obj: Object, _: datetime) -> str:
    return f"{field_at(obj, 'status.readyReplicas') or 0}/{field_at(obj, 'spec.replicas') or 0}"


def _containers(pod: Object, field: str = "containerStatuses") -> list[Object]:
    return items_of(field_at(pod, f"status.{field}"))


def _pod_ready(pod: Object, _: datetime) -> str:
    ready = sum(bool(each.get("ready")) for each in _containers(pod))
    return f"{ready}/{len(items_of(field_at(pod, 'spec.containers')))}"


def _pod_status(pod: Object, now: datetime) -> str:
    if field_at(pod, "metadata.deletionTimestamp"):
        return "Terminating"
    for prefix, field in (("Init:", "initContainerStatuses"), ("", "containerStatuses")):
        for each in _containers(pod, field):
            failed = field_at(each, "state.terminated.exitCode")
            state = "terminated" if failed else "waiting"
            if reason := field_at(each, f"state.{state}.reason"):
                return f"{prefix}{reason}"
    return _field("status.phase")(pod, now)


def _restarts(pod: Object, _: datetime) -> str:
    containers = [*_containers(pod), *_containers(pod, "initContainerStatuses")]
    return str(sum(each.get("restartCount") or 0 for each in containers))


def _about(event: Object, _: datetime) -> str:
    return "/".join(str(field_at(event, f"involvedObject.{x}") or "") for x in ("kind", "name"))


_NAMES = {"NAMESPACE": _field("metadata.namespace"), "NAME": _field("metadata.name")}
_AGE = {"AGE": _age("metadata.creationTimestamp")}
_STATUS = {"STATUS": _field("status.conditions[Ready].message", "status.display.state")}
_WORKLOAD = _NAMES | {"READY": _replicas} | _AGE

# In the order in which a commit passes them, and then what is looked at most.
COLUMNS: dict[str, dict[str, Column]] = {
    GITREPOS: _NAMES
    | {"COMMIT": _field("status.commit", most=7)}
    | {"READY": _field("status.display.readyBundleDeployments")}
    | _STATUS,
    BUNDLES: _NAMES | {"READY": _field("status.display.readyClusters")} | _STATUS,
    BUNDLE_DEPLOYMENTS: {
        "CLUSTER": _field("metadata.labels[fleet.cattle.io/cluster]", "metadata.namespace"),
        "NAME": _NAMES["NAME"],
        "COMMIT": _field(_COMMIT_LABEL, most=7),
    }
    | _STATUS,
    CLUSTERS: _NAMES
    | {"READY": _field("status.display.readyBundles"), "LAST-SEEN": _age("status.agent.lastSeen")}
    | _STATUS,
    "pods": _NAMES | {"READY": _pod_ready, "STATUS": _pod_status, "RESTARTS": _restarts},
    "events": {
        "SEEN": _age("lastTimestamp", "eventTime", "metadata.creationTimestamp"),
        "REASON": _field("reason"),
        "OBJECT": _about,
        "MESSAGE": _field("message"),
    },
    "deployments.apps": _WORKLOAD,
    "statefulsets.apps": _WORKLOAD,
    "secrets": _NAMES | {"TYPE": _field("type")},
    "namespaces": {"NAME": _NAMES["NAME"], "STATUS": _field("status.phase")} | _AGE,
    "settings.management.cattle.io": {"NAME": _NAMES["NAME"], "VALUE": _field("value", "default")},
}


def columns_of(resource: str) -> dict[str, Column]:
    return COLUMNS.get(resource, _NAMES | _AGE)
