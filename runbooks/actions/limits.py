"""What no runbook may do, whatever it says."""

from dataclasses import dataclass, field
from typing import Any

from kube.access import Write
from kube.objects import Object
from kube.text.redaction import MARK
from runbooks.core.paths import dig, items_of
from runbooks.probes.view import Unproven

# In any API group: Rancher's clusters and workspaces take Fleet's with them.
_NEVER_DELETED = frozenset(
    {"gitrepos", "helmops", "helmapps", "bundles", "bundledeployments", "clusters"}
    | {"namespaces", "customresourcedefinitions", "fleetworkspaces"}
)


@dataclass(unsafe_hash=True)
class Refusal(Exception):
    """A fix will not be made. `reason` says why, and what to do instead.

    With `acknowledge` or `unproven`, the engineer may override it.
    """

    reason: str
    goto: str | None = None
    acknowledge: str = ""
    guard: str = ""
    unproven: Unproven | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.reason


def check_limits(write: Write, before: Object, after: Object | None) -> None:
    if after is None:
        if write.ref.resource.partition(".")[0] in _NEVER_DELETED:
            raise Refusal(
                f"fleetmedic never deletes a {before['kind']}: that uninstalls workloads."
            )
        return
    for part in ("metadata", "spec"):
        kept = items_of(dig(after, part, "finalizers"))
        if any(each not in kept for each in items_of(dig(before, part, "finalizers"))):
            raise Refusal(
                "fleetmedic never removes a finalizer: that skips a controller's cleanup."
            )
    for key in ("ownerReferences", "name", "namespace", "uid", "deletionTimestamp"):
        if dig(before, "metadata", key) != dig(after, "metadata", key):
            raise Refusal(f"fleetmedic never changes metadata.{key}: that can delete the object.")
    if write.ref.resource == "secrets" and write.body.keys() - {"metadata"}:
        raise Refusal("fleetmedic cannot see a Secret's data, so it never changes it.")
    if write.method != "replace-status" and _has_directive(write.body):
        raise Refusal("A patch cannot use directives such as $retainKeys. Name each field.")


def is_redacted(value: Any) -> bool:
    return MARK.removesuffix("]") in repr(value)


def _has_directive(value: Any) -> bool:
    """`$patch` is the only one whose result can be worked out here and held to these limits."""
    if isinstance(value, dict):
        return any((k[:1] == "$" and k != "$patch") or _has_directive(v) for k, v in value.items())
    return isinstance(value, list) and any(map(_has_directive, value))
