"""The run screen with a coach: on real clusters, read-only, or after a drill's diagnosis."""

from dataclasses import replace
from typing import Any

from runbooks.core.model import RunRequest
from runbooks.engine.frontend import Answer, Frontend, Proceed
from runbooks.journal.state import RunState
from runbooks.report.narration import Line
from runbooks.training.coach import Coach, Course, Teaching
from runbooks.training.questions import QuizQuestion
from tui.screens.prompts import Prompt
from tui.screens.run import RunScreen
from tui.training.question import QuestionScreen


class CoachedScreen(RunScreen):
    ABOUT = (
        "This runs the runbook with explanations and questions. The checks are real. Fixes are"
        " only shown: nothing here can change a cluster."
    )
    LEFT = ""
    GIVES_ADVICE = False

    def __init__(self, request: RunRequest, course: Course) -> None:
        super().__init__(request, self._coach)
        self.course = course
        self._opened: QuizQuestion | None = None

    def draw(self, top: int, read: int = 0) -> None:
        if self.transcript:
            self.steps.hidden_names = self.course.unasked(self.transcript.state)
        super().draw(top, read)

    def prompt_for(self, request: Any, state: RunState) -> Prompt:
        if isinstance(request, Teaching):
            return Prompt("Background", [Line("text", request.text)], "next")
        if not isinstance(request, QuizQuestion):
            prompt = super().prompt_for(request, state)
            # The next step's title is often the answer to its question.
            upcoming = state.next_step() if isinstance(request, Proceed) else None
            spoils = upcoming and upcoming[0] in self.steps.hidden_names
            coming = Line("text", "Next: a step with a question, if it applies")
            return replace(prompt, lines=[*prompt.lines[:-1], coming]) if spoils else prompt
        if request is not self._opened:
            self._opened = request
            self.call_next(self.action_next)
        title = f"Question {len(self.course.questions)}"
        return Prompt(
            title,
            [Line("text", request.text)],
            "answer",
            dialog=lambda: QuestionScreen(title, request, self.model.header),
            to_answer=lambda _: Answer(),
        )

    def prompt_at_end(self, state: RunState | None, error: str) -> Prompt:
        prompt, questions = super().prompt_at_end(state, error), self.course.questions
        right = sum(each.is_right for each in questions)
        tally = Line("text", f"Questions answered correctly: {right} of {len(questions)}.")
        return replace(prompt, lines=[*prompt.lines, tally]) if questions else prompt

    def _coach(self, frontend: Frontend) -> Frontend:
        return Coach(self.course, frontend, self.model.frontend.decide)


class DrillRunScreen(CoachedScreen):
    ABOUT = (
        "Run the runbook as you would on call. The clusters are simulated, and recover only after"
        " a correct fix. This earns no points, and a question that you miss comes back later."
    )

    def prompt_for(self, request: Any, state: RunState) -> Prompt:
        prompt = super().prompt_for(request, state)
        text = "On call, you would do this yourself. Press d, and the simulation does it for you."
        return replace(prompt, lines=[Line("text", text)]) if prompt.manual else prompt
