"""A write that has been worked out from a fresh read, and not yet sent."""

from dataclasses import dataclass, field

from kube.access import Write
from kube.objects import Object, ref_of, uid_of
from kube.patches import apply_write
from runbooks.actions.commands import command_for
from runbooks.actions.fields import (
    differences,
    is_release,
    overlap,
    path_text,
    redact_changes,
    value_text,
)
from runbooks.actions.kinds import Body
from runbooks.actions.limits import Refusal, check_limits, is_redacted
from runbooks.core.cached_reader import CachedReader
from runbooks.core.model import Change, FieldChange
from runbooks.fleet.identity import cluster_uid, uid_digest
from runbooks.probes.detection import target_of


@dataclass(eq=False)
class Plan:
    """`fields` are computed locally and hold raw values. `answered` are those of a dry run."""

    reader: CachedReader
    before: Object
    write: Write
    fields: list[FieldChange]
    targets: list[str]
    no_undo: str = ""
    follow_up: str = ""
    undoes: int = 0
    answered: list[FieldChange] | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def context(self) -> str:
        return self.reader.endpoint.context

    @property
    def place(self) -> tuple[str, str, str]:
        return self.context, self.write.ref.resource, self.write.ref.path

    def same_change(self, other: "Plan") -> bool:
        """A heartbeat moves the resourceVersion, and changes none of this."""
        same_object = (self.place, self.write.uid) == (other.place, other.write.uid)
        same_method = self.write.method == other.write.method
        return same_object and same_method and self.fields == other.fields

    def fields_after(self, result: Object) -> list[FieldChange]:
        return differences(self.before, result, by_name=self.write.method != "replace-status")

    def take_answer(self, result: Object) -> None:
        """What a webhook adds may differ each time, so no lookup or undo can rely on it."""
        # No answer holds managedFields, so the verification is what shows a release.
        fields = [*self.fields_after(result), *filter(is_release, self.fields)]
        self.answered = [f for f in fields if any(overlap(f, own) for own in self.fields)]
        added = [each for each in fields if each not in self.answered]
        self.warnings += [
            f"The server also changes {path_text(each.path)} from {value_text(each.before)} to"
            f" {value_text(each.after)}. An undo leaves that."
            for each in redact_changes(self.write.ref.resource, added)
        ]

    def change(self) -> Change:
        """The plan as it is shown and recorded."""
        write, endpoint = self.write, self.reader.endpoint
        raw = self.fields if self.answered is None else self.answered
        fields = redact_changes(write.ref.resource, raw)
        no_undo = self.no_undo
        if fields != raw:
            no_undo = no_undo or "The values may be secret, so they are not recorded."
        return Change(
            object=target_of(self.before),
            context=endpoint.context,
            server=endpoint.server,
            method=write.method,
            fields=fields,
            command=command_for(endpoint, write, self.before, fields),
            targets=self.targets,
            resource_version=write.resource_version,
            cluster_uid=uid_digest(cluster_uid(self.reader)),
            no_undo=no_undo,
        )


def plan_for(reader: CachedReader, obj: Object, body: Body, targets: list[str]) -> Plan | None:
    """None if the write would change nothing. Raises Refusal."""
    metadata = obj["metadata"]
    write = Write(ref_of(obj), uid_of(obj), str(metadata.get("resourceVersion") or ""), *body)
    try:
        after = apply_write(obj, write)
    except ValueError as error:
        raise Refusal(f"The patch cannot be applied: {error}.") from None
    check_limits(write, obj, after)
    plan = Plan(reader, obj, write, [], targets)
    if after is None:
        return None if metadata.get("deletionTimestamp") else plan
    plan.fields = plan.fields_after(after)
    if not reader.endpoint.is_dump and any(is_redacted(f.after) for f in plan.fields):
        raise Refusal("The new value has a redacted part, which must never reach a cluster.")
    return plan if plan.fields else None
