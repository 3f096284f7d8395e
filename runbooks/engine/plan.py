"""Writes that have been worked out from a fresh read, and not yet sent."""

from dataclasses import dataclass, field
from typing import Protocol

from kube.access import Receipt, Write
from kube.errors import KubeError
from kube.objects import Object, Ref, is_object, ref_of, uid_of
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
from runbooks.actions.kinds import Body, body_for
from runbooks.actions.limits import Refusal, check_limits, is_redacted
from runbooks.core.cached_reader import CachedReader
from runbooks.core.model import Change, FieldChange
from runbooks.core.paths import items_of
from runbooks.core.wording import sentence
from runbooks.fleet.identity import cluster_uid, uid_digest
from runbooks.format.fixes import NO_UNDO, Fix
from runbooks.journal.events import Previewed
from runbooks.language.expressions import evaluate, render
from runbooks.probes.detection import target_of
from runbooks.probes.scope import Scope

_VERBS = {"replace-status": ("update", "status"), "delete": ("delete", "")}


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

    def take_answer(self, receipt: Receipt) -> None:
        """What a webhook adds may differ each time, so no lookup or undo can rely on it."""
        self.warnings += [f"The server warns: {each}" for each in receipt.warnings]
        if not (result := receipt.result):
            return
        check_limits(self.write, self.before, result)
        # No answer holds managedFields, so the verification is what shows a release.
        fields = [*self.fields_after(result), *filter(is_release, self.fields)]
        self.answered = [f for f in fields if any(overlap(f, own) for own in self.fields)]
        if not self.answered:
            raise Refusal(
                f"The server would accept this and change nothing in {self.write.ref.path}."
                " A webhook or its schema drops the field. Nothing was written."
            )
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


@dataclass
class Draft:
    """What is to be written for one key. With nothing to write, `settled` says why.

    `warnings` are by their kind, which stays the same while a text's details change.
    """

    targets: list[str]
    plans: list[Plan] = field(default_factory=list)
    refusal: Refusal | None = None
    settled: str = ""
    warnings: dict[str, str] = field(default_factory=dict)
    scope: Scope | None = None

    @property
    def is_settled(self) -> bool:
        return not (self.plans or self.refusal)

    def refuse(self, refusal: Refusal) -> None:
        self.refusal, self.plans = refusal, []


Drafts = dict[str, Draft]


class Planner(Protocol):
    """What differs between a runbook's fix and an undo. `helped` holds what `verify` has seen."""

    helped: dict[str, bool]

    def reread(self) -> None:
        """Forgets what it has read."""

    def drafts(self, keys: list[str]) -> Drafts:
        """Leaves out, on the record, the keys that need this no more."""

    def describe(self, drafts: Drafts) -> Previewed: ...

    def replan(self, earlier: Plan) -> Plan | None:
        """None if it is no longer needed, or has a new refusal or warning."""

    def before_write(self, plan: Plan) -> None: ...

    def verify(self, keys: list[str]) -> object:
        """Looks at those keys whose writes have all been made."""


def plans_in(drafts: Drafts) -> list[Plan]:
    return list(dict.fromkeys(plan for each in drafts.values() for plan in each.plans))


def check_rights(plan: Plan) -> None:
    """Raises Refusal."""
    reader, ref = plan.reader, plan.write.ref
    if reader.endpoint.is_dump:
        return
    verb, subresource = _VERBS.get(plan.write.method, ("patch", ""))
    what = f"{verb} {'/'.join(filter(None, [ref.resource, subresource]))} {ref.path}"

    def can(ref: Ref) -> bool:
        return reader.once(("can", verb, ref), lambda: reader.uncached.can(verb, ref, subresource))

    try:
        allowed = can(ref._replace(name="")) or can(ref)
    except KubeError as error:
        raise Refusal(f"Could not check the right to {what}: {sentence(str(error))}") from None
    if not allowed:
        raise Refusal(f"You may not {what}. Someone who may can run:\n{plan.change().command}")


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


def plans_of(fix: Fix, key: str, scope: Scope) -> list[Plan]:
    named = evaluate(fix.object, scope)
    if named is None or not all(map(is_object, items_of(named))):
        raise Refusal(f"The object to change (`{fix.object}`) does not exist. Try this step again.")
    plans = []
    for seen in items_of(named):
        reader = _origin(seen, scope)
        obj = reader.get(ref_of(seen))
        if not obj or seen["metadata"].get("uid") not in (None, obj["metadata"].get("uid")):
            raise Refusal(f"{seen['kind']} {ref_of(seen).path} has gone or been replaced.")
        if fix.release_fields:
            managers = {"managedFields": reader.managed_fields(ref_of(obj))}
            obj = obj | {"metadata": obj["metadata"] | managers}
        if plan := plan_for(reader, obj, body_for(fix, obj, scope), [key]):
            plan.no_undo = render(fix.no_undo, scope) or NO_UNDO.get(fix.action, "")
            plan.follow_up = render(fix.follow_up, scope.about(obj))
            plans.append(plan)
    return plans


def _origin(obj: Object, scope: Scope) -> CachedReader:
    """The cluster that a probe read it from. Its uid is checked there before anything else."""
    for reading in scope.readings:
        if any(each is obj for each in items_of(reading.value)):
            return scope.reader(reading.side)
    return scope.reader("management")
