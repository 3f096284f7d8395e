"""A fix step: one review for all targets, a way to try one first, and a result for each."""

from functools import partial

from msgspec.structs import replace

from runbooks.actions.limits import Refusal
from runbooks.catalog.proofs import proof_warning
from runbooks.core.wording import first_few, sentence, target_names
from runbooks.engine.overruling import Asked, overrule
from runbooks.engine.pipeline import Pipeline
from runbooks.engine.planner import Planner
from runbooks.engine.planning import Objection, Prepared
from runbooks.engine.plans import Plan
from runbooks.engine.run import Run
from runbooks.engine.tally import StepOutcome, grouped
from runbooks.engine.verify import remember, verify
from runbooks.format.flow import following
from runbooks.format.steps import Step
from runbooks.journal import events as e
from runbooks.language.expressions import render

MAX_ALIKE = 3
MAX_UNSEEN = 12


class Fixing:
    def __init__(self, run: Run, step: Step, keys: list[str], outcome: StepOutcome) -> None:
        assert step.fix
        self._run, self._step, self._fix, self._outcome = run, step, step.fix, outcome
        self._keys = keys
        self._planner = Planner(run, step, len(keys))
        self._pipeline = Pipeline(run, step.id)
        self._previewed = False
        self._verified: list[str] = []
        self._unverified = self._not_helped_earlier()

    def work(self) -> None:
        written = self._written(self._keys)
        self._verify(written)
        todo, changed = [key for key in self._keys if key not in written], set[str]()
        while todo:
            todo, changed = self._round(todo, changed)

    def _round(self, keys: list[str], changed: set[str]) -> tuple[list[str], set[str]]:
        """One review. Returns the targets that need another, and those whose change differs."""
        prepared = self._prepare(keys)
        keys, plans = list(prepared), _plans_in(prepared)
        settled = [key for key, each in prepared.items() if not (each.plans or each.objection)]
        if not plans or self._run.state.read_only:
            if plans:
                self._show(plans, prepared)
            self._finish(keys, settled, prepared)
            return [], set()
        again = any(key in changed for plan in plans for key in plan.targets)
        review = replace(
            self._pipeline.review_of(self._show(plans, prepared), plans),
            can_try_one=len(_for_first_target(plans)) < len(plans),
            again=again,
            verified=len(self._verified),
            unverified=len(self._unverified),
        )
        answer = self._pipeline.confirm(review)
        if not answer:
            why = "changed after it was approved" if again else "was not approved"
            self._outcome.note("declined", f"The fix `{self._step.id}` {why}.")
            return [], set()
        chosen = _for_first_target(plans) if answer.first_only else plans
        differing = self._apply(chosen)
        self._verify(self._written(keys))
        if differing is None:
            return [], set()
        later = {key for plan in plans if plan not in chosen for key in plan.targets}
        left = later | differing | set(settled)
        return [key for key in keys if key in left], differing

    def _prepare(self, keys: list[str]) -> dict[str, Prepared]:
        """For the targets that still need this step."""
        run, step = self._run, self._step.id
        asked: Asked = set()
        while True:
            self._planner.reread()
            prepared = self._without_needless(self._planner.prepare(keys))
            keys = list(prepared)
            objections = {key: each.objection for key, each in prepared.items() if each.objection}
            if run.state.read_only or not overrule(
                run, step, objections, asked, late=self._previewed
            ):
                break
        run.show_readings(step, filter(None, (each.scope for each in prepared.values())))
        self._preview(prepared)
        refusals = ((key, each.objection) for key, each in prepared.items() if each.objection)
        for objection, same in grouped(refusals):
            run.emit(e.Refused(step, same, objection.reason, objection.acknowledge))
            self._outcome.note("refused", objection.reason + self._how_to_accept(objection))
            if objection.goto:
                self._outcome.move(same, objection.goto)
        return prepared

    def _how_to_accept(self, objection: Objection) -> str:
        if not objection.acknowledge:
            return ""
        new = " This risk is new since the first preview." if self._previewed else ""
        # The target has left this step, so `resume` would not come back to it.
        how = " in a new run" if objection.goto else ""
        return f"{new} To accept{how}: --acknowledge {objection.acknowledge}"

    def _without_needless(self, prepared: dict[str, Prepared]) -> dict[str, Prepared]:
        run, step = self._run, self._step
        recovered = [key for key, each in prepared.items() if each.needless == "recovered"]
        passed = [key for key, each in prepared.items() if each.needless == "does-not-apply"]
        if recovered:
            run.emit(e.Dropped(recovered, step.id))
            self._outcome.note("skipped", "no target needs it any more")
        if passed:
            run.emit(e.NothingToChange(step.id, passed, "This step no longer applies."))
            self._outcome.move(passed, following(run.runbook, step))
            self._outcome.note("skipped", "it no longer applies")
        left_out = {*recovered, *passed}
        return {key: each for key, each in prepared.items() if key not in left_out}

    def _preview(self, prepared: dict[str, Prepared]) -> None:
        """A target with one write that the server refuses gets none."""
        previewed: dict[Plan, Plan] = {}
        for plan in _plans_in(prepared):
            self._run.stop_if_interrupted()
            try:
                previewed[plan] = self._pipeline.preview(plan, partial(self._planner.replan, plan))
            except Refusal as refusal:
                for key in plan.targets:
                    prepared[key].objection, prepared[key].plans = Objection(str(refusal)), []
        for each in prepared.values():
            each.plans = [previewed[plan] for plan in each.plans]
            for plan in each.plans:
                plan.targets = [key for key in plan.targets if prepared[key].plans]

    def _show(self, plans: list[Plan], prepared: dict[str, Prepared]) -> e.Previewed:
        state = self._run.state
        keys = list(dict.fromkeys(key for plan in plans for key in plan.targets))
        self._previewed = True
        self._planner.warned |= {key: set(prepared[key].warnings) for key in keys}
        kinds = [*(pair for key in keys for pair in prepared[key].warnings.items())]
        kinds += [(text.partition(":")[0], text) for plan in plans for text in plan.warnings]
        entry = self._run.session.catalog.working(state.started.runbook)
        warnings = [*entry.warnings, *_a_few_of_each(kinds)]
        if self._unverified:
            warnings.insert(0, f"This fix has not helped on {target_names(self._unverified)}.")
        unseen = [reason for key in keys for reason in state.targets[key].diagnosis.unseen]
        unseen += [p.reason for p in state.events(e.Probed) if p.reason and {*p.targets} & {*keys}]
        disrupts = render(self._fix.disrupts, self._planner.scopes[keys[0]])
        if disrupts and len(keys) > 1 and len(plans) > 1:
            disrupts = f"{sentence(disrupts)} Likewise for {target_names(keys[1:])}."
        preview = e.Previewed(
            step=self._step.id,
            changes=[plan.change() for plan in plans],
            risk=self._fix.risk,
            dry_run=not state.read_only,
            disrupts=disrupts,
            warnings=warnings,
            unseen=first_few(unseen, MAX_UNSEEN, "check"),
            unproven=proof_warning(entry, self._step, state.here.fleet),
        )
        self._run.emit(preview)
        return state.events(e.Previewed)[-1]

    def _apply(self, plans: list[Plan]) -> set[str] | None:
        """The targets whose change is no longer the approved one. None if the fix must halt."""
        self._planner.reread()
        changed, failed = set[str](), set[str]()
        for plan in plans:
            if not failed.isdisjoint(plan.targets):
                continue
            replan = partial(self._planner.replan, plan)
            sent = self._pipeline.apply(plan, replan, partial(self._remember, plan.targets))
            if sent == "changed":
                changed.update(plan.targets)
            elif sent != "applied":
                failed.update(plan.targets)
                self._outcome.note("failed", self._pipeline.last_failure())
            if sent == "halt":
                return None
        return changed - failed

    def _remember(self, keys: list[str]) -> None:
        for key in keys:
            if self._planner.owed(key) is None:
                remember(self._run, self._step, key, self._planner.scopes[key])

    def _finish(self, keys: list[str], settled: list[str], prepared: dict[str, Prepared]) -> None:
        """Deals with the targets that get no write."""
        run, step = self._run, self._step
        for reason, same in grouped((key, prepared[key].settled) for key in settled):
            run.emit(e.NothingToChange(step.id, same, reason))
        if run.studying:
            objections = {key: prepared[key].objection for key in keys}
            self._outcome.move(key for key, each in objections.items() if not (each and each.goto))
            self._outcome.note("shown")
        elif run.state.read_only:
            self._outcome.note("waiting", "Read-only: the fix is shown, and not offered.")
        elif settled:
            for key in settled:
                # After a manual step, "before" is still before that step.
                known = step.id in run.state.targets[key].remembered
                if not (known or prepared[key].needless):
                    remember(run, step, key, self._planner.scopes[key])
            verify(run, step, settled, self._outcome)

    def _written(self, keys: list[str]) -> list[str]:
        return [key for key in keys if self._planner.owed(key) == set()]

    def _not_helped_earlier(self) -> list[str]:
        """Targets that had this fix, did not recover, and have since left the step."""
        own = [each for each in self._run.state.events(e.Verified) if each.step == self._step.id]
        latest = {key: each.result for each in own for key in each.targets}
        failed = [key for key in latest if latest[key] != "seen" and key not in self._keys]
        return self._written(failed)

    def _verify(self, keys: list[str]) -> None:
        if keys:
            recovered = verify(self._run, self._step, keys, self._outcome)
            for key in keys:
                (self._verified if key in recovered else self._unverified).append(key)


def _plans_in(prepared: dict[str, Prepared]) -> list[Plan]:
    return list(dict.fromkeys(plan for each in prepared.values() for plan in each.plans))


def _for_first_target(plans: list[Plan]) -> list[Plan]:
    return [plan for plan in plans if plans[0].targets[0] in plan.targets]


def _a_few_of_each(warnings: list[tuple[str, str]]) -> list[str]:
    """Takes kinds and texts. A rare warning must not be lost behind hundreds of a common one."""
    kinds: dict[str, list[str]] = {}
    for kind, text in warnings:
        kinds.setdefault(kind, []).append(text)
    return [x for texts in kinds.values() for x in first_few(texts, MAX_ALIKE, "such warning")]
