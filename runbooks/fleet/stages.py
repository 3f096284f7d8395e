"""Where a delivery stops. That follows from how Fleet works, and needs no known message.

Each stage is one function. It returns None if the stage has passed, and raises `Unknown` if it
cannot be checked.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from kube.objects import Object, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.clock import Undated, parse_duration, parse_time
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Stage
from runbooks.core.paths import dig, items_of
from runbooks.core.status import EXACT_VERSION, current_condition, time_of_event
from runbooks.fleet.controllers import controller_fault
from runbooks.fleet.emptiness import is_empty
from runbooks.fleet.installation import CONTROLLER, Installation
from runbooks.fleet.lineage import bundles_of, lineage
from runbooks.fleet.progress import commit_of, is_applied, is_staged
from runbooks.fleet.route import PATIENCE, Route, Stop
from runbooks.fleet.untargeted import why_no_targets, why_not_on

_SAY_WHAT_IS_WANTED = ("fetched", "built", "targeted")
OWN_CONTROLLER = {"GitRepo": "gitjob", "HelmOp": "helmops"}
_RETRIED_CONFLICT = "the object has been modified"
_AWAITS_DEPENDENCY = "dependent bundle(s) are not ready"
# With this start, a Bundle's message only sums up its clusters.
_SUMMARY = re.compile(r"\w+\(\d+\)")


class Location(NamedTuple):
    """`stop` is None once the last stage has passed."""

    stop: Stop | None
    unchecked: dict[Stage, str]


def locate(route: Route, stages: Iterable[Stage] = ()) -> Location:
    """A stage that cannot be checked does not hide a later one that can.

    But while it is unknown which version is wanted, a healthy one that runs proves nothing.
    """
    unchecked: dict[Stage, str] = {}
    doubt = lasting_doubt = None
    for stage in stages or STAGES:
        try:
            with odd_fields_as_unknown():
                stop = STAGES[stage](route)
            if stop:
                return Location(stop, unchecked)
            doubt = lasting_doubt
        except Unknown as error:
            unchecked[stage] = str(error)
            unknown = Stop(stage, "unknown", f"Could not check: {error}")
            doubt = doubt or unknown
            if stage in _SAY_WHAT_IS_WANTED and not isinstance(error, Undated):
                doubt = lasting_doubt = lasting_doubt or unknown
    return Location(doubt, unchecked)


def _controllers(route: Route) -> Stop | None:
    shard = labels_of(route.source).get(names.SHARD_LABEL)
    for name in filter(None, [CONTROLLER, OWN_CONTROLLER.get(route.source["kind"])]):
        if fault := controller_fault(route.reader, route.present, name, shard):
            if fault.is_starting:
                return _waiting(route, "controllers", fault.message, fault.since)
            return Stop("controllers", "failed", fault.message, fault.since)
    return None


def _fetched(route: Route) -> Stop | None:
    source, kind = route.source, route.source["kind"]
    if deleted := dig(source, "metadata", "deletionTimestamp"):
        return Stop("fetched", "held", f"The {kind} is being deleted.", deleted)
    if kind == "ManagedChart":
        error = _error(source, "Defined")
        return _reported(route, "fetched", error) if error else None
    if kind not in OWN_CONTROLLER:
        # It stands for its source, which must be seen not to exist.
        for ref in lineage(source, route.reader).values():
            route.reader.get(ref)
        return None
    if error := _error(source, "Accepted", "GitPolling", "Polled"):
        return _reported(route, "fetched", error)
    if not dig(source, "status", "commit" if kind == "GitRepo" else "conditions"):
        if stalled := _stalled(source):
            return _reported(route, "fetched", stalled)
        return _waiting(route, "fetched", f"Fleet has not fetched this {kind}.", _created(source))
    if _is_outdated(source):
        return Stop("fetched", "progressing", f"Fleet has not read the {kind}'s newest spec.")
    polled = dig(source, "status", "lastPollingTriggered")
    if kind == "GitRepo" and polled and not dig(source, "spec", "disablePolling"):
        interval = parse_duration(dig(source, "spec", "pollingInterval") or "15s")
        if route.present.is_older(parse_time(polled), 3 * interval + PATIENCE["fetched"]):
            return Stop("fetched", "failed", "Fleet has stopped polling this GitRepo.", polled)
    return None


def _built(route: Route) -> Stop | None:
    source, bundle = route.source, route.bundle
    job = dig(source, "status", "gitJobStatus")
    changed = _last_job(route)
    if source["kind"] == "GitRepo" and ((stalled := _stalled(source)) or job == "Failed"):
        stop = _reported(route, "built", stalled) if stalled else None
        if stop and job != "Failed":
            return stop
        message, since = (stop.message, stop.since) if stop else ("The git job failed.", changed)
        return Stop("built", "failed", message, since, is_error=True, is_final=True)
    if bundle is None:
        if bundles_of(route.reader, source, whole=True):
            raise Unknown("the Bundle was not read")
        return _waiting(route, "built", f"The {source['kind']} has no Bundle.", changed)
    if (wanted := dig(source, "status", "commit")) and commit_of(bundle) != wanted:
        doing = "is running" if job == "InProgress" else "has not built this Bundle"
        message = f"The git job for commit {wanted[:8]} {doing}."
        return _waiting(route, "built", message, _newest_job(route))
    if job == "InProgress":
        return _waiting(route, "built", "The git job is running.", _newest_job(route))
    if source["kind"] == "HelmOp" and not _has_chart_of(source, bundle):
        return Stop("built", "progressing", "The Bundle does not have the HelmOp's chart yet.")
    if is_empty(route.reader, bundle=bundle):
        message = f"The Bundle {ref_of(bundle).name} has nothing to deploy."
        return Stop("built", "failed", message, changed, is_error=True)
    return None


def _targeted(route: Route) -> Stop | None:
    bundle, deployment = _seen(route.bundle, "Bundle"), route.deployment
    for obj in filter(None, (bundle, deployment)):
        if deleted := dig(obj, "metadata", "deletionTimestamp"):
            return Stop("targeted", "held", f"The {obj['kind']} is being deleted.", deleted)
    error = _error(bundle, "Processed", "Ready")
    if error and error.get("message") and not _SUMMARY.match(error["message"]):
        return _reported(route, "targeted", error)
    if deployment and commit_of(deployment) not in ("", commit_of(bundle)):
        message = f"The BundleDeployment is still at commit {commit_of(deployment)[:8]}."
        return _waiting(route, "targeted", message, _newest_job(route))
    # Fleet keeps no time for a change of the Bundle or of a cluster's labels, only for a commit.
    observed = dig(bundle, "status", "observedGeneration")
    if not (observed or deployment) and dig(bundle, "metadata", "generation"):
        message = "fleet-controller has not processed the Bundle, so it has no BundleDeployment."
        return _waiting(route, "targeted", message, _created(bundle))
    if _is_outdated(bundle):
        message = "fleet-controller has not processed the Bundle's newest version."
        return Stop("targeted", "progressing", message)
    if not deployment and (mismatch := _mismatch(route, bundle)):
        return mismatch
    if not deployment or not is_staged(bundle, deployment):
        if _is_behind_a_partition(bundle):
            return Stop("released", "held", _rollout_limit(bundle), _unready_since(bundle))
        message = "The cluster has no BundleDeployment of the Bundle's newest version."
        return Stop("targeted", "progressing", message)
    if dig(deployment, "spec", "waitingForValues"):
        message = "The BundleDeployment waits for the Secret with its Helm values."
        return _waiting(route, "targeted", message, _unready_since(bundle), PATIENCE["ready"])
    return None


def _released(route: Route) -> Stop | None:
    spec = _seen(route.deployment, "BundleDeployment")["spec"]
    is_released = spec.get("deploymentID") == spec.get("stagedDeploymentID")
    if is_released and is_applied(route.deployment):
        return None
    since = _unready_since(route.bundle)
    for obj in (route.cluster, route.source, route.bundle):
        if obj and dig(obj, "spec", "paused"):
            return Stop("released", "held", f"The {obj['kind']} is paused.", since)
    if spec.get("offSchedule"):
        return Stop("released", "held", "The cluster is outside its Schedule.", since)
    if spec.get("paused"):
        return Stop("released", "held", "The BundleDeployment is paused.", since)
    return None if is_released else Stop("released", "held", _rollout_limit(route.bundle), since)


def _connected(route: Route) -> Stop | None:
    """An agent that checks in deploys, whatever became of a later import."""
    cluster = _seen(route.cluster, "Cluster")
    last_seen = dig(cluster, "status", "agent", "lastSeen")
    patience = Installation.of(route.reader).silent_after
    if last_seen and not route.present.is_older(parse_time(last_seen), patience):
        return None
    if error := _error(cluster, "Imported"):
        return _reported(route, "connected", error)
    if last_seen:
        return Stop("connected", "failed", "The agent has stopped checking in.", last_seen)
    # An import clears the last check-in, which turns the cluster unready.
    since = _unready_since(cluster) or _created(cluster)
    return _waiting(route, "connected", "The agent has not checked in since its import.", since)


def _applied(route: Route) -> Stop | None:
    deployment = _seen(route.deployment, "BundleDeployment")
    has_it = is_applied(deployment)
    if error := _error(deployment, "Installed" if has_it else "Deployed"):
        return _reported(route, "applied", error)
    if has_it:
        return None
    is_first = not dig(deployment, "status", "appliedDeploymentID")
    since = _unready_since(route.bundle) or (_created(deployment) if is_first else "")
    if since and route.source["kind"] == "GitRepo":
        # The Bundle may have been unready for long, because of another cluster.
        since = max(since, _newest_job(route))
    timeout = dig(deployment, "spec", "options", "helm", "timeoutSeconds") or 0
    return _waiting(route, "applied", "The agent has not applied it yet.", since, extra=timeout)


def _ready(route: Route) -> Stop | None:
    """Fleet says Ready=False with the reason Error of any rollout, so that alone is no failure."""
    deployment = _seen(route.deployment, "BundleDeployment")
    if dig(deployment, "status", "ready"):
        return None
    if error := _error(deployment, "Monitored"):
        return _reported(route, "ready", error)
    condition = _error(deployment, "Ready")
    message = dig(condition, "message") or "Its resources are not ready."
    unready = items_of(dig(deployment, "status", "nonReadyStatus"))
    if any(dig(each, "summary", "error") for each in unready):
        return Stop("ready", "failed", message, _time(condition), is_error=True)
    return _waiting(route, "ready", message, _time(condition) or _created(deployment))


def _in_sync(route: Route) -> Stop | None:
    deployment = _seen(route.deployment, "BundleDeployment")
    if dig(deployment, "status", "nonModified"):
        return None
    condition = _error(deployment, "Ready")
    message = dig(condition, "message") or "Its resources differ from what Fleet deployed."
    # A changed field stays changed, unless Fleet corrects it. Objects come and go in a rollout.
    changes = items_of(dig(deployment, "status", "modifiedStatus"))
    is_corrected = dig(deployment, "spec", "correctDrift", "enabled")
    if any(dig(each, "patch") for each in changes) and not is_corrected:
        return Stop("in-sync", "failed", message, _time(condition))
    return _waiting(route, "in-sync", message, _time(condition))


STAGES: dict[Stage, Callable[[Route], Stop | None]] = {
    "controllers": _controllers,
    "fetched": _fetched,
    "built": _built,
    "targeted": _targeted,
    "released": _released,
    "connected": _connected,
    "applied": _applied,
    "ready": _ready,
    "in-sync": _in_sync,
}


def _waiting(route: Route, stage: Stage, message: str, since: str, extra: float = 0) -> Stop:
    with suppress(Undated):
        if since and route.present.is_older(parse_time(since), PATIENCE[stage] + extra):
            return Stop(stage, "failed", message, since)
    return Stop(stage, "progressing", message, since)


def _reported(route: Route, stage: Stage, condition: Object) -> Stop:
    message = condition.get("message") or f"{condition['type']} is {condition['status']}."
    if _RETRIED_CONFLICT in message or _AWAITS_DEPENDENCY in message:
        return _waiting(route, stage, message, _time(condition))
    return Stop(stage, "failed", message, _time(condition), is_error=True)


def _last_job(route: Route) -> str:
    """A git job's start and its end both set this condition."""
    return _time(current_condition(route.source, "Reconciling")) or _created(route.source)


