"""Applies a runbook's `detect` rules. Triage and a run share this, so they cannot disagree."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from kube.access import PartialList
from kube.objects import Object, Ref, is_object, ref_of, resource_for, uid_of
from kube.store import labels_of, selector_of
from kube.text.redaction import without_controls
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.model import Cause, Stage, Target, Verdict
from runbooks.core.names import BUNDLE_DEPLOYMENTS, BUNDLE_NAMESPACE_LABEL, WITHOUT_NAMESPACE
from runbooks.core.paths import dig, items_of
from runbooks.core.versions import in_ranges
from runbooks.fleet.controllers import is_controller
from runbooks.fleet.deliveries import own_stop
from runbooks.fleet.lineage import cluster_name
from runbooks.fleet.rancher import display_name, what_to_change
from runbooks.fleet.summaries import FROM_SUMMARY, SUMMARY_NOTE
from runbooks.format.common import listed
from runbooks.format.runbook import Rule, Runbook
from runbooks.language.conditions import holds
from runbooks.language.expressions import NOT_CHECKED, evaluate, fill, render
from runbooks.probes.scope import MISSING, Scope
from runbooks.probes.screening import screened
from runbooks.probes.view import View

_STRENGTH: tuple[Verdict, ...] = ("absent", "unknown", "likely", "confirmed")


class NotApplicable(Exception):
    """The runbook's `requires` is known not to hold, which is neither a finding nor unknown."""


@dataclass(slots=True, eq=False)
class Detection:
    """`unconfirmed` means that `where` holds and `confirm` could not be seen."""

    scope: Scope
    verdict: Verdict
    rule: Rule
    unseen: list[Unknown] = field(default_factory=list)
    unconfirmed: bool = False

    @property
    def found(self) -> bool:
        return self.verdict in ("confirmed", "likely")

    @property
    def target(self) -> Target:
        """On a downstream cluster there is no Fleet object, so the context stands for it."""
        if self.scope.obj is None:
            return Target("", "Context", "", self.scope.view.management.endpoint.context)
        return target_of(self.scope.obj, self.scope.view.management)

    @property
    def needs_context(self) -> bool:
        """It was seen on the downstream cluster, and the management cluster may not show it."""
        return self.found and self.rule.confirm_suffices and not self.unconfirmed

    def evidence(self) -> list[str]:
        if self.verdict == "requested":
            # Unlike a finding, it stands without evidence, so what was not seen must be said.
            return list(filter(None, (render(x, self.scope) for x in listed(self.rule.evidence))))
        if not self.found:
            return []
        confirmed = [] if self.unconfirmed else listed(self.rule.confirmed)
        lines = [render(each, self.scope) for each in (*listed(self.rule.evidence), *confirmed)]
        seen = [line for line in lines if NOT_CHECKED not in line]
        return [line for line in (*(seen or lines), *self._about_the_target()) if line]

    def _about_the_target(self) -> Iterator[str]:
        obj = self.scope.obj or {}
        if FROM_SUMMARY in obj:
            yield SUMMARY_NOTE
        with suppress(Unknown):
            made = self.scope.bundle if obj.get("kind") == "BundleDeployment" else obj
            yield without_controls(what_to_change(made))

    def cause(self, *, with_text: bool = True) -> Cause | None:
        """A finding that is only a guess has none."""
        with suppress(Unknown):
            if self.found and not self.unconfirmed and (found := self.scope.cause):
                return Cause(found.id, found.text if with_text else "")
        return None

    def stage_and_start(self) -> tuple[Stage | None, str | None]:
        """The runbook names the stages that it can be about, and the target shows which it is."""
        obj, view = self.scope.obj, self.scope.view
        possible: list[Stage] = listed(self.scope.runbook.stage)
        if obj and is_controller(obj, view.management):
            return "controllers", None
        stopped = None
        with suppress(Unknown):
            stopped = obj and own_stop(view.management, view.present, obj)
        if stopped and (not possible or stopped.stop.stage in possible):
            return stopped.stop.stage, without_controls(stopped.stop.since) or None
        return next(iter(possible), None), None

    def reached(self) -> list[Object]:
        """The target, and whatever else its fault reaches."""
        return [self.scope.obj, *self.objects(self.rule.affects)] if self.scope.obj else []

    def objects(self, source: str | None) -> list[Object]:
        """What the rule's `affects` or `behind` names, as far as it can be seen."""
        with suppress(Unknown), self.scope.view.focus.on(self.scope.obj):
            return list(filter(is_object, items_of(source and evaluate(source, self.scope))))
        return []


