"""Kubernetes objects as plain JSON data, and how they are named.

A *resource* is spelt as kubectl takes it in full: `pods`, `deployments.apps`,
`clusters.fleet.cattle.io`.
"""

from functools import cache
from typing import Any, NamedTuple

Object = dict[str, Any]


class Ref(NamedTuple):
    """Where an object lives. The namespace is empty for cluster-scoped resources."""

    resource: str
    namespace: str
    name: str

    @property
    def path(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


@cache
def resource_for(api_version: str, kind: str) -> str:
    """Guess the plural as kubectl does when it has no server to ask."""
    singular = kind.lower()
    if singular == "endpoints":
        plural = singular
    elif singular.endswith("s"):
        plural = singular + "es"
    elif singular.endswith("y") and singular[-2:-1] not in "aeiou":
        plural = singular[:-1] + "ies"
    else:
        plural = singular + "s"
    group = api_version.rpartition("/")[0]
    return f"{plural}.{group}" if group else plural


def uid_of(obj: Object) -> str:
    """Empty if it has none, as in a dump that was written by hand."""
    return str(obj["metadata"].get("uid") or "")


def ref_of(obj: Object) -> Ref:
    return ref_in(resource_for(obj["apiVersion"], obj["kind"]), obj)


def ref_in(resource: str, obj: Object) -> Ref:
    metadata = obj["metadata"]
    return Ref(resource, metadata.get("namespace") or "", metadata["name"])


def place_of(obj: Object) -> tuple[str, str]:
    metadata = obj["metadata"]
    return metadata.get("namespace") or "", metadata["name"]


def sharing(new: Any, old: Any) -> Any:
    """`new`, with each part that has not changed replaced by the one in `old`."""
    if new == old:
        return old
    if type(new) is dict and type(old) is dict:
        for key, value in new.items():
            new[key] = sharing(value, old.get(key))
    elif type(new) is list and type(old) is list:
        new[: len(old)] = map(sharing, new, old)
    return new


def is_built_in(resource: str) -> bool:
    """Whether Kubernetes itself serves it. Only those kinds take a strategic merge patch."""
    group = resource.partition(".")[2]
    return "." not in group or group in _BUILT_IN_GROUPS


# Other groups under k8s.io, such as the Gateway API's, are custom resources.
_BUILT_IN_GROUPS = frozenset(
    f"{name}.k8s.io"
    for name in (
        "admissionregistration",
        "apiextensions",
        "apiregistration",
        "certificates",
        "coordination",
        "discovery",
        "events",
        "flowcontrol.apiserver",
        "networking",
        "node",
        "rbac.authorization",
        "resource",
        "scheduling",
        "storage",
    )
)


def is_object(value: Any) -> bool:
    return isinstance(value, dict) and {"apiVersion", "kind", "metadata"} <= value.keys()
