"""The questions that a drill asks, one after the other. Nothing is explained before the last."""

import random
from collections.abc import Iterator
from dataclasses import replace

from runbooks.journal import events as e
from runbooks.simulation import Scenario
from runbooks.simulation.model import Decision
from runbooks.training.causes import Causes
from runbooks.training.places import Objects, stage_options
from runbooks.training.questions import QuizOption, QuizQuestion
from runbooks.training.situation import Fault, Situation, decisions_of

NOTHING = "Nothing is broken"
NOTHING_ELSE = "Nothing else is broken"
WORTH: dict[e.QuizTopic, int] = {"object": 2, "stage": 2, "cause": 4, "decision": 2}
FALSE_ALARM = 2

DECISIONS: dict[Decision, str] = {
    "fix": "Fix it: make the change in the clusters yourself",
    "wait": "Wait: leave it alone, as it needs nobody's help",
    "escalate": "Escalate: call someone who can do what you cannot",
}
_DECIDE = (
    "What do you do? You may change anything in the clusters. You cannot commit to Git, issue"
    " credentials, change a network or upgrade Fleet."
)


class Diagnosis:
    """`asked` grows as answers are given, and is the same at first whatever is broken."""

    def __init__(self, situation: Situation, seed: int, *, ask_stage: bool = True) -> None:
        self._situation, self._ask_stage = situation, ask_stage
        self._generator = random.Random(f"{seed} diagnosis")
        self._questions = self._sequence()
        self.asked = [next(self._questions)]

    @property
    def open_question(self) -> QuizQuestion | None:
        """None once the diagnosis is complete."""
        while self.asked[-1].given:
            if not (question := next(self._questions, None)):
                return None
            self.asked.append(question)
        return self.asked[-1]

    @property
    def points(self) -> int:
        return max(sum(each.points for each in self.asked), 0)

    @property
    def out_of(self) -> int:
        return sum(each.worth for each in self.asked)

    def _sequence(self) -> Iterator[QuizQuestion]:
        options, right = Objects(self._situation).options(self._generator)
        faults = dict(zip(right, self._situation.faults, strict=True))
        text = "Which of these objects has a fault?"
        first = self._question("object", text, options, next(iter(faults.values()), None))
        yield first
        # With two faults, the one that was found comes first.
        found = first.answer if faults else None
        fault = faults.pop(found) if found else None
        first.stage = fault.stage if fault else None
        yield from self._about(fault, gave_up=_says_nothing(first))

        rest = [each for each in options if each not in (found, first.given)]
        fault = next(iter(faults.values()), None)
        text = "Does another object have a separate fault?"
        another = self._question("object", text, rest, fault, NOTHING_ELSE)
        another.topic = "another"
        if not fault:
            # Saying no must not earn points, and saying yes must not be a free guess.
            another.worth, another.penalty = 0, FALSE_ALARM
        if _says_nothing(first):
            another.give(another.options[-1])
        if fault or not another.given:
            yield another
        if fault:
            yield from self._about(fault, gave_up=_says_nothing(another))

    def _about(self, fault: Fault | None, *, gave_up: bool) -> Iterator[QuizQuestion]:
        """Whoever sees no fault is not asked for its stage and its cause."""
        situation, generator, questions = self._situation, self._generator, []
        if self._ask_stage and (not fault or fault.stage):
            options = stage_options(situation, fault, generator)
            questions.append(
                self._question("stage", "At which stage is that fault?", options, fault)
            )
        options = Causes(situation, fault).options(generator)
        questions.append(self._question("cause", "What is its cause?", options, fault))
        for each in questions:
            if gave_up:
                each.give(each.options[-1])
            yield each
        scenario = fault.scenario if fault else situation.incident.parts[0]
        if decisions_of(scenario):
            decision = _decision(scenario, fault, generator)
            # A second fault that was not seen was not acted on.
            if gave_up and self._is_second:
                decision.give(next(x for x in decision.options if x.text == DECISIONS["wait"]))
            yield decision

    @property
    def _is_second(self) -> bool:
        return any(each.topic == "another" for each in self.asked)

    def _question(
        self,
        topic: e.QuizTopic,
        text: str,
        options: list[QuizOption],
        fault: Fault | None,
        nothing: str = NOTHING,
    ) -> QuizQuestion:
        none = QuizOption(nothing, "", right=not fault)
        stage = fault.stage if fault else None
        return QuizQuestion(text, [*options, none], WORTH[topic], topic, stage)


def _decision(scenario: Scenario, fault: Fault | None, generator: random.Random) -> QuizQuestion:
    right, why = decisions_of(scenario), scenario.drill.because if scenario.drill else ""
    options = [QuizOption(text, "", right=key in right) for key, text in DECISIONS.items()]
    # On a healthy installation, the reason is the evidence, which the debrief has already.
    options = [replace(each, why=why) if each.right and fault else each for each in options]
    generator.shuffle(options)
    stage = fault.stage if fault else None
    return QuizQuestion(_DECIDE, options, WORTH["decision"], "decision", stage)


def _says_nothing(question: QuizQuestion) -> bool:
    return question.given is question.options[-1]