class Sweep(NamedTuple):
    """Each target for which the incident was found or could not be ruled out."""

    detections: dict[Ref, Detection]
    unchecked: list[Unknown]


def as_missing(obj: Object) -> Object:
    """What stands for a target that does not exist: its kind, its names, and a mark."""
    names = {key: obj["metadata"].get(key) or "" for key in ("namespace", "name")}
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": names, MISSING: True}


def is_missing(obj: Object) -> bool:
    return MISSING in obj


def target_of(obj: Object, reader: CachedReader | None = None) -> Target:
    """With a `reader`, a BundleDeployment gets its cluster's name."""
    ref, shown = ref_of(obj), display_name(obj)
    cluster = cluster_name(obj, reader) if reader and ref.resource == BUNDLE_DEPLOYMENTS else ""
    return Target(ref.resource, obj["kind"], ref.namespace, ref.name, uid_of(obj), shown, cluster)


def check_requirements(runbook: Runbook, view: View) -> list[Unknown]:
    """Raises NotApplicable. Returns what could not be checked."""
    needs, unseen = runbook.requires, []
    try:
        if needs.rancher is not None and view.fleet.rancher != needs.rancher:
            raise NotApplicable(
                f"it is for Fleet {'under' if needs.rancher else 'without'} Rancher"
            )
    except Unknown as error:
        unseen.append(error)
    try:
        if needs.fleet and not in_ranges(view.fleet.version, listed(needs.fleet)):
            ranges = " or ".join(listed(needs.fleet))
            raise NotApplicable(f"it is for Fleet {ranges}, and this is {view.fleet.version}")
    except Unknown as error:
        unseen.append(error)
    for resource in (runbook.target, *needs.resources):
        try:
            if "." in resource and not view.management.installed(resource):
                raise NotApplicable(f"{resource} is not installed")
        except Unknown as error:
            # The target's own kind is about to be read, which tells more.
            if resource != runbook.target:
                unseen.append(error)
    return unseen


def sweep(runbook: Runbook, base: Scope, doubts: list[Unknown]) -> Sweep:
    """`doubts` come from `check_requirements`, and keep a finding from being confirmed."""
    result, objects = Sweep({}, []), dict[int, Object]()
    for rule in runbook.rules:
        try:
            for obj in _candidates(rule.target or runbook.target, rule, base):
                objects[id(obj)] = obj
        except Unknown as error:
            result.unchecked.append(error)
    for obj in objects.values():
        with base.view.focus.on(obj):
            detection = judge(runbook, base.on(obj), doubts)
        if detection.verdict != "absent":
            result.detections[ref_of(obj)] = detection
    return result


def judge(
    runbook: Runbook,
    scope: Scope,
    doubts: list[Unknown],
    *,
    named: bool = False,
    with_context: bool = False,
) -> Detection:
    """The verdict on one target, for triage, `--target` and every later look of a run.

    Two things turn "absent" into "unknown". A `named` target may show an early sign, about which
    triage keeps quiet. And `with_context`, a `confirm` that suffices must be seen to be false;
    that is always so for a cluster that has a downstream context.
    """
    if runbook.is_procedure:
        return Detection(scope, "requested", Rule(where=[], evidence=runbook.situation), [*doubts])
    if scope.obj is None:
        return _on_own_cluster(runbook, scope)
    resource = resource_for(scope.obj["apiVersion"], scope.obj["kind"])
    rules = [rule for rule in runbook.rules if (rule.target or runbook.target) == resource]
    best = None
    for rule in rules:
        if detection := _apply(rule, scope, doubts, with_context):
            best = _stronger(best, detection)
            if best.verdict == "confirmed":
                break
    if named and not best:
        best = next(filter(None, (_too_early(rule, scope) for rule in rules)), None)
    return best or Detection(scope, "absent", runbook.rules[0])


def _on_own_cluster(runbook: Runbook, scope: Scope) -> Detection:
    """On a downstream cluster only `confirm` can be seen. Rules without one stay unknown."""
    verdicts = []
    for rule in runbook.rules:
        try:
            confirmed = holds(rule.confirm or rule.where, scope.subject, scope)
            verdicts.append(Detection(scope, "likely" if confirmed else "absent", rule))
        except Unknown as error:
            verdicts.append(Detection(scope, "unknown", rule, [error]))
    return max(verdicts, key=lambda each: _STRENGTH.index(each.verdict))


def _stronger(known: Detection | None, new: Detection) -> Detection:
    def strength(each: Detection) -> tuple[int, bool, bool]:
        return _STRENGTH.index(each.verdict), not each.unconfirmed, not each.rule.optional

    return max(known or new, new, key=strength)


