"""Whether Fleet's controllers run. Without them, every status stays as it last was."""

from contextlib import suppress
from typing import NamedTuple

from kube.objects import Object, Ref, ref_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present, parse_time
from runbooks.core.errors import Unknown
from runbooks.core.names import GITREPOS, HELMOPS
from runbooks.core.paths import dig
from runbooks.core.status import current_condition
from runbooks.fleet.installation import CONTROLLER, DEPLOYMENTS, Installation

OUT_OF_DATE = "Deployment {} has no available pod, so what Fleet reports may be out of date"

# These can be switched off, so each is only needed by objects of its kind.
_OPTIONAL = {"gitjob": GITREPOS, "helmops": HELMOPS}
LEASES = "leases.coordination.k8s.io"
_LEASES = {
    CONTROLLER: "fleet-controller-leader-election-shard",
    "gitjob": "fleet-gitops-leader-election-shard",
    "helmops": "fleet-helmops-leader-election-shard",
}
# A new pod waits for the old Lease to expire, and clocks differ a little.
LEASE_SLACK_SECONDS = 120


class ControllerFault(NamedTuple):
    """With `is_starting`, it may pass by itself."""

    message: str
    since: str = ""
    is_starting: bool = False


def missing_controllers(reader: CachedReader) -> list[Object]:
    """The needed Deployments that do not exist, each with only its kind, namespace and name."""
    namespace = _namespace(reader)
    return [
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"namespace": namespace, "name": name},
        }
        for name, deployment in _needed(reader).items()
        if deployment is None
    ]


def stopped_controllers(reader: CachedReader, workspace: str) -> list[str]:
    """The `namespace/name` of each needed Deployment that is missing or has no available pod."""
    return [
        f"{_namespace(reader)}/{name}"
        for name, deployment in _needed(reader, workspace).items()
        if not dig(deployment, "status", "availableReplicas")
    ]


def is_controller(obj: Object, reader: CachedReader) -> bool:
    resource, namespace, name = ref_of(obj)
    is_named_so = resource == DEPLOYMENTS and name.startswith(tuple(_LEASES))
    return is_named_so and namespace == _namespace(reader)


def controllers_in(reader: CachedReader) -> list[Object]:
    with suppress(Unknown):
        return [x for x in reader.find(DEPLOYMENTS, _namespace(reader)) if is_controller(x, reader)]
    return []


def controller_fault(
    reader: CachedReader, present: Present, name: str, shard: object
) -> ControllerFault | None:
    """`shard` is the label of the object that needs the controller, or None."""

    def find() -> ControllerFault | None:
        namespace, suffix = _namespace(reader), "" if shard is None else f"-{shard}"
        path = f"{namespace}/{name}{suffix and f'-shard{suffix}'}"
        found = [x for x in reader.find(DEPLOYMENTS, namespace) if ref_of(x).path == path]
        if not found:
            reader.find_all(DEPLOYMENTS, namespace)
            return ControllerFault(f"The Deployment {path} does not exist.")
        if not dig(found[0], "status", "availableReplicas"):
            since = dig(current_condition(found[0], "Available"), "lastTransitionTime") or ""
            is_wanted = dig(found[0], "spec", "replicas") != 0
            state = "has no available pod" if is_wanted else "is scaled to zero"
            return ControllerFault(f"The Deployment {path} {state}.", since, is_wanted)
        # A Lease that is absent, or cannot be read, says nothing.
        with suppress(Unknown):
            lease = reader.get(Ref(LEASES, namespace, _LEASES[name] + suffix))
            renewed = dig(lease, "spec", "renewTime")
            limit = (dig(lease, "spec", "leaseDurationSeconds") or 0) + LEASE_SLACK_SECONDS
            if renewed and present.is_older(parse_time(renewed), limit):
                return ControllerFault(f"No pod of {path} renews its leader's Lease.", renewed)
        return None

    return reader.once(("controller", name, shard), find)


def _needed(reader: CachedReader, workspace: str = "") -> dict[str, Object | None]:
    namespace = _namespace(reader)
    found = {ref_of(each).name: each for each in reader.find(DEPLOYMENTS, namespace)}
    used = (name for name, kind in _OPTIONAL.items() if _has_any(reader, kind, workspace))
    names = [CONTROLLER, *used]
    if not found.keys() >= set(names):
        # Only a whole list shows that one is missing.
        reader.find_all(DEPLOYMENTS, namespace)
    return {name: found.get(name) for name in names}


def _has_any(reader: CachedReader, resource: str, workspace: str) -> bool:
    """What cannot be listed is reported by the runbooks about that kind."""
    with suppress(Unknown):
        return bool(reader.find(resource, workspace))
    return False


def _namespace(reader: CachedReader) -> str:
    return Installation.of(reader).namespace
