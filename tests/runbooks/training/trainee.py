"""Plays a drill without a screen."""

from datetime import UTC, datetime

from runbooks.core.clock import SimulatedClock
from runbooks.engine import Options, start
from runbooks.engine.headless import Headless
from runbooks.journal.file import Journal
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.training.coach import Coach
from runbooks.training.drill import Drill
from runbooks.training.questions import QuizQuestion

NOW = datetime(2030, 1, 15, 3, 0, tzinfo=UTC)


def drill_of(scenario, catalog, folder, seed=7):
    if isinstance(scenario, str):
        scenario = load_scenario(find_scenarios()[scenario])
    return Drill(scenario, catalog, Journal(folder / "drills.jsonl"), SimulatedClock(NOW), seed)


def right(question):
    return question.answer


def play(drill, choose=right, *, fix=True):
    """`choose` gives an option for each question. The fixes are those of the best expected run."""

    def ask(request):
        if isinstance(request, QuizQuestion):
            request.give(choose(request))

    ask(drill.cause)
    drill.record(drill.cause)
    if drill.row:
        runbook = drill.row.runbook.id
        runs = [each for each in drill.scenario.expect.runs if each.runbook == runbook]
        best = max(runs, key=lambda x: (x.outcome == "resolved", len(x.approve + x.manual)))
        frontend = (
            Headless(best.approve, best.acknowledge, manual=best.manual) if fix else Headless()
        )
        start(drill.session, Coach(drill.course, frontend, ask), runbook, (), Options(best.set))
    drill.finish()
    return drill
