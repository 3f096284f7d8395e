"""The columns in which a list of each kind is shown, close to those of `kubectl get`."""

from collections.abc import Callable
from typing import NamedTuple

from kube.objects import Object, ref_of
from runbooks.browsing.deliveries import version_cell
from runbooks.browsing.sheets import Look, cluster_label, safe_text, state_cell
from runbooks.core import names
from runbooks.core.paths import dig, items_of, values_at
from runbooks.core.status import current_condition, time_of_event
from runbooks.fleet.lineage import cluster_name
from runbooks.fleet.secrets import redact_object
from runbooks.live.standing import worst
from runbooks.report.deliveries import STATE_TONES
from runbooks.report.narration import Tone

Column = Callable[[Object, Look], str]
Status = tuple[Tone, str]


class Kind(NamedTuple):
    """`status` gives the first column. `spare` columns go first where room is short."""

    short_names: tuple[str, ...]
    columns: dict[str, Column]
    status: Callable[[Object, Look], Status] | None = None
    spare: tuple[str, ...] = ("AGE", "NAMESPACE")


def _field(*paths: str, most: int | None = None) -> Column:
    """The first of them that has a value."""
    getters = list(map(values_at, paths))

    def field(obj: Object, _: Look) -> str:
        value = next(filter(None, (x for each in getters for x in each(obj))), "")
        return safe_text(str(value))[:most] or "-"

    return field


def _age(*keys: str) -> Column:
    return lambda obj, look: look.age(dig(obj, *keys))


def _of_deliveries(obj: Object, look: Look) -> Status:
    if first := worst(look.picture.standing.of(ref_of(obj))):
        return STATE_TONES[first.state], state_cell(first.state)
    is_deleted = dig(obj, "metadata", "deletionTimestamp")
    return "warning", "! deleting" if is_deleted else state_cell("unknown")


def _of_cluster(cluster: Object, look: Look) -> Status:
    """Fleet has no offline state: a Cluster whose agent is gone stays Ready."""
    if not (seen := dig(cluster, "status", "agent", "lastSeen")):
        return "warning", "! WaitCheckIn"
    if ref_of(cluster) in look.picture.standing.silent:
        return "bad", "✗ Silent"
    ready = dig(current_condition(cluster, "Ready"), "status")
    state = dig(cluster, "status", "display", "state")
    state = state or {"True": "Ready", "False": "NotReady"}.get(str(ready))
    if not state or not look.age(seen)[0].isdigit():
        return "warning", "? Unknown"
    return ("good", "✓ Ready") if state == "Ready" else ("warning", f"! {safe_text(str(state))}")


def _last_seen(cluster: Object, look: Look) -> str:
    age = look.age(dig(cluster, "status", "agent", "lastSeen"))
    return {"-": "never", "unknown": age}.get(age, f"{age} ago")


def _cluster_name(cluster: Object, _: Look) -> str:
    name, label = ref_of(cluster).name, cluster_label(cluster)
    paused = " paused" if dig(cluster, "spec", "paused") else ""
    return safe_text(label if label == name else f"{label} ({name})") + paused


def _cluster_of(deployment: Object, look: Look) -> str:
    """Its delivery knows it already, unless its Bundle is gone."""
    for position in look.picture.standing.of(ref_of(deployment)):
        return cluster_label(position.cluster)
    return cluster_name(deployment, look.view.management) or "-"


def _of_workload(obj: Object, _: Look) -> Status:
    ready, wanted = dig(obj, "status", "readyReplicas") or 0, dig(obj, "spec", "replicas") or 0
    is_ready = wanted and ready == wanted
    return ("good", f"✓ {ready}/{wanted}") if is_ready else ("warning", f"! {ready}/{wanted}")


def _containers(pod: Object, field: str = "containerStatuses") -> list[Object]:
    return items_of(dig(pod, "status", field))


def pod_status(pod: Object, _: Look) -> Status:
    if dig(pod, "metadata", "deletionTimestamp"):
        return "warning", "! Terminating"
    for prefix, field in (("Init:", "initContainerStatuses"), ("", "containerStatuses")):
        for each in _containers(pod, field):
            state = "terminated" if dig(each, "state", "terminated", "exitCode") else "waiting"
            if (reason := dig(each, "state", state, "reason")) in _STARTING:
                return "text", f"… {reason}"
            if reason:
                return "bad", safe_text(f"✗ {prefix}{reason}")
    phase = safe_text(str(dig(pod, "status", "phase") or "Unknown"))
    if phase == "Running" and not all(dig(each, "ready") for each in _containers(pod)):
        return "warning", "! NotReady"
    return (
        ("good", f"✓ {phase}") if phase in ("Running", "Succeeded") else ("warning", f"! {phase}")
    )


