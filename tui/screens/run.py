"""A run in progress. The engine works on its own thread, and this screen shows it and answers."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.actions import parse
from textual.message import Message
from textual.widget import Widget

from runbooks.engine import add_remark
from runbooks.engine.frontend import Answer, Move, Progress
from runbooks.journal.events import Record
from runbooks.journal.state import RunState
from runbooks.report.narration import Line
from tui.dialogs.ask import Ask
from tui.job import Job
from tui.keys import key
from tui.place import Place
from tui.screens import prompts
from tui.screens.record import RecordScreen
from tui.sitting.conversation import Conversation, Wrap
from tui.sitting.front import Asked, Finished
from tui.widgets.prompt import PromptBox

# The prompt box shows these, and the key bar the rest.
_ANSWERS = [
    key("enter", "go_on", "go on", "Go on. This never writes", show=False),
    key("d", "done", "I have done it", "Say that the manual step is done", show=False),
    key("n", "move('decline')", "decline", "Say no, on the record", show=False),
    key("b", "move('back')", "step back", "Go back one step. No write is undone", show=False),
    key("ctrl+r", "move('again')", "again", "Probe this step again", show=False),
    key("s", "move('skip')", "skip", "Skip this step, on the record", show=False),
    key("x", "cancel_wait", "stop waiting", "Stop verifying. The fix stays", show=False),
    key("r", "sit('resume')", "resume", "Go on with this run", show=False),
    key("u", "sit('undo')", "undo", "Take back its writes, after a review", show=False),
]


class RunScreen(RecordScreen):
    """`wrap` puts another front between the engine and this screen's.

    That front may pass requests of its own to `decide`, if a subclass's `prompt_for` knows them.
    """

    ABOUT = (
        "One step at a time, at your pace. Nothing is written until you have reviewed and"
        " confirmed it. Everything is recorded as you go, so you can leave and resume from History."
    )
    LEFT = "Left run {}. It is in History."
    BINDINGS = [
        *_ANSWERS,
        key("y", "view('yaml')", "yaml", "The objects that were read"),
        key("l", "view('log')", "logs", "The logs that were read"),
        key("m", "remark", "remark", "Add your own words to the record and the note"),
        key("escape", "back", "leave", "Leave the run. It can be resumed"),
    ]

    class News(Message, bubble=False):
        pass

    def __init__(self, job: Job, wrap: Wrap = lambda frontend: frontend) -> None:
        super().__init__(job.name, Place())
        self.job, self._wrap_front = job, wrap
        self.prompt, self._box = prompts.WORKING, PromptBox()
        self.talk = Conversation(self.app.source, self.app.place, self._wake)

    def body(self) -> Iterable[Widget]:
        return *super().body(), self._box

    def on_mount(self) -> None:
        self._start(self.job)

    def on_unmount(self) -> None:
        self.talk.frontend.stop()

    def prompt_for(self, request: Any, state: RunState) -> prompts.Prompt:
        return prompts.prompt_for(request, state, self.talk.place)

    def prompt_at_end(self, state: RunState | None, error: str) -> prompts.Prompt:
        return prompts.finished(state, error)

    def on_run_screen_news(self) -> None:
        talk = self.talk
        if not talk.frontend.news:
            return
        before = talk.transcript and len(talk.transcript.state.records)
        talk.catch_up()
        self.transcript, self.place_bar.place = talk.transcript or self.transcript, talk.place
        if talk.transcript and before != len(talk.transcript.state.records):
            self.draw(top=talk.unread, read=talk.unread)
        self._show_prompt()
        if isinstance(talk.status, Finished) and self.app.quitting:
            self.app.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "go_on":
                return bool(self.prompt.label)
            case "done":
                return self.prompt.manual
            case "move":
                return parameters[0] in self.prompt.moves
            case "cancel_wait":
                return isinstance(self.talk.status, Progress)
            case "sit" if not isinstance(self.talk.status, Finished):
                return False
            case "remark" | "view":
                return bool(self.talk.transcript)
        return super().check_action(action, parameters)

    async def action_go_on(self) -> None:
        prompt, asked = self.prompt, self.talk.status

        def answered(result: Any) -> None:
            if result is not None and asked is self.talk.status:
                self._answer(prompt.to_answer(result))

        if not prompt.dialog:
            self._answer(Answer(how="key enter"))
        elif self.is_active:
            await self.app.push_screen(prompt.dialog(), answered)

    def action_done(self) -> None:
        self._answer(Answer(how="key d"))

    def action_move(self, move: str) -> None:
        self._answer(Answer(Move(move), how="on screen"))

    def action_cancel_wait(self) -> None:
        self.talk.frontend.cancel_wait()

    def action_sit(self, verb: str) -> None:
        self.talk = Conversation(self.app.source, self.talk.place, self._wake)
        self._start(self.job_to(verb))

    def action_view(self, kind: str) -> None:
        self.view(self.talk.readings.values(), kind)

    async def action_remark(self) -> None:
        ask = Ask("Remark", [Line("quiet", "It goes into the audit file and the incident note.")])
        await self.app.push_screen(ask, lambda text: self._remark(text) if text else None)

    async def action_back(self) -> None:
        self.talk.frontend.stop()
        if self.talk.frontend.applying:
            self._show_prompt()
        elif len(self.app.screen_stack) == 1:
            await self.app.action_quit()
        else:
            if self.LEFT and self.transcript and not isinstance(self.talk.status, Finished):
                self.tell(self.LEFT.format(self.transcript.state.id))
            await super().action_back()

    def _wake(self) -> None:
        self.post_message(self.News())

    def _start(self, job: Job) -> None:
        self._place = self.talk.place
        self.app.fronts.append(self.talk.frontend)
        self.talk.start(job, self.app.terminal, self._wrap_front)
        self._show_prompt()

    def _answer(self, answer: Answer) -> None:
        self.talk.answer(answer)
        self._show_prompt()

    def _show_prompt(self) -> None:
        talk, hints = self.talk, []
        match talk.status:
            case Asked(request=request) if talk.transcript:
                self.prompt = self.prompt_for(request, talk.transcript.state)
            case Progress() as progress:
                self.prompt = prompts.verifying(progress)
            case Finished(error=error):
                state = talk.transcript.state if talk.transcript else None
                self.prompt = self.prompt_at_end(state, error)
                hints = [("e", "incident note")] if self.transcript else []
                hints.append(("esc", "leave"))
            case _ if talk.sent is not None:
                stopping = talk.frontend.interrupted()
                self.prompt = prompts.STOPPING if stopping else prompts.applying(talk.sent)
            case _:
                self.prompt = prompts.WORKING
        answers = [
            (each.key_display or "", self.prompt.label if each.key == "enter" else each.description)
            for each in _ANSWERS
            if self.check_action(*parse(each.action)[1:])
        ]
        self._box.show(self.prompt, answers + hints)
        self.refresh_bindings()

    def _remark(self, text: str) -> None:
        transcript, session = self.talk.transcript, self.talk.session
        assert transcript and session

        def added(record: Record) -> None:
            transcript.add(record)
            self.draw(top=len(transcript.lines), read=self.talk.unread)

        self.later(f"remark {text}", partial(add_remark, session, transcript.state.id, text), added)
