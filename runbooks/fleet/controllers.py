"""Whether Fleet's controllers run. Without them, every status stays as it last was."""

from contextlib import suppress

from kube.objects import Object, ref_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.names import GITREPOS, HELMOPS
from runbooks.core.paths import dig
from runbooks.fleet.installation import CONTROLLER, DEPLOYMENTS, Installation

OUT_OF_DATE = "Deployment {} has no available pod, so what Fleet reports may be out of date"

# These can be switched off, so each is only needed by objects of its kind.
_OPTIONAL = {"gitjob": GITREPOS, "helmops": HELMOPS}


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
    return reader.once("installation", lambda: Installation(reader)).namespace
