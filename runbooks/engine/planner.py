"""Keeps the plans of one fix step fresh, and never plans a write that the run has made."""

from runbooks.core.clock import format_time
from runbooks.engine.planning import Objection, Prepared, prepare
from runbooks.engine.plans import Plan
from runbooks.engine.run import Run
from runbooks.format.steps import Step
from runbooks.journal import events as e
from runbooks.probes.scope import Scope

# In a long bulk fix the guards are read again this often. Each write has its own precondition.
MAX_VIEW_SECONDS = 10


class Planner:
    def __init__(self, run: Run, step: Step, targets: int) -> None:
        self._run, self._step, self._targets = run, step, targets
        self._now = format_time(run.clock.now())
        self.scopes: dict[str, Scope] = {}
        # For each target, the kinds of warning in its latest preview.
        self.warned: dict[str, set[str]] = {}
        self.reread()

    def reread(self) -> None:
        self._view = self._run.view(self._targets, to_write=True)
        # A change that holds the time must stay the same between preview and apply.
        self._view.now = self._now

    def prepare(self, keys: list[str]) -> dict[str, Prepared]:
        """Targets that change the same object share one plan."""
        results, plans = {}, dict[tuple[str, str, str], Plan]()
        for key in keys:
            results[key] = result = prepare(self._run, self._step, key, self._view)
            if result.scope:
                self.scopes[key] = result.scope
            owed = self.owed(key)
            own = [p for p in result.plans if owed is None or p.write.uid in owed]
            if any(not plans.get(plan.place, plan).same_change(plan) for plan in own):
                reason = "Another target needs a different change to the same object. Run it alone."
                result.objection, own = Objection(reason), []
            result.plans = [plans.setdefault(plan.place, plan) for plan in own]
            for plan in result.plans:
                if key not in plan.targets:
                    plan.targets.append(key)
        return results

    def replan(self, earlier: Plan, reread: bool) -> Plan | None:
        """None if any of its targets has a new objection or warning, or needs it no more."""
        age = (self._run.clock.now() - self._view.moment).total_seconds()
        if reread or age > MAX_VIEW_SECONDS:
            self.reread()
        results = self.prepare(earlier.targets)
        # The first write to a target may itself set off a warning.
        unwritten = (key for key in results if key in self.warned and self.owed(key) is None)
        if any(results[key].warnings.keys() - self.warned[key] for key in unwritten):
            return None
        plans = (plan for result in results.values() for plan in result.plans)
        found = next((plan for plan in plans if plan.place == earlier.place), None)
        return found if found and found.targets == earlier.targets else None

    def owed(self, key: str) -> set[str] | None:
        """The uids still to write once the target's first write has been made. None before.

        Objects that came later, such as the pods that replace deleted ones, are never among them.
        """
        state, step = self._run.state, self._step.id
        changes = [w.intent.change for w in state.standing_writes if w.intent.step == step]
        if not (written := {each.object.uid for each in changes if key in each.targets}):
            return None
        for preview in reversed(state.events(e.Previewed)):
            if preview.step == step and not preview.undo:
                shown = {each.object.uid for each in preview.changes if key in each.targets}
                if shown & written:
                    return shown - written
        return set()
