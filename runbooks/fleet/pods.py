"""Why a pod's containers do not run."""

from collections.abc import Iterator
from typing import Literal, TypedDict, cast

from kube.access import PartialList
from kube.objects import Object, Ref, resource_for
from kube.selectors import from_label_selector
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import parse_time
from runbooks.core.paths import dig, items_of

# A container that is up between two crashes is told from one that crashed once by these.
MIN_RESTARTS = 3
SHORT_RUN_SECONDS = 1800
MAX_WORKLOADS = 5

WITH_PODS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job")
_CANNOT_START: dict[str | None, Literal["image", "config"]] = {
    "ErrImagePull": "image",
    "ErrImageNeverPull": "image",
    "ImagePullBackOff": "image",
    "InvalidImageName": "image",
    "CreateContainerConfigError": "config",
    "CreateContainerError": "config",
    "RunContainerError": "config",
}


class Fault(TypedDict, total=False):
    """`created` is about the pod. `exit_code`, `crashed` and `lasted` are about the last run."""

    cause: Literal["image", "config", "memory", "crash"]
    pod: str
    created: str | None
    container: str
    image: str | None
    memory_limit: str | None
    restarts: int
    running: bool
    reason: str | None
    message: str | None
    exit_code: int | None
    crashed: str | None
    lasted: float | None
    running_since: str | None


class Workload(TypedDict):
    kind: str
    namespace: str
    name: str
    selector: str


def container_faults(reader: CachedReader, *, pods: list[Object]) -> list[Fault]:
    """The containers and init containers that cannot start or keep crashing."""
    faults = [fault for pod in pods if _is_wanted(pod) for fault in _faults(pod)]
    return (
        cast(list[Fault], PartialList(map(dict, faults)))
        if isinstance(pods, PartialList)
        else faults
    )


def _is_wanted(pod: Object) -> bool:
    ended = dig(pod, "status", "phase") in ("Succeeded", "Failed")
    return not ended and not dig(pod, "metadata", "deletionTimestamp")


def _faults(pod: Object) -> Iterator[Fault]:
    for group in ("initContainer", "container"):
        specs = {each.get("name"): each for each in items_of(dig(pod, "spec", f"{group}s"))}
        for status in items_of(dig(pod, "status", f"{group}Statuses")):
            if fault := _fault(status):
                spec = specs.get(status.get("name"))
                yield fault | {
                    "pod": dig(pod, "metadata", "name"),
                    "created": dig(pod, "metadata", "creationTimestamp"),
                    "container": status.get("name"),
                    "image": dig(spec, "image"),
                    "memory_limit": dig(spec, "resources", "limits", "memory"),
                    "restarts": status.get("restartCount") or 0,
                    "running": bool(dig(status, "state", "running")),
                    "running_since": dig(status, "state", "running", "startedAt"),
                }


def _fault(status: Object) -> Fault | None:
    waiting = dig(status, "state", "waiting") or {}
    reason = waiting.get("reason")
    if reason in _CANNOT_START:
        return {"cause": _CANNOT_START[reason], "reason": reason, "message": waiting.get("message")}
    ended = dig(status, "state", "terminated")
    if ended and not ended.get("exitCode") and status.get("ready"):
        return None  # An init container that has done its work.
    last = ended or dig(status, "lastState", "terminated") or {}
    lasted = _seconds_of(last)
    was_short = lasted is not None and lasted < SHORT_RUN_SECONDS
    repeats = (status.get("restartCount") or 0) >= MIN_RESTARTS and was_short
    if reason != "CrashLoopBackOff" and not repeats:
        return None
    return {
        "cause": "memory" if last.get("reason") == "OOMKilled" else "crash",
        "reason": last.get("reason") or reason,
        "exit_code": last.get("exitCode"),
        "crashed": last.get("finishedAt"),
        "lasted": lasted,
    }


def _seconds_of(run: Object) -> float | None:
    began, ended = run.get("startedAt"), run.get("finishedAt")
    return (parse_time(ended) - parse_time(began)).total_seconds() if began and ended else None


def unready_workloads(reader: CachedReader, *, deployment: Object) -> list[Workload]:
    """What a BundleDeployment reports as not ready and has pods. Those that fail come first."""
    found = []
    for entry in items_of(dig(deployment, "status", "nonReadyStatus"))[:MAX_WORKLOADS]:
        if entry.get("kind") not in WITH_PODS:
            continue
        namespace, name = entry.get("namespace") or "", entry["name"]
        obj = reader.get(Ref(resource_for(entry["apiVersion"], entry["kind"]), namespace, name))
        if written := dig(obj, "spec", "selector"):
            selector = str(from_label_selector(written))
            found.append(
                Workload(kind=entry["kind"], namespace=namespace, name=name, selector=selector)
            )

    def fails(workload: Workload) -> bool:
        pods = reader.find("pods", workload["namespace"], workload["selector"])
        return bool(container_faults(reader, pods=pods))

    return sorted(found, key=fails, reverse=True)
