"""Which of an object's status conditions still count, and which of those report an error."""

import re
from typing import cast

from kube.objects import Object
from runbooks.core.paths import dig, items_of

_BAD_IF_TRUE = ("Stalled", "ReplicaFailure", "Failed")
_FINE_IF_FALSE = (*_BAD_IF_TRUE, "Reconciling", "Suspended")
EXACT_VERSION = re.compile(r"\d+\.\d+\.\d+(?:[-+][\w.+-]+)?")


def without_leftovers(obj: Object) -> Object:
    """The object itself, or a copy that lacks its leftover conditions."""
    conditions = items_of(dig(obj, "status", "conditions"))
    current = [each for each in conditions if not is_leftover(obj, each)]
    if len(current) == len(conditions):
        return obj
    return obj | {"status": obj["status"] | {"conditions": current}}


def is_leftover(obj: Object, condition: Object) -> bool:
    """Whether it reports an error that is over, and that Fleet has no code to clear."""
    if (kind := dig(condition, "type")) not in ("Stalled", "Polled", "Installed"):
        return False
    state = dig(obj, "kind"), kind, dig(condition, "status")
    if state == ("GitRepo", "Stalled", "True"):
        return _has_polled_since(obj, condition)
    if state in (("HelmOp", "Stalled", "True"), ("HelmOp", "Polled", "False")):
        return _has(obj, "Accepted", "True") and not _is_polled(obj)
    if state == ("BundleDeployment", "Installed", "False"):
        return _is_another_attempt_failing(obj)
    return False


def current_condition(obj: Object | None, kind: str) -> Object | None:
    """The condition of this type, unless it is a leftover."""
    for each in items_of(dig(obj, "status", "conditions")):
        if obj and dig(each, "type") == kind and not is_leftover(obj, each):
            return cast(Object, each)
    return None


def errors_of(obj: Object) -> list[Object]:
    """Ready only sums up other objects, so it counts when nothing else is wrong."""
    conditions = items_of(dig(without_leftovers(obj), "status", "conditions"))
    errors = [each for each in conditions if dig(each, "message") and _is_bad(each)]
    own = [each for each in errors if each.get("type") != "Ready"]
    return own if own or obj.get("kind") == "Cluster" else errors


def _is_bad(condition: Object) -> bool:
    if condition.get("status") == "True":
        return condition.get("type") in _BAD_IF_TRUE
    return condition.get("status") == "False" and condition.get("type") not in _FINE_IF_FALSE


def _has_polled_since(gitrepo: Object, stalled: Object) -> bool:
    """From 0.14 a failed poll sets Stalled, as a failed image update does. Only a job clears it."""
    conditions = {str(dig(each, "type")): each for each in gitrepo["status"]["conditions"]}
    if gitrepo["status"].get("gitJobStatus") != "Current":
        return False
    setters = [conditions[name] for name in ("GitPolling", "Synced") if name in conditions]
    if any(each.get("status") != "True" for each in setters):
        return False
    since = str(stalled.get("lastUpdateTime") or "")
    return bool(since) and any(str(each.get("lastUpdateTime") or "") >= since for each in setters)


def _is_polled(helmop: Object) -> bool:
    """Only a poll clears the error of a poll, and pinning the version ends the polling."""
    interval = str(dig(helmop, "spec", "pollingInterval") or "")
    is_tarball = str(dig(helmop, "spec", "helm", "chart")).lower().endswith(".tgz")
    is_pinned = EXACT_VERSION.fullmatch(str(dig(helmop, "spec", "helm", "version")))
    return bool(re.search("[1-9]", interval)) and not (is_tarball or is_pinned)


def _is_another_attempt_failing(deployment: Object) -> bool:
    """Installed keeps its message until a later attempt gets as far as Helm's install."""
    applied = dig(deployment, "status", "appliedDeploymentID")
    is_other = bool(applied) and applied != dig(deployment, "spec", "deploymentID")
    return is_other and _has(deployment, "Deployed", "False")


def _has(obj: Object, kind: str, status: str) -> bool:
    conditions = obj["status"]["conditions"]
    return any((dig(each, "type"), dig(each, "status")) == (kind, status) for each in conditions)


def time_of_event(event: Object) -> str:
    """When it last happened. Each generation of the API keeps that in another field."""
    times = [dig(event, "series", "lastObservedTime"), event.get("lastTimestamp")]
    times += [event.get("eventTime"), dig(event, "metadata", "creationTimestamp")]
    return str(next(filter(None, times), ""))
