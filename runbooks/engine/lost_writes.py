"""Finds out what became of a write whose answer was lost. It is never sent again."""

from kube.managed_fields import owned_fields
from kube.objects import Object
from runbooks.actions.fields import is_release, redact_value, value_at
from runbooks.actions.limits import is_redacted
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Change
from runbooks.engine.run import Run
from runbooks.fleet.identity import cluster_uid, uid_digest
from runbooks.journal import events as e
from runbooks.journal.progress import WriteState

# The server may still be working on the request.
_LOOKS, _PAUSE_SECONDS = 3, 0.5


def settle(run: Run, write: WriteState) -> e.WriteOutcome:
    """Records and returns the outcome, which may stay unknown."""
    change = write.intent.change
    outcome: e.WriteOutcome = "unknown"
    may_land = False
    for attempt in range(_LOOKS):
        if attempt:
            run.clock.sleep(_PAUSE_SECONDS)
        try:
            reader = reader_for(run, change)
            obj = reader.get(change.object.ref)
            with odd_fields_as_unknown():
                outcome, finding = _outcome(change, obj, reader)
        except Unknown as error:
            outcome, finding = "unknown", f"could not be looked up: {error}"
            break
        if not obj or obj["metadata"].get("resourceVersion") != change.resource_version:
            break
    else:
        may_land = True
    number, audit_id = write.intent.write, write.end.audit_id if write.end else ""
    run.emit(e.WriteEnded(number, outcome, finding, audit_id, True, may_land))
    return outcome


def reader_for(run: Run, change: Change) -> CachedReader:
    """The cluster that the change was made on, whatever its context is called now."""
    clusters = run.session.clusters
    readers = [clusters.management, *clusters.downstream]
    readers += [each for each in clusters.reached.values() if not isinstance(each, Unknown)]
    for uncached in sorted(readers, key=lambda each: each.endpoint.context != change.context):
        reader = CachedReader(uncached)
        uid = uid_digest(cluster_uid(reader))
        if is_same_cluster((change.cluster_uid, change.server), (uid, reader.endpoint.server)):
            return reader
    raise Unknown(f"no context is the cluster {change.server}. Give {change.context} again")


def is_same_cluster(then: tuple[str, str], now: tuple[str, str]) -> bool:
    """Each is a uid and a server. The address only counts where a uid could not be read."""
    return then[0] == now[0] if then[0] and now[0] else then[1] == now[1]


def _outcome(
    change: Change, obj: Object | None, reader: CachedReader
) -> tuple[e.WriteOutcome, str]:
    gone = not obj or obj["metadata"].get("uid") != change.object.uid
    if change.method == "delete":
        if gone or (obj and obj["metadata"].get("deletionTimestamp")):
            return "applied", "the object has been deleted"
        return "not-applied", "the object is still there"
    if gone or not obj:
        return "unknown", "the object has since been deleted"
    if obj["metadata"].get("resourceVersion") == change.resource_version:
        return "not-applied", "the object has not changed"
    resource, fields = change.object.resource, change.fields
    if any(map(is_release, fields)):
        owned = owned_fields(reader.managed_fields(change.object.ref))
        if any(owned.get(str(field.path[-1]), set()) & set(field.before) for field in fields):
            return "not-applied", "the manager still owns the fields"
        return "applied", "the manager no longer owns the fields"
    values = [redact_value(resource, field.path, value_at(obj, field.path)) for field in fields]
    if any(is_redacted(field.after) and field.before == field.after for field in fields):
        return "unknown", "the values are secret, so they cannot be compared"
    if values == [field.after for field in fields]:
        return "applied", "the fields hold the new values"
    if values == [field.before for field in fields]:
        return "not-applied", "the fields hold their earlier values"
    return "unknown", "the fields hold neither the earlier nor the new values"
