"""Takes a run's writes back, newest first, through the same stages as a fix."""

from collections.abc import Iterable
from itertools import groupby

from runbooks.actions.limits import Refusal
from runbooks.actions.reversal import reversal
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.wording import first_few, sentence
from runbooks.engine.fix import Fix
from runbooks.engine.lost_writes import reader_for
from runbooks.engine.plan import Draft, Drafts, Plan, plan_for, plans_in
from runbooks.engine.run import Navigate, Run
from runbooks.engine.takeover import FROM_THE_FILE, imported_undo
from runbooks.journal import events as e
from runbooks.journal.events import Outcome
from runbooks.journal.progress import WriteState
from runbooks.journal.state import RunState


def take_back(run: Run) -> e.RunEnded:
    writes = run.state.standing_writes[::-1]
    if not writes:
        return e.RunEnded(Outcome.UNDONE, "No write of this run is in effect.")
    final = [write.intent.change for write in writes if write.intent.change.no_undo]
    texts = (f"The change to {each.object} cannot be undone. {each.no_undo}" for each in final)
    stays = " ".join(first_few(texts, 3, "such change"))
    undoable = [write for write in writes if not write.intent.change.no_undo]
    if not undoable:
        return e.RunEnded(Outcome.REFUSED, stays)
    try:
        for step, same in groupby(undoable, key=lambda write: write.intent.step):
            # An earlier fix is only taken back once the later one has been.
            if ended := _undo_step(run, step, list(same)):
                return ended
    except Navigate:
        return e.RunEnded(Outcome.STOPPED, "The undo was stopped.", run.state.command("undo"))
    reasons = ["The fields hold their earlier values again.", _effects(run.state, undoable), stays]
    return e.RunEnded(Outcome.UNDONE, " ".join(filter(None, reasons)))


def _effects(state: RunState, writes: Iterable[WriteState]) -> str:
    """What the review of each write said that its undo would set off."""
    previews = (each for each in state.own_events(e.Previewed) if not each.undo)
    said = {(each.step, x.object): x.on_undo for each in previews for x in each.changes}
    texts = (said.get((each.intent.step, each.intent.change.object)) for each in writes)
    return " ".join(first_few(filter(None, texts), 3, "such change"))


def _undo_step(run: Run, step: str, writes: list[WriteState]) -> e.RunEnded | None:
    """None once all of these writes are seen to be taken back."""
    planner, problems = _UndoPlanner(run, step), dict[e.StepResult, str]()
    fix = Fix(run, step, planner, problems.setdefault)
    left = fix.carry_out([str(write.intent.write) for write in writes])
    for each in left.values():
        if each.is_settled:
            run.emit(e.NothingToChange(step, each.targets, each.settled))
    again = run.state.command("undo")
    if plans_in(left) or "declined" in problems:
        why = "is only shown, as we are read-only" if run.state.read_only else "was not approved"
        return e.RunEnded(Outcome.STOPPED, f"The undo of `{step}` {why}.", again)
    if "failed" in problems:
        return e.RunEnded(Outcome.UNRESOLVED, problems["failed"], again)
    if different := [key for key, is_back in planner.helped.items() if not is_back]:
        obj = run.state.writes[int(different[0])].intent.change.object
        reason = f"The undo was accepted, but {obj} does not hold its earlier values."
        return e.RunEnded(Outcome.UNRESOLVED, reason)
    return e.RunEnded(Outcome.REFUSED, problems["refused"]) if "refused" in problems else None


class _UndoPlanner:
    """Its keys are the numbers of the writes to take back. It keeps no read."""

    def __init__(self, run: Run, step: str) -> None:
        self._run, self._step = run, step
        self.helped: dict[str, bool] = {}
        # For each imported write, what this machine's runbook says that its undo sets off.
        self._effects: dict[int, str] = {}

    def reread(self) -> None:
        pass

    def drafts(self, keys: list[str]) -> Drafts:
        return {key: self._draft(int(key)) for key in keys}

    def describe(self, drafts: Drafts) -> e.Previewed:
        state, plans = self._run.state, plans_in(drafts)
        writes = [state.writes[plan.undoes] for plan in plans]
        warnings = [] if state.is_requested else ["The incident may come back."]
        if any(each.imported for each in writes):
            # A high risk asks for the typed name.
            effects = filter(None, (self._effects.get(plan.undoes) for plan in plans))
            risk, disrupts = "high", " ".join(first_few(effects, 3, "such change"))
            warnings.insert(0, FROM_THE_FILE)
        else:
            earlier = reversed(state.own_events(e.Previewed))
            fix = next(each for each in earlier if each.step == self._step and not each.undo)
            risk, disrupts = fix.risk, _effects(state, writes) or fix.disrupts
        return e.Previewed(
            step=self._step,
            changes=[plan.change() for plan in plans],
            risk=risk,
            dry_run=not state.read_only,
            disrupts=disrupts,
            warnings=[*warnings, *(x for plan in plans for x in plan.warnings)],
            undo=True,
        )

    def replan(self, earlier: Plan) -> Plan | None:
        return next(iter(self._draft(earlier.undoes).plans), None)

    def before_write(self, plan: Plan) -> None:
        pass

    def verify(self, keys: list[str]) -> None:
        undone = (key for key in keys if self._run.state.writes[int(key)].undone)
        self.helped |= {key: self._draft(int(key)).is_settled for key in undone}

    def _draft(self, number: int) -> Draft:
        write = self._run.state.writes[number]
        change = write.intent.change
        draft = Draft(change.targets, settled="The fields are back already.")
        try:
            reader = reader_for(self._run, change)
            obj = reader.get(change.object.ref)
            if not obj or obj["metadata"].get("uid") != change.object.uid:
                raise Refusal(
                    f"{change.object} has been deleted or replaced since, so there is no undo."
                )
            if write.imported:
                with odd_fields_as_unknown():
                    plan, self._effects[number] = imported_undo(self._run, write, reader, obj)
            else:
                body = reversal(change, obj)
                plan = plan_for(reader, obj, body, change.targets) if body else None
            if plan:
                plan.undoes, plan.no_undo = number, "Run the runbook again to redo the fix."
                draft.plans = [plan]
        except Unknown as error:
            draft.refuse(Refusal(f"{change.object} could not be read: {sentence(str(error))}"))
        except Refusal as refusal:
            draft.refuse(refusal)
        return draft
