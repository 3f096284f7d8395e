"""Plays a drill without a screen."""

from datetime import UTC, datetime

from runbooks.core.clock import SimulatedClock
from runbooks.engine import Options, start
from runbooks.engine.headless import Headless
from runbooks.journal import events as e
from runbooks.journal.file import Journal
from runbooks.training.coach import Coach
from runbooks.training.drill import Drill
from runbooks.training.questions import QuizQuestion
from runbooks.training.roster import incident_named

NOW = datetime(2030, 1, 15, 3, 0, tzinfo=UTC)


def drill_of(incident, catalog, path, seed=7, way="unnamed", **exam):
    if isinstance(incident, str):
        incident = incident_named(incident, catalog)
    began = e.DrillBegan(way, seed, **exam)
    return Drill(incident, catalog, Journal(path), SimulatedClock(NOW), began)


def right(question):
    return question.answer


def wrong(question):
    return next(each for each in question.options if not each.right)


def answer_all(diagnosis, choose):
    while question := diagnosis.open_question:
        question.give(choose(question))
    return diagnosis


def diagnose(drill, choose=right):
    answer_all(drill.diagnosis, choose)
    drill.score()
    return drill


def work(drill, choose=right, *, fix=True):
    """Runs each fault's runbook. The fixes are those of the best expected run."""

    def ask(request):
        if isinstance(request, QuizQuestion):
            request.give(choose(request))

    for fault in drill.situation.faults:
        runbook = fault.row.runbook.id
        runs = [each for each in fault.scenario.expect.runs if each.runbook == runbook]
        best = max(runs, key=lambda x: (x.outcome == "resolved", len(x.approve + x.manual)))
        frontend = (
            Headless(best.approve, best.acknowledge, manual=best.manual) if fix else Headless()
        )
        start(drill.session, Coach(drill.course, frontend, ask), runbook, (), Options(best.set))
    drill.finish()
    return drill
