"""Applies a runbook's `detect` rules. Triage and a run share this, so they cannot disagree."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from kube.access import PartialList
from kube.objects import Object, Ref, ref_of, uid_of
from kube.redaction import clean_text
from runbooks.errors import Unknown
from runbooks.evidence.look import Look
from runbooks.evidence.scope import Scope, Setting
from runbooks.fleet.names import BUNDLE_DEPLOYMENTS, BUNDLE_NAMESPACE_LABEL
from runbooks.fleet.versions import in_ranges
from runbooks.format.common import listed
from runbooks.format.runbook import Rule, Runbook
from runbooks.journal.events import Target, Verdict
from runbooks.language.conditions import holds
from runbooks.language.expressions import NOT_SEEN, evaluate, fill, render
from runbooks.language.paths import items_of

_STRENGTH: tuple[Verdict, ...] = ("absent", "unknown", "likely", "confirmed")


class NotApplicable(Exception):
    """The runbook's `requires` is known not to hold, which is neither a finding nor unknown."""


@dataclass(slots=True)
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

    def evidence(self) -> list[str]:
        if not self.found:
            return []
        confirmed = [] if self.unconfirmed else listed(self.rule.confirmed)
        lines = [render(each, self.scope) for each in (*listed(self.rule.evidence), *confirmed)]
        seen = [line for line in lines if NOT_SEEN not in line]
        return [clean_text(line) for line in seen or lines if line]

    def objects(self, source: str | None) -> list[Object]:
        """What the rule's `affects` or `behind` names, as far as it can be seen."""
        with suppress(Unknown):
            return list(filter(is_object, items_of(source and evaluate(source, self.scope))))
        return []


@dataclass
class Sweep:
    """Each target for which the incident was found or could not be ruled out."""

    detections: dict[Ref, Detection] = field(default_factory=dict)
    unchecked: list[Unknown] = field(default_factory=list)


def is_object(value: Any) -> bool:
    return isinstance(value, dict) and {"apiVersion", "kind", "metadata"} <= value.keys()


def target_of(obj: Object) -> Target:
    ref = ref_of(obj)
    return Target(ref.resource, obj["kind"], ref.namespace, ref.name, uid_of(obj))


def check_requirements(runbook: Runbook, look: Look) -> list[Unknown]:
    """Raises NotApplicable. Returns what could not be checked."""
    needs, unseen = runbook.requires, []
    try:
        if needs.rancher is not None and look.fleet.rancher != needs.rancher:
            raise NotApplicable(
                f"it is for Fleet {'under' if needs.rancher else 'without'} Rancher"
            )
    except Unknown as error:
        unseen.append(error)
    try:
        if needs.fleet and not in_ranges(look.fleet.version, listed(needs.fleet)):
            ranges = " or ".join(listed(needs.fleet))
            raise NotApplicable(f"it is for Fleet {ranges}, and this is {look.fleet.version}")
    except Unknown as error:
        unseen.append(error)
    for resource in (runbook.target, *needs.resources):
        try:
            if "." in resource and not look.reads.installed(resource):
                raise NotApplicable(f"{resource} is not installed")
        except Unknown as error:
            # The target's own kind is about to be read, which tells more.
            if resource != runbook.target:
                unseen.append(error)
    return unseen


def sweep(runbook: Runbook, setting: Setting, doubts: list[Unknown]) -> Sweep:
    """`doubts` come from `check_requirements`, and keep a finding from being confirmed."""
    result = Sweep()
    for rule in runbook.rules:
        try:
            for obj in _candidates(rule.target or runbook.target, rule, setting):
                detection = _apply(rule, Scope(setting, obj), doubts)
                if detection:
                    ref = ref_of(obj)
                    result.detections[ref] = _stronger(result.detections.get(ref), detection)
        except Unknown as error:
            result.unchecked.append(error)
    return result