def _pod_ready(pod: Object, _: Look) -> str:
    ready = sum(bool(dig(each, "ready")) for each in _containers(pod))
    return f"{ready}/{len(items_of(dig(pod, 'spec', 'containers')))}"


def _restarts(pod: Object, _: Look) -> str:
    containers = [*_containers(pod), *_containers(pod, "initContainerStatuses")]
    return str(sum(dig(each, "restartCount") or 0 for each in containers))


def _of_event(event: Object, _: Look) -> Status:
    reason = safe_text(str(event.get("reason")))
    return ("warning", f"! {reason}") if event.get("type") == "Warning" else ("text", f"· {reason}")


def _about(event: Object, _: Look) -> str:
    return safe_text("/".join(str(dig(event, "involvedObject", x)) for x in ("kind", "name")))


_STARTING = ("ContainerCreating", "PodInitializing")
_NAME: dict[str, Column] = {"NAME": lambda obj, _: str(obj["metadata"]["name"])}
_NAMES = {"NAMESPACE": _field("metadata.namespace")} | _NAME
_AGE = {"AGE": _age("metadata", "creationTimestamp")}
_SOURCE = _NAMES | {
    "COMMIT": lambda obj, _: version_cell(obj),
    "READY": _field("status.display.readyBundleDeployments"),
}

# In the order in which a commit passes them, and then what is looked at most.
KINDS: dict[str, Kind] = {
    names.GITREPOS: Kind(("gr", "repos"), _SOURCE | _AGE, _of_deliveries),
    names.HELMOPS: Kind(
        ("ho",), {k.replace("COMMIT", "VERSION"): v for k, v in _SOURCE.items()}, _of_deliveries
    ),
    names.BUNDLES: Kind(
        ("b",), _SOURCE | {"READY": _field("status.display.readyClusters")} | _AGE, _of_deliveries
    ),
    names.BUNDLE_DEPLOYMENTS: Kind(
        ("bd",),
        _NAME
        | {
            "CLUSTER": _cluster_of,
            "COMMIT": _field(f'metadata.labels["{names.COMMIT_LABEL}"]', most=8),
        },
        _of_deliveries,
    ),
    names.CLUSTERS: Kind(
        ("cl",),
        {
            "NAMESPACE": _NAMES["NAMESPACE"],
            "CLUSTER": _cluster_name,
            "LAST SEEN": _last_seen,
            "BUNDLES": _field("status.display.readyBundles"),
        },
        _of_cluster,
    ),
    names.CLUSTER_GROUPS: Kind(("cg",), _NAMES | {"READY": _field("status.display.readyClusters")}),
    "pods": Kind(("po",), _NAMES | {"READY": _pod_ready, "RESTARTS": _restarts} | _AGE, pod_status),
    "events": Kind(
        ("ev",),
        {
            "SEEN": lambda event, look: look.age(time_of_event(event)),
            "OBJECT": _about,
            "MESSAGE": _field("message"),
        },
        _of_event,
    ),
    "deployments.apps": Kind(("deploy",), _NAMES | _AGE, _of_workload),
    "statefulsets.apps": Kind(("sts",), _NAMES | _AGE, _of_workload),
    "jobs.batch": Kind((), _NAMES | {"FAILED": _field("status.failed")} | _AGE),
    "configmaps": Kind(("cm",), _NAMES | _AGE),
    "secrets": Kind((), _NAMES | {"TYPE": _field("type")}),
    "namespaces": Kind(("ns",), _NAME | {"STATUS": _field("status.phase")} | _AGE),
    names.SETTINGS: Kind((), _NAME | {"VALUE": lambda obj, _: _setting(obj)}),
}


def kind_of(resource: str) -> Kind:
    return KINDS.get(resource) or Kind((), _NAMES | _AGE)


def _setting(setting: Object) -> str:
    """Its name decides whether the value is a secret."""
    shown = redact_object(setting)
    return safe_text(str(shown.get("value") or shown.get("default") or "-"))
