"""A runbook's fix step: which targets still need it, what its guards say, and what it writes."""

from dataclasses import replace
from typing import Literal

from msgspec import structs

from runbooks.actions.limits import Refusal
from runbooks.catalog.proofs import proof_warning
from runbooks.core.clock import format_time
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.core.model import Change
from runbooks.core.wording import first_few, sentence, target_names
from runbooks.engine.additions import guards_for_additions
from runbooks.engine.fix import Fix
from runbooks.engine.overrides import risk_digest
from runbooks.engine.plan import Draft, Drafts, Plan, plans_in, plans_of
from runbooks.engine.recheck import is_over
from runbooks.engine.run import Run, StepOutcome, grouped
from runbooks.engine.takeover import unconfirmed
from runbooks.engine.verify import is_verified, remember, verify
from runbooks.format.flow import following
from runbooks.format.steps import Step
from runbooks.journal import events as e
from runbooks.language.conditions import holds
from runbooks.language.expressions import render
from runbooks.probes.scope import Scope
from runbooks.probes.view import Unproven

# In a long bulk fix the guards are read again this often. Each write has its own precondition.
MAX_VIEW_SECONDS = 10
MAX_ALIKE = 3
MAX_UNSEEN = 12

Needless = Literal["recovered", "fixed-by-hand", "does-not-apply"]


def run_fix(run: Run, step: Step, scopes: dict[str, Scope], outcome: StepOutcome) -> None:
    planner = _StepPlanner(run, step, list(scopes), outcome)
    written = planner.verify(list(scopes))
    todo = [key for key in scopes if key not in written]
    left = Fix(run, step.id, planner, outcome.note).carry_out(todo)
    gotos = {key: each.refusal.goto for key, each in left.items() if each.refusal}
    for goto, keys in grouped(gotos.items()):
        if goto:
            outcome.pass_over(keys, goto)
    settled = {key: each for key, each in left.items() if each.is_settled}
    for reason, keys in grouped((key, each.settled) for key, each in settled.items()):
        run.emit(e.NothingToChange(step.id, keys, reason))
    if run.studying:
        outcome.move(key for key in left if not gotos.get(key))
        outcome.note("shown")
    elif run.state.read_only and todo:
        outcome.note("waiting", "Read-only: the fix is shown, and not offered.")
    elif settled:
        for key, each in settled.items():
            # After a manual step, "before" is still before that step.
            known = step.id in run.state.targets[key].remembered or key in planner.needless
            if each.scope and not known:
                remember(run, step, key, each.scope)
        verify(run, step, list(settled), outcome)