def judge(runbook: Runbook, scope: Scope, doubts: list[Unknown]) -> Detection:
    """The verdict on one target."""
    best = Detection(scope, "absent", runbook.rules[0])
    for rule in runbook.rules:
        if (rule.target or runbook.target) == ref_of(scope.target).resource:
            best = _stronger(best, _apply(rule, scope, doubts) or best)
    return best


def judge_named(runbook: Runbook, scope: Scope, doubts: list[Unknown]) -> Detection:
    """Triage keeps quiet about what may yet be normal. Asked about it, we cannot call it absent."""
    found = judge(runbook, scope, doubts)
    for rule in runbook.rules if found.verdict == "absent" else ():
        if rule.if_named and (rule.target or runbook.target) == ref_of(scope.target).resource:
            reason = Unknown("it is too early to tell this from a state that passes by itself")
            try:
                if not holds([*rule.if_named, *(rule.confirm or ())], scope.obj, scope):
                    continue
            except Unknown as error:
                reason = error
            return Detection(scope, "unknown", rule, [reason])
    return found


def judge_with_context(runbook: Runbook, scope: Scope, doubts: list[Unknown]) -> Detection:
    """A Cluster whose context refuses to show what alone would be a finding is not clear."""
    found = judge(runbook, scope, doubts)
    for rule in runbook.rules if found.verdict == "absent" else ():
        if rule.confirm_suffices:
            try:
                _confirms(rule, scope)
            except Unknown as error:
                return Detection(scope, "unknown", rule, [error])
    return found


def judge_own_cluster(runbook: Runbook, setting: Setting) -> Detection:
    """On a downstream cluster only `confirm` can be seen. Rules without one stay unknown."""
    scope = Scope(setting, None)
    verdicts = []
    for rule in runbook.rules:
        try:
            confirmed = holds(rule.confirm or rule.where, scope.subject, scope)
            verdicts.append(Detection(scope, "likely" if confirmed else "absent", rule))
        except Unknown as error:
            verdicts.append(Detection(scope, "unknown", rule, [error]))
    return max(verdicts, key=lambda each: _STRENGTH.index(each.verdict))


def _stronger(known: Detection | None, new: Detection) -> Detection:
    return max(known or new, new, key=lambda d: (_STRENGTH.index(d.verdict), not d.unconfirmed))


def _apply(rule: Rule, scope: Scope, doubts: list[Unknown]) -> Detection | None:
    unseen = None
    try:
        if not holds(rule.where, scope.obj, scope):
            return _by_confirmation(rule, scope, doubts) if rule.confirm_suffices else None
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
    if rule.confirm_suffices:
        # Most clusters have no context, and finding that out first spares every probe.
        scope.reads("downstream")
    return holds(rule.confirm, scope.obj, scope)


def _by_confirmation(rule: Rule, scope: Scope, doubts: list[Unknown]) -> Detection | None:
    """Nothing else points at this target, so what cannot be seen is no cause for doubt."""
    with suppress(Unknown):
        if rule.confirm and _confirms(rule, scope):
            return Detection(scope, "likely" if doubts else rule.confidence, rule, list(doubts))
    return None


def _candidates(resource: str, rule: Rule, setting: Setting) -> Iterator[Object]:
    look, workspace = setting.look, setting.look.site.workspace
    scope = Scope(setting, {})
    namespace = str(fill(rule.namespace or "", scope))
    labels = str(fill(rule.labels or "", scope))
    if workspace and resource == BUNDLE_DEPLOYMENTS:
        # They live in their clusters' namespaces.
        selector = ",".join(filter(None, [labels, f"{BUNDLE_NAMESPACE_LABEL}={workspace}"]))
        found = look.reads.find(resource, "", selector)
    else:
        found = look.reads.find(resource, namespace or workspace, labels)
    yield from found
    if isinstance(found, PartialList):
        raise Unknown(f"not in the dump: all {resource}")