def _apply(rule: Rule, scope: Scope, doubts: list[Unknown], with_context: bool) -> Detection | None:
    unseen = None
    try:
        if not _selects(rule, scope):
            return None
        if not holds(rule.where, scope.obj, scope):
            return _by_confirmation(rule, scope, doubts, with_context)
    except Unknown as error:
        unseen = error
    try:
        if not _confirms(rule, scope):
            return None
    except Unknown as error:
        if not unseen:
            return Detection(scope, "likely", rule, [error, *doubts], unconfirmed=True)
    if unseen:
        return Detection(scope, "unknown", rule, [unseen])
    return Detection(scope, "likely" if doubts else rule.confidence, rule, list(doubts))


def _confirms(rule: Rule, scope: Scope) -> bool:
    if rule.confirm_suffices and dig(scope.obj, "kind") == "Cluster":
        # Most clusters have no context, and finding that out first spares every probe.
        scope.reader("downstream")
    return holds(rule.confirm, scope.obj, scope)


def _by_confirmation(
    rule: Rule, scope: Scope, doubts: list[Unknown], with_context: bool
) -> Detection | None:
    """Nothing else points at this target, so the lack of a context is no cause for doubt."""
    if not (rule.confirm_suffices and rule.confirm):
        return None
    try:
        if _confirms(rule, scope):
            return Detection(scope, "likely" if doubts else rule.confidence, rule, list(doubts))
    except Unknown as error:
        if with_context or _has_context(scope):
            return Detection(scope, "unknown", rule, [error])
    return None


def _has_context(scope: Scope) -> bool:
    """One that the user gave. A failure on the way through Rancher must change no verdict."""
    with suppress(Unknown):
        reader = scope.reader("downstream")
        return reader is not scope.reader("management") and not reader.endpoint.via
    return False


def _too_early(rule: Rule, scope: Scope) -> Detection | None:
    if not rule.if_named:
        return None
    reason = Unknown("it is too early to tell this from a state that passes by itself")
    try:
        signs = [*rule.if_named, *(rule.confirm or ())]
        if not (_selects(rule, scope) and holds(signs, scope.obj, scope)):
            return None
    except Unknown as error:
        reason = error
    return Detection(scope, "unknown", rule, [reason])


def _selects(rule: Rule, scope: Scope) -> bool:
    """Whether the rule is about this object of its kind. `_candidates` only narrows the search."""
    obj = scope.obj or {}
    if rule.missing or is_missing(obj):
        return is_missing(obj) and ref_of(obj) in map(ref_of, _missing(rule, scope))
    if not (rule.namespace or rule.labels):
        return True
    namespace, labels = _selection(rule, scope)
    elsewhere = namespace and obj["metadata"].get("namespace", namespace) != namespace
    return not elsewhere and selector_of(labels).matches(labels_of(obj))


def _selection(rule: Rule, base: Scope) -> tuple[str, str]:
    def fill_in() -> tuple[str, str]:
        scope = base.on({})
        return str(fill(rule.namespace or "", scope)), str(fill(rule.labels or "", scope))

    return base.view.management.once(("selection", id(rule)), fill_in)


def missing_objects(runbook: Runbook, base: Scope) -> list[Object]:
    """The targets that should exist and do not."""
    return [obj for rule in runbook.rules for obj in _missing(rule, base)]


def _missing(rule: Rule, base: Scope) -> list[Object]:
    def find() -> list[Object]:
        found = items_of(rule.missing and evaluate(rule.missing, base.on({})))
        return [as_missing(each) for each in found if is_object(each)]

    return base.view.management.once(("missing", id(rule)), find)


def _candidates(resource: str, rule: Rule, base: Scope) -> Iterator[Object]:
    if rule.missing:
        yield from _missing(rule, base)
        return
    view, workspace = base.view, base.view.clusters.workspace
    namespace, labels = _selection(rule, base)
    if workspace and resource == BUNDLE_DEPLOYMENTS:
        # They live in their clusters' namespaces.
        labels = ",".join(filter(None, [labels, f"{BUNDLE_NAMESPACE_LABEL}={workspace}"]))
    elif resource not in WITHOUT_NAMESPACE:
        namespace = namespace or workspace
    found = view.management.find(resource, namespace, labels)
    for obj in screened(found, rule, base):
        if not workspace or dig(obj, "spec", "fleetWorkspaceName") in (None, workspace):
            yield obj
    if isinstance(found, PartialList):
        view.management.find_all(resource, namespace, labels)