def _newest_job(route: Route) -> str:
    """When it was created. A quick job leaves only its events, which are kept for an hour.

    Empty without them, since the GitRepo's own times may be those of a much earlier job.
    """
    _, namespace, name = ref_of(route.source)
    try:
        events = route.reader.having("events", namespace, "involvedObject.name", name)
        jobs = route.reader.having("jobs.batch", namespace, "metadata.ownerReferences[].name", name)
    except Unknown:
        return ""
    starts = (each for each in events if each.get("reason") in ("GotNewCommit", "Created"))
    return max([*map(time_of_event, starts), *map(_created, jobs), _last_job(route)])


def _mismatch(route: Route, bundle: Object) -> Stop | None:
    """Why the Bundle is not meant for this cluster, or for any."""
    route.reader.find_all(
        names.BUNDLE_DEPLOYMENTS, "", f"{names.BUNDLE_LABEL}={ref_of(bundle).name}"
    )
    if route.cluster:
        reason = why_not_on(route.reader, bundle, route.cluster)
        return Stop("targeted", "held", reason) if reason else None
    if not (causes := why_no_targets(route.reader, owner=bundle)):
        return None
    return Stop("targeted", "held", f"It targets no cluster. {causes[0]['message']}")


def _is_outdated(obj: Object) -> bool:
    observed = dig(obj, "status", "observedGeneration")
    return bool(observed) and observed < (dig(obj, "metadata", "generation") or 0)