class _StepPlanner:
    """Its keys are targets. It never plans a write that the run has made."""

    def __init__(self, run: Run, step: Step, keys: list[str], outcome: StepOutcome) -> None:
        assert step.fix
        self._run, self._step, self._fix, self._outcome = run, step, step.fix, outcome
        self._targets = len(keys)
        self._now = format_time(run.clock.now())
        self._scopes: dict[str, Scope] = {}
        # For each target, the kinds of warning in its latest preview.
        self._warned: dict[str, set[str]] = {}
        # For each target of a procedure, what its latest preview said would be disrupted.
        self._promised: dict[str, str] = {}
        self.needless: dict[str, Needless] = {}
        self.helped = dict.fromkeys(self._not_helped_earlier(keys), False)

    def reread(self) -> None:
        self._view = self._run.view(self._targets, to_write=True)
        # A change that holds the time must stay the same between preview and apply.
        self._view.now = self._now

    def drafts(self, keys: list[str]) -> Drafts:
        run, step, drafts = self._run, self._step, self._drafts(keys)
        recovered = [key for key in keys if self.needless.get(key) == "recovered"]
        passed = [key for key in keys if self.needless.get(key) == "does-not-apply"]
        if recovered:
            run.emit(e.Dropped(recovered, step.id))
            self._outcome.note("skipped", "no target needs it any more")
        if passed:
            run.emit(e.NothingToChange(step.id, passed, "This step no longer applies."))
            self._outcome.pass_over(passed, following(run.runbook, step))
            self._outcome.note("skipped", "it no longer applies")
        left_out = {*recovered, *passed}
        return {key: each for key, each in drafts.items() if key not in left_out}

    def describe(self, drafts: Drafts) -> e.Previewed:
        state, plans = self._run.state, plans_in(drafts)
        keys = list(dict.fromkeys(key for plan in plans for key in plan.targets))
        self._warned |= {key: set(drafts[key].warnings) for key in keys}
        kinds = [pair for key in keys for pair in drafts[key].warnings.items()]
        kinds += [(text.partition(":")[0], text) for plan in plans for text in plan.warnings]
        entry = self._run.session.catalog.working(state.started.runbook)
        warnings = [*entry.warnings, *entry.left_out, *_a_few_of_each(kinds)]
        if not_helped := [key for key, helped in self.helped.items() if not helped]:
            warnings.insert(0, f"This fix has not helped on {target_names(not_helped)}.")
        unseen = [reason for key in keys for reason in state.targets[key].diagnosis.unseen]
        unseen += [x.reason for x in state.events(e.Probed) if x.reason and {*x.targets} & {*keys}]
        if self._run.runbook.is_procedure:
            self._promised |= {key: self._disrupts(key) for key in keys}
            disrupts = " ".join(dict.fromkeys(filter(None, map(self._promised.get, keys))))
        elif (disrupts := self._disrupts(keys[0])) and len(keys) > 1 and len(plans) > 1:
            disrupts = f"{sentence(disrupts)} Likewise for {target_names(keys[1:])}."
        return e.Previewed(
            step=self._step.id,
            changes=[self._change(plan) for plan in plans],
            risk=self._fix.risk,
            dry_run=not state.read_only,
            disrupts=disrupts,
            warnings=warnings,
            unseen=first_few(unseen, MAX_UNSEEN, "check"),
            unproven=proof_warning(entry, self._step, state.here.fleet),
        )

    def replan(self, earlier: Plan) -> Plan | None:
        if (self._run.clock.now() - self._view.moment).total_seconds() > MAX_VIEW_SECONDS:
            self.reread()
        drafts = self._drafts(earlier.targets)
        # The first write to a target may itself set off a warning.
        unwritten = [key for key in drafts if key in self._warned and self._unwritten(key) is None]
        if any(drafts[key].warnings.keys() - self._warned[key] for key in unwritten):
            return None
        # The same write, such as lifting a pause, may by now deploy another commit.
        if any(self._disrupts(x) != self._promised[x] for x in unwritten if x in self._promised):
            return None
        found = next((plan for plan in plans_in(drafts) if plan.place == earlier.place), None)
        return found if found and found.targets == earlier.targets else None

    def before_write(self, plan: Plan) -> None:
        for key in plan.targets:
            if self._unwritten(key) is None:
                remember(self._run, self._step, key, self._scopes[key])

    def verify(self, keys: list[str]) -> set[str]:
        """Returns the targets that it looked at."""
        if written := [key for key in keys if self._unwritten(key) == set()]:
            recovered = verify(self._run, self._step, written, self._outcome)
            # An imported write is no trial that would let the others go ahead.
            untried = {x for x in recovered if self._run.state.targets[x].writes[-1].imported}
            self.helped |= {key: key in recovered for key in written if key not in untried}
        return set(written)

    def _disrupts(self, key: str) -> str:
        return render(self._fix.disrupts, self._scopes[key])

    def _change(self, plan: Plan) -> Change:
        scope = self._scopes[plan.targets[0]].about(plan.before)
        return structs.replace(plan.change(), on_undo=render(self._fix.on_undo, scope))

    def _drafts(self, keys: list[str]) -> Drafts:
        """Targets that change the same object share one plan."""
        drafts, plans = {key: self._draft(key) for key in keys}, dict[tuple[str, str, str], Plan]()
        for key, draft in drafts.items():
            left = self._unwritten(key)
            own = [plan for plan in draft.plans if left is None or plan.write.uid in left]
            if any(not plans.get(plan.place, plan).same_change(plan) for plan in own):
                reason = "Another target needs a different change to the same object. Run it alone."
                draft.refusal, own = Refusal(reason), []
            draft.plans = [plans.setdefault(plan.place, plan) for plan in own]
            for plan in draft.plans:
                if key not in plan.targets:
                    plan.targets.append(key)
        return drafts

    def _draft(self, key: str) -> Draft:
        """A refused target has plans only in a read-only run, which shows the diff regardless."""
        run, draft = self._run, Draft([key])
        self.needless.pop(key, None)
        try:
            draft.scope = self._scopes[key] = scope = run.scope(key, self._view, self._step.id)
            if scope.obj is None:
                raise Refusal(
                    "This is a downstream cluster, and a fix starts from the management cluster."
                    f" There, run: {run.command_on_management}"
                )
            if needless := self._why_needless(key, scope, draft):
                self.needless[key] = needless
                draft.settled = "It has recovered after the manual step, so this fix is not needed."
                return draft
            draft.refusal = self._check_guards(key, scope, draft)
            draft.refusal = draft.refusal or self._check_without_rancher(key, scope, draft)
            draft.refusal = draft.refusal or unconfirmed(run, key, scope)
            if draft.refusal and not run.state.read_only:
                return draft
            draft.warnings |= _warnings(self._step, scope)
            pending = self._fix.pending
            if pending and holds(pending.when, scope.subject, scope):
                draft.settled = render(pending.say, scope)
                return draft
            draft.plans = plans_of(self._fix, key, scope)
            draft.settled = "Nothing to change: it is already as this fix would leave it."
        except Refusal as refusal:
            draft.refusal = draft.refusal or refusal
        except Unknown as error:
            draft.refusal = draft.refusal or _not_checked("The fix could not be planned", error)
        return draft

    def _why_needless(self, key: str, scope: Scope, draft: Draft) -> Needless | None:
        """Whether the reason for the fix has gone. A fix that has begun is always finished."""
        run, step = self._run, self._step
        steps_written, target = run.state.steps_written(key), run.state.targets[key]
        if step.id in steps_written or run.studying:
            return None
        if not steps_written and is_over(run, key, scope):
            if target.done_by_hand and is_verified(step, scope):
                return "fixed-by-hand"
            if not target.repair_begun:
                return "recovered"
            # The manual step was one half of a repair, and may only have hidden the incident.
            text = "The incident is no longer detected. This fix finishes the manual step."
            draft.warnings["hidden"] = text
        return None if holds(step.when, scope.subject, scope) else "does-not-apply"

    def _check_guards(self, key: str, scope: Scope, draft: Draft) -> Refusal | None:
        """One that can be acknowledged comes last, so that nobody accepts a risk to no purpose."""
        risks = []
        for guard in (*self._step.guards, *guards_for_additions(self._run, key, scope)):
            try:
                if holds(guard.that, scope.subject, scope):
                    continue
            except Unknown as error:
                return _not_checked(f"Could not check that {guard.checks.rstrip('.')}", error)
            reason = render(guard.otherwise, scope)
            refusal = Refusal(reason, guard.goto, guard.acknowledge or "", guard.checks)
            if not guard.acknowledge:
                return refusal
            if (guard.acknowledge, risk_digest(reason)) in self._run.state.targets[key].accepted:
                draft.warnings[f"accepted: {guard.checks}"] = f"Acknowledged: {reason}"
            else:
                risks.append(refusal)
        return next(iter(risks), None)

    def _check_without_rancher(self, key: str, scope: Scope, draft: Draft) -> Refusal | None:
        """What is read through Rancher can stop a fix. It allows one only if the user says so."""
        run = self._run
        if not scope.proxied or run.session.rancher_writes or run.state.read_only:
            return None
        blind = run.scope(key, self._view.without_rancher(), self._step.id)
        refusal = self._check_guards(key, blind, draft)
        advice = "To rely on what was read through Rancher, add --through-rancher write."
        # A risk that can be accepted is known by its text.
        if refusal and not refusal.acknowledge:
            return replace(refusal, reason=f"{refusal.reason} {advice}")
        return refusal

    def _unwritten(self, key: str) -> set[str] | None:
        """The uids still to write once the target's first write has been made. None before.

        Objects that came later, such as the pods that replace deleted ones, are never among them.
        """
        state, step = self._run.state, self._step.id
        changes = [x.intent.change for x in state.standing_writes if x.intent.step == step]
        if not (written := {each.object.uid for each in changes if key in each.targets}):
            return None
        for preview in reversed(state.own_events(e.Previewed)):
            if preview.step == step and not preview.undo:
                shown = {each.object.uid for each in preview.changes if key in each.targets}
                if shown & written:
                    return shown - written
        return set()

    def _not_helped_earlier(self, keys: list[str]) -> list[str]:
        """Targets that had this fix, did not recover, and have since left the step."""
        own = [each for each in self._run.state.events(e.Verified) if each.step == self._step.id]
        latest = {key: each.result for each in own for key in each.targets}
        failed = (key for key in latest if latest[key] != "seen" and key not in keys)
        return [key for key in failed if self._unwritten(key) == set()]


