"""A run in progress. The engine works on its own thread, and this screen shows it and answers."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.actions import parse
from textual.binding import Binding
from textual.message import Message
from textual.widget import Widget

from runbooks.core.model import RunRequest
from runbooks.engine import add_remark
from runbooks.engine.frontend import Answer, Move, Progress
from runbooks.journal.events import Record
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading
from tui.header import Header
from tui.keys import key
from tui.run_model import Asked, Finished, RunModel, Wrap
from tui.screens import prompts
from tui.screens.notes import remark_dialog
from tui.screens.record import REMARK, RecordScreen, Verb
from tui.screens.viewer import view_readings
from tui.widgets.evidence import evidence_lines
from tui.widgets.prose import Prose

# The prompt box shows these, and the key bar the rest.
_ANSWERS = [
    key("enter", "next", "continue", "Continue. This key never changes the cluster", show=False),
    key("f", "run_on", "run the checks", "Run the checks up to the next decision", show=False),
    key("d", "done", "I have done it", "Confirm that you have done the manual step", show=False),
    key("n", "move('decline')", "decline", "Decline. Your decision is recorded", show=False),
    key("b", "move('back')", "step back", "Go back one step. No change is undone", show=False),
    key("ctrl+r", "move('again')", "re-check", "Run the checks of this step again", show=False),
    key("s", "move('skip')", "skip", "Skip this step. Your decision is recorded", show=False),
    key("x", "cancel_wait", "stop waiting", "Stop verifying. The fix stays", show=False),
    key("r", "continue_run('resume')", "resume", "Continue this run", show=False),
    key("u", "continue_run('undo')", "undo", "Review and undo its changes", show=False),
]


class RunScreen(RecordScreen):
    """`wrap` puts another frontend between the engine and this screen's.

    That frontend may pass requests of its own to `decide`, if a subclass's `prompt_for` knows them.
    """

    ABOUT = (
        "The runbook runs one step at a time. Nothing is changed until you review and confirm it."
        " Every step is recorded, so you can leave and resume the run later from History."
    )
    LEFT = "You left run {}. You can find it in History."
    GIVES_ADVICE = True
    # The evidence gets its place before the column of steps does.
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-medium"), (150, "-wide")]
    BINDINGS = [
        *_ANSWERS,
        *(Binding(str(n + 1), f"pick({n})", priority=True) for n in range(prompts.MAX_OPTIONS)),
        Binding("down,j", "point(1)", priority=True),
        Binding("up,k", "point(-1)", priority=True),
        key("y", "view('yaml')", "yaml", "Show the objects that were read"),
        key("l", "view('log')", "logs", "Show the logs that were read"),
        REMARK,
        key("escape", "back", "leave", "Leave the run. You can resume it later"),
    ]

    class News(Message, bubble=False):
        pass

    def __init__(self, request: RunRequest, wrap: Wrap = lambda frontend: frontend) -> None:
        super().__init__(request.name, Header())
        self.request, self._wrap_frontend = request, wrap
        self.prompt, self._box = prompts.WORKING, prompts.PromptBox()
        self._evidence = Prose(id="evidence", verbatim=True)
        self._evidence.border_title = "Evidence, as last read"
        self._evidence_shown: tuple[str | None, list[Reading]] = (None, [])
        # What the prompt is about, and the option under its cursor.
        self._asked: object = None
        self._cursor = 0
        # A `d` that bounces must not also say that the next manual step is done.
        self._just_done = False
        self.model = RunModel(
            self.app.sessions, self.app.header, self._wake, advice=self.GIVES_ADVICE
        )

    def body(self) -> Iterable[Widget]:
        return *super().body(), self._box

    def panes(self) -> Iterable[Widget]:
        return *super().panes(), self._evidence

    def on_mount(self) -> None:
        self._start(self.request)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_evidence)

    def on_unmount(self) -> None:
        self.model.frontend.stop()

    def prompt_for(self, request: Any, state: RunState) -> prompts.Prompt:
        return prompts.prompt_for(request, state, self.model.header)

    def prompt_at_end(self, state: RunState | None, error: str) -> prompts.Prompt:
        return prompts.finished(state, error)

    def on_run_screen_news(self) -> None:
        model = self.model
        if not model.frontend.news:
            return
        before = model.transcript and len(model.transcript.state.records)
        model.catch_up()
        self.transcript, self.header_bar.header = model.transcript or self.transcript, model.header
        if model.transcript and before != len(model.transcript.state.records):
            self.steps.runbook = model.runbook
            # After several steps at once, the latest is the one to decide on.
            self.draw(top=max(model.unread, model.transcript.last_heading), read=model.unread)
        self._show_evidence()
        self._show_prompt()
        if isinstance(model.status, Finished) and self.app.quitting:
            self.app.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "next":
                return bool(self.prompt.label)
            case "run_on":
                return self.model.can_run_on
            case "pick":
                return parameters[0] in range(len(self.prompt.options))
            case "point":
                return bool(self.prompt.options)
            case "done":
                return self.prompt.manual
            case "move":
                return parameters[0] in self.prompt.moves
            case "cancel_wait":
                return isinstance(self.model.status, Progress)
            case "continue_run" if not isinstance(self.model.status, Finished):
                return False
            case "remark" | "view":
                return bool(self.model.transcript)
        return super().check_action(action, parameters)

    async def action_next(self) -> None:
        prompt, asked = self.prompt, self.model.status

        def answered(result: Any) -> None:
            if result is not None and asked is self.model.status:
                self._answer(prompt.to_answer(result))

        if prompt.options:
            self.action_pick(self._cursor)
        elif prompt is prompts.ANOTHER_MANUAL_STEP:
            self._just_done = False
            self._show_prompt()
        elif not prompt.dialog:
            self._answer(Answer(how="key enter"))
        elif self.is_active:
            await self.app.push_screen(prompt.dialog(), answered)

    def action_run_on(self) -> None:
        self._just_done = False
        self.model.run_on()
        self._show_prompt()

    def action_pick(self, index: int) -> None:
        self._answer(self.prompt.to_answer(self.prompt.options[index]))

    def action_point(self, by: int) -> None:
        self._cursor = max(min(self._cursor + by, len(self.prompt.options) - 1), 0)
        self._show_prompt()

    def action_done(self) -> None:
        self._answer(Answer(how="key d"))
        self._just_done = True

    def action_move(self, move: str) -> None:
        self._answer(Answer(Move(move), how="on screen"))

    def action_cancel_wait(self) -> None:
        self.model.frontend.cancel_wait()

    def action_continue_run(self, verb: Verb) -> None:
        assert self.transcript
        self.model = RunModel(
            self.app.sessions, self.model.header, self._wake, advice=self.GIVES_ADVICE
        )
        self._start(RunRequest(verb, self.transcript.state.id))

    def action_view(self, kind: str) -> None:
        view_readings(self, self.model.readings.values(), kind)

    async def action_remark(self) -> None:
        await self.app.push_screen(
            remark_dialog(), lambda text: self._remark(text) if text else None
        )

    async def action_back(self) -> None:
        self.model.frontend.stop()
        if self.model.frontend.applying:
            self._show_prompt()
        elif len(self.app.screen_stack) == 1:
            await self.app.action_quit()
        else:
            if self.LEFT and self.transcript and not isinstance(self.model.status, Finished):
                self.tell(self.LEFT.format(self.transcript.state.id))
            await super().action_back()

    def _wake(self) -> None:
        self.post_message(self.News())

    def _start(self, request: RunRequest) -> None:
        self._header = self.model.header
        self.app.frontends.append(self.model.frontend)
        self.model.start(request, self._wrap_frontend)
        self._show_prompt()

    def _answer(self, answer: Answer) -> None:
        self._just_done = False
        self.model.answer(answer)
        self._show_prompt()

    def _show_prompt(self) -> None:
        model, hints = self.model, []
        match model.status:
            case Asked(request=request) if model.transcript:
                self.prompt = self.prompt_for(request, model.transcript.state)
                if self.prompt.manual and self._just_done:
                    self.prompt = prompts.ANOTHER_MANUAL_STEP
            case Progress() as progress if model.transcript:
                self.prompt = prompts.verifying(progress, model.transcript.state)
            case Finished(error=error):
                state = model.transcript.state if model.transcript else None
                self.prompt = self.prompt_at_end(state, error)
                hints = [("e", "incident note")] if self.transcript else []
                hints.append(("esc", "leave"))
            case _ if model.sent is not None:
                stopping = model.frontend.interrupted()
                self.prompt = prompts.STOPPING if stopping else prompts.applying(model.sent)
            case _:
                self.prompt = prompts.WORKING
        answers = [
            (each.key_display or "", self.prompt.label if each.key == "enter" else each.description)
            for each in _ANSWERS
            if self.check_action(*parse(each.action)[1:])
        ]
        if options := self.prompt.options:
            answers[0] = (f"1-{len(options)} or enter", self.prompt.label)
        if model.status is not self._asked:
            self._asked, self._cursor = model.status, 0
            if self.prompt.opens:
                self.call_next(self._open_dialog, model.status)
        shown = prompts.with_passed_warnings(self.prompt, model.warnings_passed)
        self._box.show(shown, self._cursor, answers + hints)
        self.refresh_bindings()

    async def _open_dialog(self, asked: object) -> None:
        if asked is self.model.status:
            await self.action_next()

    def _show_evidence(self) -> None:
        """Only while it is in view, as writing YAML takes time."""
        readings, (shown_step, shown) = self.model.evidence, self._evidence_shown
        if readings is shown or not (self.transcript and self._evidence.display):
            return
        step = self.transcript.state.current
        self._evidence_shown = step, readings
        show = self._evidence.update if step == shown_step else self._evidence.show
        uids = {each.target.uid for each in self.transcript.state.targets.values()}
        self.in_background("evidence", partial(evidence_lines, readings, uids), show)

    def _remark(self, text: str) -> None:
        transcript, session = self.model.transcript, self.model.session
        assert transcript and session

        def added(record: Record) -> None:
            transcript.add(record)
            self.draw(top=len(transcript.lines), read=self.model.unread)

        self.in_background(
            f"remark {text}", partial(add_remark, session, transcript.state.id, text), added
        )