def _has_chart_of(helmop: Object, bundle: Object) -> bool:
    """Only an exact version can be compared. Fleet resolves a range."""
    wanted, built = (dig(each, "spec", "helm") or {} for each in (helmop, bundle))
    version, has = (str(each.get("version") or "").removeprefix("v") for each in (wanted, built))
    is_same_chart = all((wanted.get(x) or "") == (built.get(x) or "") for x in ("repo", "chart"))
    return is_same_chart and (version == has or not EXACT_VERSION.fullmatch(version))


def _is_behind_a_partition(bundle: Object) -> bool:
    allowed = dig(bundle, "status", "maxUnavailablePartitions") or 0
    return bool((dig(bundle, "status", "unavailablePartitions") or 0) > allowed)


def _rollout_limit(bundle: Object | None) -> str:
    unavailable = dig(bundle, "status", "unavailable")
    clusters = f" ({unavailable} now)" if unavailable else ""
    return f"The rolloutStrategy waits until fewer clusters are unavailable{clusters}."


def _seen(obj: Object | None, kind: str) -> Object:
    if obj is None:
        raise Unknown(f"the {kind} was not read")
    return obj


def _error(obj: Object | None, *types: str) -> Object | None:
    conditions = (current_condition(obj, each) for each in types)
    return next((each for each in conditions if each and each.get("status") == "False"), None)


def _stalled(source: Object) -> Object | None:
    stalled = current_condition(source, "Stalled")
    return stalled if stalled and stalled.get("status") == "True" else None


def _time(condition: Object | None) -> str:
    return str(dig(condition, "lastTransitionTime") or dig(condition, "lastUpdateTime") or "")


def _unready_since(obj: Object | None) -> str:
    return _time(_error(obj, "Ready"))


def _created(obj: Object) -> str:
    return str(dig(obj, "metadata", "creationTimestamp") or "")
