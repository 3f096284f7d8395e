"""When a dump was saved, as far as its timestamps tell.

Each shows only that the dump is no older. Only a heartbeat, which is written again and again,
suggests that it is not much newer either. Agents write by their own clocks, which may be wrong.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from kube.dumps import Dump
from kube.dumps.printed import parse_time
from kube.objects import Object
from runbooks.core.clock import DumpClock, format_time
from runbooks.core.errors import UserError
from runbooks.core.names import BUNDLE_DEPLOYMENTS, CLUSTERS
from runbooks.core.paths import dig, values_at
from runbooks.fleet.identity import is_local

# Times this close tell the same story.
SLACK = timedelta(minutes=5)
# Fleet's default. Agents that live have checked in within this time.
CHECK_IN_INTERVAL = timedelta(minutes=15)

_NEVER = datetime(2000, 1, 1, tzinfo=UTC)
_CREATED = "metadata.creationTimestamp"
_CHECK_IN = "status.agent.lastSeen"
_POLL = "status.lastPollingTriggered"
_CONDITIONS = ("status.conditions[].lastUpdateTime", "status.conditions[].lastTransitionTime")
_CHANGES = (
    _CREATED,
    *_CONDITIONS,
    "status.lastWebhookTime",
    "status.completionTime",
    "status.containerStatuses[].state.running.startedAt",
    "status.containerStatuses[].lastState.terminated.finishedAt",
)
# Events count because the server drops them after an hour.
_HEARTBEATS = {
    "leases.coordination.k8s.io": ("spec.renewTime",),
    "nodes": ("status.conditions[].lastHeartbeatTime",),
    "events": ("lastTimestamp", "eventTime", "series.lastObservedTime"),
    "events.events.k8s.io": ("deprecatedLastTimestamp", "eventTime", "series.lastObservedTime"),
}


def clock_of(dump: Dump, stated: datetime | None = None) -> DumpClock:
    """Raises UserError if the files contradict the `stated` time."""
    if dump.time_is_exact and not stated:
        return DumpClock(dump.captured_at)
    polls = {time for resource in dump.resources for time in _times(dump.held(resource), _POLL)}
    beats = set(_heartbeats(dump))
    own = max([_NEVER, *polls, *beats, *_changes(dump)])
    if stated:
        if stated < own - SLACK:
            raise UserError(
                f"The dump cannot be from {format_time(stated)}: the cluster wrote in it at"
                f" {format_time(own)}. Check the time and its zone in --captured-at."
            )
        return DumpClock(stated)

    saved = dump.snapshot_times
    beats.update(time for time, basis in saved if basis == "exact")
    estimates = [time for time, basis in saved if basis == "estimated"]
    beat = max([_NEVER, *polls, *beats, *estimates])
    own = max(own, beat)
    agents = sorted(_last_words_of_agents(dump))
    # The time that most agents have reached, and never one alone.
    now = max(own, agents[(len(agents) - 1) // 2] if len(agents) > 1 else _NEVER)
    # A few agents that are ahead have wrong clocks. Half of them, or the one that runs on the
    # management cluster, may as well mean that the heartbeat has stopped.
    local = _times(filter(is_local, dump.held(CLUSTERS)), _CHECK_IN)
    latest = max([now, *local, *agents[len(agents) // 2 :][:1]])
    if beat == _NEVER or latest > beat + SLACK or any(basis == "guess" for _, basis in saved):
        check_ins = dict.fromkeys(_times(dump.held(CLUSTERS), _CHECK_IN), own)
        return DumpClock(now, "guess", check_ins)
    # Polls that have all stopped would hide that, too, if nothing else dated them.
    vouched = any(abs(now - time) <= CHECK_IN_INTERVAL + SLACK for time in (*beats, *agents))
    return DumpClock(now, "estimated", {} if vouched else dict.fromkeys(polls, now))


def _changes(dump: Dump) -> Iterator[datetime]:
    """What the management cluster's own clock wrote once."""
    for resource in dump.resources:
        paths = (_CREATED,) if resource == BUNDLE_DEPLOYMENTS else _CHANGES
        yield from _times(dump.held(resource), *paths)


def _heartbeats(dump: Dump) -> Iterator[datetime]:
    for resource, paths in _HEARTBEATS.items():
        yield from _times(dump.held(resource), *paths)
    # Beside Fleet's Clusters, an agent's log may be from any of them.
    mixed = CLUSTERS in dump.resources
    yield from (time for pod, time in dump.log_ends() if not (mixed and "fleet-agent" in pod))


def _last_words_of_agents(dump: Dump) -> list[datetime]:
    """An agent writes its check-in, and the status of the BundleDeployments in its namespace."""
    written = defaultdict[str, list[Object]](list)
    for deployment in dump.held(BUNDLE_DEPLOYMENTS):
        written[str(dig(deployment, "metadata", "namespace"))].append(deployment)
    by_agent = [
        _times([cluster], _CHECK_IN)
        | _times(written.get(str(dig(cluster, "status", "namespace")), ()), *_CONDITIONS)
        for cluster in dump.held(CLUSTERS)
    ] or [_times(deployments, *_CONDITIONS) for deployments in written.values()]
    return [max(times) for times in by_agent if times]


def _times(objects: Iterable[Object], *paths: str) -> set[datetime]:
    readers = [values_at(path) for path in paths]
    texts = {x for obj in objects for read in readers for x in read(obj) if isinstance(x, str)}
    return set(filter(None, map(parse_time, texts)))
