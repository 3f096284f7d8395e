"""Takes the targets through the steps, as the engineer moves on, back, again or past them."""

from runbooks.engine.frontend import Answer, Move, Proceed
from runbooks.engine.run import Navigate, Run
from runbooks.engine.steps import work
from runbooks.engine.tally import StepOutcome
from runbooks.format.steps import Step
from runbooks.journal import events as e


def walk(run: Run) -> None:
    """Returns when no target can move, or the engineer stops."""
    state = run.state
    if state.next_step() and not state.trail:
        answer = run.frontend.decide(Proceed("", "done", waiting=0, last=False))
        if answer.move is Move.STOP:
            _stop(run, "", answer)
            return
    while ready := state.next_step():
        step, keys = run.runbook.step(ready[0]), ready[1]
        try:
            run.stop_if_interrupted()
            run.emit(e.StepStarted(step.id, keys))
            ended = work(run, step, keys)
            run.emit(ended)
            run.stop_if_interrupted()
            waiting = len(_waiting(run, step))
            run.ask(Proceed(step.id, ended.result, waiting, last=not state.next_step()))
        except Navigate as leave:
            if leave.answer.move in (Move.STOP, Move.DECLINE):
                _stop(run, step.id, leave.answer)
                return
            _turn(run, step, leave.answer)


def _stop(run: Run, step: str, answer: Answer) -> None:
    if run.state.next_step():
        run.emit(e.Decided(step, "stopped", how=answer.how))


def _turn(run: Run, step: Step, answer: Answer) -> None:
    if answer.move is not Move.SKIP:
        steps = [step_id for step_id, _ in run.state.trail]
        back = answer.move is Move.BACK and len(steps) > 1
        run.emit(e.WentBack(steps[-2] if back else step.id))
    elif keys := _waiting(run, step):
        run.emit(e.Decided(step.id, "skipped", how=answer.how))
        outcome = StepOutcome(run, step)
        outcome.move(keys)
        outcome.note("skipped", "the engineer skipped it")
        run.emit(outcome.ended())


def _waiting(run: Run, step: Step) -> list[str]:
    return [key for key, each in run.state.targets.items() if step.id in each.cursor]
