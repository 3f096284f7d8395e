"""One attempt at an incident: the alert, the diagnosis and its score, and then the runbook."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from kube.objects import ref_of
from runbooks.browsing.columns import KINDS
from runbooks.catalog import Catalog
from runbooks.core.clock import Clock
from runbooks.core.wording import sentence
from runbooks.journal import events as e
from runbooks.journal.drills import Attempt
from runbooks.journal.file import Journal
from runbooks.simulation.renaming import renamed
from runbooks.training.coach import Course
from runbooks.training.curriculum import alert_for
from runbooks.training.diagnosis import Diagnosis
from runbooks.training.mistakes import Playground, play_out
from runbooks.training.record import DRILL, Recorder, own_record
from runbooks.training.roster import Incident
from runbooks.training.situation import Situation

MAX_COMMANDS = 8

# For a scenario without hints of its own.
_GENERAL_HINTS = [
    "Follow the commit: GitRepo, Bundle, BundleDeployment, Cluster. Where does it stop?",
    "Read the conditions of what is not ready, then the log of the controller that writes them.",
]


class Drill:
    """The score is that of the diagnosis. Working the runbook afterwards is practice."""

    def __init__(
        self,
        incident: Incident,
        catalog: Catalog,
        journal: Journal,
        clock: Clock,
        began: e.DrillBegan,
    ) -> None:
        self.seed = seed = began.seed + began.number
        playground = Playground(incident.scenario, clock, seed)
        self.simulation = playground.simulation
        # The scenario's name would show in the header of a run, and in the audit file.
        self.session = replace(playground.session(catalog, journal), scenario=DRILL)
        self.incident = Incident(tuple(renamed(each, seed) for each in incident.parts))
        self.situation = Situation(self.incident, self.session.clusters, catalog)
        self.diagnosis = Diagnosis(self.situation, seed, ask_stage=began.way != "by-stage")
        self.alert = alert_for(self.incident.parts[0], seed)
        self.began = structs.replace(began, alert=self.alert)
        self.hints: list[str] = []
        known = [text for text, is_right in own_record(journal.path).known.items() if is_right]
        self._recorder = recorder = Recorder(journal, self.began)
        trial = partial(play_out, playground, catalog)
        self.course = Course(catalog, seed, trial, lambda x: recorder.append(x.event), known)

    @property
    def attempt(self) -> Attempt:
        return self._recorder.attempt

    @property
    def is_scored(self) -> bool:
        return bool(self.attempt.score)

    @property
    def kinds(self) -> list[str]:
        """What its clusters hold, among all that any runbook reads, so the list is no clue."""
        catalog, boxes = self.session.catalog, self.simulation.sandboxes.values()
        own = (probe for each in catalog for probe in each.runbook.probes.values())
        kinds = {each.resource for each in (*own, *catalog.shared.probes.values()) if each.resource}
        kinds.update(KINDS)
        kinds.update(resource for each in catalog for resource in each.runbook.target_resources)
        return sorted(kinds.union(ref_of(obj).resource for each in boxes for obj in each.objects()))

    @property
    def next_hint(self) -> str:
        """Empty when there is none left to give, and in an exam."""
        if self.began.exam or self.is_scored:
            return ""
        own = self.incident.parts[0].drill
        return next(iter(((own and own.hints) or _GENERAL_HINTS)[len(self.hints) :]), "")

    def take_hint(self) -> None:
        if hint := self.next_hint:
            self.hints.append(hint)

    def score(self) -> None:
        """Once the diagnosis is complete. Only now does the record say what was played."""
        diagnosis, faults = self.diagnosis, self.situation.faults
        assert not diagnosis.open_question
        if self.is_scored:
            return
        commands = (x.command for each in faults for x in each.finding.readings[:MAX_COMMANDS])
        runbooks = [each.row.runbook for each in faults]
        scored = e.DrillScored(
            self.incident.name,
            self.began.seed,
            max(diagnosis.points - len(self.hints), 0),
            diagnosis.out_of,
            " ".join(sentence(each.title) for each in self.incident.parts),
            self._recorder.seconds,
            len(self.hints),
            [text for each in faults for text in each.evidence] or self._why_healthy,
            list(dict.fromkeys(commands)),
            [
                text
                for each in runbooks
                for text in (
                    each.summary.strip(),
                    each.cure and f"Permanent fix: {each.cure.strip()}",
                )
                if text
            ],
        )
        self._recorder.append(*(each.event for each in diagnosis.asked), scored)

    def finish(self) -> None:
        """Before the score, this records that the drill was left."""
        if self.attempt.events(e.RunEnded):
            return
        runs = self.course.runs.values()
        resolved = {x.started.runbook for x in runs if x.outcome() is e.Outcome.RESOLVED}
        outcome = e.Outcome.UNRESOLVED
        if not self.is_scored:
            outcome = e.Outcome.STOPPED
        elif not self.situation.faults:
            outcome = e.Outcome.NOT_PRESENT
        elif all(each.row.runbook.id in resolved for each in self.situation.faults):
            outcome = e.Outcome.RESOLVED
        work = (f"Run {x.id} of {x.started.runbook}: {x.outcome().words}." for x in runs)
        self._recorder.append(e.RunEnded(outcome, " ".join(work)))

    @property
    def _why_healthy(self) -> list[str]:
        own = self.incident.parts[0].drill
        return [own.because if own and own.because else "No runbook finds a fault here."]
