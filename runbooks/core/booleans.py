"""What `True` and `False` mean in a file that a person wrote.

To YAML they are booleans. To Kubernetes they are just as often text: a condition's status, a
label, a variable's value. So they are read as text, and are booleans where the field is one.
"""

import re
from collections.abc import Mapping
from typing import Any

WORDS = {"True": True, "TRUE": True, "False": False, "FALSE": False}

# Fleet's, then those of Kubernetes' workloads and nodes.
_BOOLEAN_FIELDS = frozenset(
    """
    active activeSchedule agentConfigChanged agentHostNetwork agentMigrated agentNamespaceMigrated
    allowNamespaceCreation atomic basicHTTP cattleNamespaceMigrated createNamespace delete
    deleteCRDResources deleteNamespace disableDNS disableDependencyUpdate disablePolling
    disablePreProcess doNotDeploy enabled error exist force granted helmAppInsecureSkipTLSVerify
    helmOpInsecureSkipTLSVerify incompleteState insecureSkipTLS insecureSkipTLSVerify
    keepFailHistory keepResources missing nonModified ociContents offSchedule optional paused ready
    scheduled skipSchemaValidation suspend takeOwnership transitioning waitForJobs waitingForValues

    allowPrivilegeEscalation automountServiceAccountToken enableServiceLinks hostIPC hostNetwork
    hostPID privileged readOnly readOnlyRootFilesystem runAsNonRoot shareProcessNamespace started
    unschedulable
    """.split()  # noqa: SIM905
)
_TYPED_PART = re.compile(r"spec|status|replace_status")
# The keys below these are the user's own, whatever they are called.
_FREE_FORM = re.compile(r"(?i).*(?:annotations|data|labels|parameters|selector|values)")
_COMPARISONS = ("equals", "not_equals", "in")


def place_of(key: str, holder: Mapping[str, Any], outer: tuple[str, ...]) -> tuple[str, ...]:
    """The keys that lead to a value. That of a comparison stands for the field that it tests."""
    if key in _COMPARISONS and "field" in holder:
        return tuple(_words(f"{holder.get('of', '')} {holder['field']}"))
    return (*outer, *_words(key))


def is_boolean_field(place: tuple[str, ...]) -> bool:
    start = next((n for n, key in enumerate(place) if _TYPED_PART.fullmatch(key)), len(place))
    inside = place[start:]
    is_known = bool(inside) and inside[-1] in _BOOLEAN_FIELDS
    return is_known and not any(map(_FREE_FORM.fullmatch, inside))


def is_same(wanted: Any, value: Any) -> bool:
    """Equality, in which the words also match the boolean that they spell."""
    if isinstance(value, bool) and isinstance(wanted, str):
        return WORDS.get(wanted) is value
    return bool(value == wanted)


def _words(path: str) -> list[str]:
    return re.findall(r"[\w-]+", path)