def _not_checked(what: str, error: Unknown) -> Refusal:
    advice = "Nothing is written on a guess."
    if isinstance(error, NoDownstream):
        advice = "Name that cluster's context with --downstream-context."
    elif isinstance(error, Unproven):
        advice = "If you are sure that it is, say so with --vouch CONTEXT."
    unproven = error if isinstance(error, Unproven) else None
    return Refusal(f"{what}: {sentence(str(error))} {advice}", unproven=unproven)


def _warnings(step: Step, scope: Scope) -> dict[str, str]:
    """A risk that cannot be ruled out is still a warning."""
    warnings = {}
    for notice in step.warnings:
        try:
            if holds(notice.when, scope.subject, scope):
                warnings[notice.say] = render(notice.say, scope)
        except Unknown as error:
            warnings[notice.say] = f"Could not be ruled out ({error}): {render(notice.say, scope)}"
    return warnings


def _a_few_of_each(warnings: list[tuple[str, str]]) -> list[str]:
    """Takes kinds and texts. A rare warning must not be lost behind hundreds of a common one."""
    kinds: dict[str, list[str]] = {}
    for kind, text in warnings:
        kinds.setdefault(kind, []).append(text)
    return [x for texts in kinds.values() for x in first_few(texts, MAX_ALIKE, "such warning")]
