"""A simulated installation with runbooks written for one test, and a scripted frontend."""

from dataclasses import replace
from textwrap import dedent

from kube.objects import Ref
from runbooks import engine
from runbooks.authoring.expectations import transcript
from runbooks.authoring.testing import START
from runbooks.catalog import Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.engine.headless import Headless
from runbooks.journal.file import Journal
from runbooks.simulation import Simulation, load_scenario
from runbooks.simulation.session import simulated_session

__all__ = ["Script", "Workshop", "cluster", "transcript"]

HEAD = "format: 1\nid: {id}\ntitle: A case\nsummary: For a test.\n"


def cluster(name):
    return Ref("clusters.fleet.cattle.io", "fleet-default", name)


class Script(Headless):
    """Gives `answers` to the requests of their kind, in turn, and is otherwise headless.

    An answer may be a function of the request, which is the place to meddle with the cluster.
    """

    def __init__(self, *answers, **flags):
        super().__init__(**flags)
        self.answers, self.requests, self.readings = list(answers), [], []

    def show_readings(self, step, readings):
        self.readings += readings

    def decide(self, request):
        self.requests.append(request)
        if self.answers and isinstance(request, self.answers[0][0]):
            answer = self.answers.pop(0)[1]
            answer = answer(request) if callable(answer) else answer
            if answer:
                return answer
        return super().decide(request)

    def asked(self, kind):
        return [each for each in self.requests if isinstance(each, kind)]


class Workshop:
    def __init__(self, folder):
        self.folder = folder / "library"
        (self.folder / "scenarios").mkdir(parents=True)
        self.journal = Journal(folder / "audit.jsonl")
        self.simulation = None

    def runbook(self, text, id="case"):
        """The text starts on line 5."""
        (self.folder / f"{id}.yaml").write_text(HEAD.format(id=id) + dedent(text).lstrip("\n"))

    def scenario(self, text=""):
        path = self.folder / "scenarios" / "case.yaml"
        path.write_text("format: 1\ntitle: A case\n" + dedent(text))
        self.simulation = Simulation(load_scenario(path), SimulatedClock(START))
        return self.simulation

    @property
    def catalog(self):
        return Catalog([self.folder])

    @property
    def management(self):
        return self.simulation.management

    def session(self, read_only=False, **changes):
        simulation = self.simulation or self.scenario()
        catalog = self.catalog
        assert [each for each in catalog.problems if each.file.startswith(str(self.folder))] == []
        session = simulated_session(simulation, catalog, self.journal, read_only=read_only)
        return replace(session, **changes)

    def run(self, frontend=None, id="case", targets=(), inputs=None, wait=None, **session):
        options = engine.Options(inputs or {}, wait)
        return engine.start(self.session(**session), frontend or Script(), id, targets, options)[0]

    def resume(self, frontend=None, inputs=None, **session):
        options = engine.Options(inputs or {})
        return engine.resume(self.session(**session), frontend or Script(), "last", options)[0]

    def undo(self, frontend, **session):
        return engine.undo(self.session(**session), frontend, "last")[0]

    def change(self, ref, edit, on="management"):
        sandbox = self.simulation.sandboxes[on]
        obj = sandbox.peek(ref)
        edit(obj)
        sandbox.put(obj)
