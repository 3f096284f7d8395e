"""A run in progress. The engine works on its own thread, and this screen shows it and answers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from textual.actions import parse
from textual.binding import Binding
from textual.message import Message
from textual.widget import Widget

from runbooks import engine
from runbooks.engine.front import Answer, Front, Move, Progress, Review
from runbooks.evidence.exhibits import Exhibit
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.narration import Line
from tui.dialogs.ask import Ask
from tui.front import Asked, Finished, ScreenFront
from tui.job import Job
from tui.keys import key
from tui.place import Place
from tui.screens.prompts import Prompt, needs_no_reading, prompt_for, verifying
from tui.screens.record import RecordScreen
from tui.widgets.prompt import PromptBox

_WORKING = Prompt("Working", [Line("quiet", "Reading from the cluster…")])
_APPLYING = Prompt("Applying", [Line("text", "Each write is recorded before it is sent…")])
_STOPPING = Prompt("Stopping", [Line("warning", "A write is in flight. Its answer is awaited.")])
_ANSWERING = ("go_on", "done", "move", "cancel_wait", "sit")


class RunScreen(RecordScreen):
    """`wrap` puts another front between the engine and this screen's.

    That front may pass its own requests to `decide`, if a subclass's `prompt_for` knows them.
    """

    ABOUT = (
        "One step at a time, at your pace. Nothing is written until you have reviewed and"
        " confirmed it. Everything is recorded as you go, so you can leave and resume from History."
    )
    BINDINGS = [
        key("enter", "go_on", "go on", "Go on. This never writes", show=False),
        key("d", "done", "I have done it", "Say that the manual step is done", show=False),
        key("n", "move('decline')", "decline", "Say no, on the record", show=False),
        key("b", "move('back')", "step back", "Go back one step. No write is undone", show=False),
        key("ctrl+r", "move('again')", "again", "Probe this step again", show=False),
        key("s", "move('skip')", "skip", "Skip this step, on the record", show=False),
        key("x", "cancel_wait", "stop waiting", "Stop verifying. The fix stays", show=False),
        key("r", "sit('resume')", "resume", "Go on with this run", show=False),
        key("u", "sit('undo')", "undo", "Take back its writes, after a review", show=False),
        key("y", "view('yaml')", "yaml", "The objects that were read"),
        key("l", "view('log')", "logs", "The logs that were read"),
        key("m", "remark", "remark", "Add your own words to the record and the note"),
        key("escape", "back", "leave", "Leave the run. It can be resumed"),
    ]

    class News(Message, bubble=False):
        pass

    def __init__(self, job: Job, wrap: Callable[[Front], Front] = lambda front: front) -> None:
        super().__init__(job.name, Place())
        self.job, self._wrap_front = job, wrap
        self.prompt = _WORKING
        self.request: object = None
        self.finished = False
        self._box = PromptBox()

    def body(self) -> Iterable[Widget]:
        return *super().body(), self._box

    def on_mount(self) -> None:
        self._place = self.place_bar.place = self.app.place
        self._start(self.job)

    def on_unmount(self) -> None:
        self.front.stop()

    def prompt_for(self, request: Any, state: RunState) -> Prompt:
        return prompt_for(request, state, self.place_bar.place)

    def on_run_screen_news(self) -> None:
        if not self.front.news:
            return
        before = self.transcript and len(self.transcript.lines)
        while self.front.news:
            self._take(self.front.news.popleft())
        grew = before != (self.transcript and len(self.transcript.lines))
        self.draw(top=self._unread if grew or self.request else None)

    def draw(self, top: int | None) -> None:
        super().draw(top)
        if self.transcript:
            self._box.show(self.prompt, self._hints())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "go_on":
                return bool(self.prompt.label)
            case "done":
                return self.prompt.manual
            case "move":
                return parameters[0] in self.prompt.moves
            case "cancel_wait":
                return self._verifying
            case "sit" if not self.finished:
                return False
            case "remark" | "view":
                return bool(self.transcript)
        return super().check_action(action, parameters)

    async def action_go_on(self) -> None:
        prompt = self.prompt

        def answered(result: Any) -> None:
            if result is not None and prompt is self.prompt:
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
        self.front.cancel_wait()

    def action_sit(self, verb: str) -> None:
        assert self.transcript
        self._start(Job("undo" if verb == "undo" else "resume", self.transcript.state.id))

    def action_view(self, kind: str) -> None:
        self.view(self._exhibits.values(), kind)

    async def action_remark(self) -> None:
        ask = Ask("Remark", [Line("quiet", "It goes into the audit file and the incident note.")])
        await self.app.push_screen(ask, lambda text: self._remark(text) if text else None)

    async def action_back(self) -> None:
        self.front.stop()
        if self.front.applying:
            self._show(_STOPPING)
        elif len(self.app.screen_stack) == 1:
            await self.app.action_quit()
        else:
            if self.transcript and not self.finished:
                self.tell(f"Left run {self.transcript.state.id}. Resume it from History.")
            await super().action_back()

    def _start(self, job: Job) -> None:
        source, terminal = self.app.source, self.app.terminal
        self.front = front = ScreenFront(lambda: self.post_message(self.News()))
        self._exhibits: dict[str, Exhibit] = {}
        self._unread, self._moved_on, self.finished = 0, True, False

        def work() -> list[RunState]:
            front.tell(bench := source.bench_for(job, terminal))
            return job.work(bench, self._wrap_front(front))

        self._show(_WORKING)
        self.app.fronts.append(front)
        front.start(work)

    def _take(self, news: object) -> None:
        match news:
            case engine.Bench():
                self._bench, self.place_bar.place = news, Place.of(news)
            case e.Record():
                self._record(news)
            case list():
                # The latest readings come first, and those of earlier steps stay in reach.
                fresh = {each.command: each for each in news}
                self._exhibits = fresh | self._exhibits | fresh
            case Progress():
                self._show(verifying(news), verifying=True)
            case Asked(request=request):
                self._asked(request)
            case Finished(error=error):
                self._finish(error)

    def _record(self, record: e.Record) -> None:
        self.add(record, reviewed=True)
        assert self.transcript
        self.app.source.runs.add(record.run)
        if isinstance(record.event, e.RunStarted | e.Resumed):
            self._unread = max(len(self.transcript.lines) - 2, 0)
            read_only = self.transcript.state.read_only
            self.place_bar.place = replace(self.place_bar.place, read_only=read_only)

    def _asked(self, request: Any) -> None:
        assert self.transcript
        if self._moved_on and needs_no_reading(request, self.transcript.state):
            self.front.answer(Answer())
        else:
            self._show(self.prompt_for(request, self.transcript.state))
            self.request = request

    def _finish(self, error: str) -> None:
        self.finished = True
        ended = self.transcript and self.transcript.state.ended
        if error or not ended:
            self._show(Prompt("Failed", [Line("bad", error)]))
        else:
            words = ended.outcome.words.capitalize()
            self._show(
                Prompt("Ended", [Line("warning" if ended.outcome.exit_code else "good", words)])
            )
        if self.app.quitting:
            self.app.exit()

    def _answer(self, answer: Answer) -> None:
        if self.request is None:
            return
        assert self.transcript
        self._unread, self._moved_on = len(self.transcript.lines), answer.move is not Move.BACK
        writes = answer.move is Move.ON and isinstance(self.request, Review)
        self._show(_APPLYING if writes else _WORKING)
        self.front.answer(answer)

    def _show(self, prompt: Prompt, *, verifying: bool = False) -> None:
        self.prompt, self.request, self._verifying = prompt, None, verifying
        self._box.show(prompt, self._hints())
        self.refresh_bindings()

    def _hints(self) -> list[tuple[str, str]]:
        own = (each for each in RunScreen.BINDINGS if isinstance(each, Binding))
        return [
            (each.key_display or "", self.prompt.label if each.key == "enter" else each.description)
            for each in own
            if (action := parse(each.action))[1] in _ANSWERING and self.check_action(*action[1:])
        ]

    def _remark(self, text: str) -> None:
        assert self.transcript
        run = self.transcript.state.id

        def added(record: e.Record) -> None:
            if self.transcript and self.transcript.state.id == run:
                self.add(record)
                self.draw(top=len(self.transcript.lines))

        self.later(f"remark {text}", partial(engine.add_remark, self._bench, run, text), added)
