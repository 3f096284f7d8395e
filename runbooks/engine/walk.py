"""Takes the targets through the steps, as the engineer moves on, back, again or past them."""

from runbooks.engine.frontend import Answer, Move, Proceed
from runbooks.engine.run import Navigate, Run
from runbooks.engine.steps import work
from runbooks.engine.tally import StepOutcome
from runbooks.format.steps import Step
from runbooks.journal import events as e


def walk(sitting: Run) -> None:
    """Returns when no target can move, or the engineer stops."""
    state = sitting.state
    if state.next_step() and not state.trail:
        answer = sitting.front.decide(Proceed("", "done", waiting=0, last=False))
        if answer.move is Move.STOP:
            _stop(sitting, "", answer)
            return
    while ready := state.next_step():
        step, keys = sitting.runbook.step(ready[0]), ready[1]
        try:
            sitting.stop_if_interrupted()
            sitting.emit(e.StepStarted(step.id, keys))
            ended = work(sitting, step, keys)
            sitting.emit(ended)
            sitting.stop_if_interrupted()
            waiting = len(_waiting(sitting, step))
            sitting.ask(Proceed(step.id, ended.result, waiting, last=not state.next_step()))
        except Navigate as leave:
            if leave.answer.move in (Move.STOP, Move.DECLINE):
                _stop(sitting, step.id, leave.answer)
                return
            _turn(sitting, step, leave.answer)


def _stop(sitting: Run, step: str, answer: Answer) -> None:
    if sitting.state.next_step():
        sitting.emit(e.Decided(step, "stopped", how=answer.how))


def _turn(sitting: Run, step: Step, answer: Answer) -> None:
    if answer.move is not Move.SKIP:
        steps = [step_id for step_id, _ in sitting.state.trail]
        back = answer.move is Move.BACK and len(steps) > 1
        sitting.emit(e.WentBack(steps[-2] if back else step.id))
    elif keys := _waiting(sitting, step):
        sitting.emit(e.Decided(step.id, "skipped", how=answer.how))
        tally = StepOutcome(sitting, step)
        tally.move(keys)
        tally.note("skipped", "the engineer skipped it")
        sitting.emit(tally.ended())


def _waiting(sitting: Run, step: Step) -> list[str]:
    return [key for key, each in sitting.state.targets.items() if step.id in each.cursor]
