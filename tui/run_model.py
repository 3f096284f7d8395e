"""A run for its screen. The engine gets a thread, and never waits for a redraw."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import Any

from runbooks.core.errors import UserError
from runbooks.core.model import RunRequest
from runbooks.engine import Session, carry_out
from runbooks.engine.frontend import Answer, Frontend, Move, Proceed, Progress, Review
from runbooks.format.runbook import Runbook
from runbooks.journal import events as e
from runbooks.journal.events import Record, StepEnded
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading
from tui.errors import explain
from tui.header import Header
from tui.sessions import SessionFactory
from tui.transcript import Transcript

# How long a quit waits for a run that is only reading to record its end.
PARTING_SECONDS = 1.5

_STOP = Answer(Move.STOP, how="left the screen")

Wrap = Callable[[Frontend], Frontend]


@dataclass(frozen=True)
class Asked:
    """The engine waits for `ScreenFrontend.answer`."""

    request: Any


@dataclass(frozen=True)
class Finished:
    error: str = ""


News = Session | Record | list[Reading] | Progress | Asked | Finished


class ScreenFrontend:
    """The screen takes what happens from `news`, in order, whenever `wake` is called.

    `applying` is true from an approval until its writes are recorded.
    """

    def __init__(self, wake: Callable[[], object]) -> None:
        self.news: deque[News] = deque()
        self.states: list[RunState] = []
        self.error = ""
        self.applying = False
        self._wake = wake
        self._answers = SimpleQueue[Answer]()
        self._stop, self._cancel, self._ended = (threading.Event() for _ in range(3))
        self._told = 0

    def answer(self, answer: Answer) -> None:
        self._answers.put(answer)

    def cancel_wait(self) -> None:
        self._cancel.set()

    def stop(self) -> None:
        """No further write is begun. One in flight is finished and recorded."""
        self._stop.set()
        self._answers.put(_STOP)

    def join(self) -> None:
        """Call after `stop`. A write is bounded by the request timeout, so this is too."""
        self._ended.wait(PARTING_SECONDS)
        while self.applying:
            self._ended.wait(0.1)

    def tell(self, news: News) -> None:
        self.news.append(news)
        self._wake()

    def show(self, record: Record, state: RunState) -> None:
        if not self.states or self.states[-1] is not state:
            self.states.append(state)
            self._told = 0
        if isinstance(record.event, StepEnded):
            self.applying = False
        # A resumed run comes with its past.
        self.news.extend(state.records[self._told :])
        self._told = len(state.records)
        self._wake()

    def show_readings(self, step: str, readings: list[Reading]) -> None:
        self.tell(readings)

    def keep_waiting(self, progress: Progress) -> bool:
        self.applying = False
        self.tell(progress)
        return not self._cancel.is_set()

    def interrupted(self) -> bool:
        return self._stop.is_set()

    def decide(self, request: Any) -> Answer:
        self.applying = False
        self._cancel.clear()
        if self.interrupted():
            return _STOP
        self.tell(Asked(request))
        answer = self._answers.get()
        self.applying = isinstance(request, Review) and answer.move is Move.ON
        return answer

    def run(self, work: Callable[[], list[RunState]]) -> None:
        """Blocks until the run has ended. However it ends, the screen is told."""
        try:
            states = work()
            if not self.states:
                # There was nothing left to do, so nothing was shown.
                self.show(states[0].records[-1], states[0])
        except Exception as error:
            self.error = explain(error)
        finally:
            self.applying = False
            self._ended.set()
            self.tell(Finished(self.error))


class RunModel:
    """`status` is None while the engine works. Lines before `unread` predate the last answer.

    `evidence` is what the current step has read, and `readings` what the whole run has.
    """

    def __init__(
        self, sessions: SessionFactory, header: Header, wake: Callable[[], object], *, advice: bool
    ) -> None:
        self.frontend, self._advice = ScreenFrontend(wake), advice
        self.header = header
        self.session: Session | None = None
        self.transcript: Transcript | None = None
        self.readings: dict[str, Reading] = {}
        self.evidence: list[Reading] = []
        self.status: Asked | Progress | Finished | None = None
        # Counts the writes since an approval, while they are being sent.
        self.sent: int | None = None
        self.unread = 0
        self._sessions = sessions
        self._going_back = self._running_on = False

    def start(self, request: RunRequest, wrap: Wrap) -> None:
        def work() -> list[RunState]:
            self.frontend.tell(session := self._sessions.session_for(request))
            return carry_out(session, wrap(self.frontend), request)

        threading.Thread(target=self.frontend.run, args=(work,), name="engine", daemon=True).start()

    def catch_up(self) -> None:
        while self.frontend.news:
            match news := self.frontend.news.popleft():
                case Session():
                    self.session, self.header = news, Header.of(news)
                case e.Record():
                    self._record(news)
                case list():
                    # The latest readings come first, and those of earlier steps stay in reach.
                    fresh = {each.command: each for each in news}
                    self.readings = fresh | self.readings | fresh
                    self.evidence = news
                case Asked(request=Proceed() as pause) if self._needs_no_reading(pause):
                    self.frontend.answer(Answer())
                case _:
                    self.status, self.sent = news, None

    @property
    def runbook(self) -> Runbook | None:
        """None if it has gone or broken, which an undo does not mind."""
        with suppress(UserError):
            if self.session and self.transcript:
                return self.session.catalog[self.transcript.state.started.runbook].runbook
        return None

    @property
    def can_run_on(self) -> bool:
        """Only from a plain pause: not past a decision, nor past targets that wait at a step."""
        pause = self.status.request if isinstance(self.status, Asked) else None
        return isinstance(pause, Proceed) and not (pause.waiting or pause.last)

    @property
    def warnings_passed(self) -> int:
        """Those of the steps that have gone by, without a pause, since the last answer."""
        if not (self.transcript and isinstance(self.status, Asked)):
            return 0
        lines = self.transcript.lines[self.unread : self.transcript.last_heading]
        return sum(line.tone in ("warning", "bad") for line in lines)

    def run_on(self) -> None:
        """Goes through the checks, and stops at the first thing that needs the engineer."""
        if self.can_run_on:
            self.answer(Answer(how="key f"))
            self._running_on = True

    def answer(self, answer: Answer) -> None:
        """Does nothing unless the engine is waiting, so no key is kept for a later request."""
        if isinstance(self.status, Asked) and self.transcript:
            approved = isinstance(self.status.request, Review) and answer.move is Move.ON
            self.sent = 0 if approved else None
            self.status, self.unread = None, len(self.transcript.lines)
            self._going_back = answer.move in (Move.BACK, Move.AGAIN)
            self._running_on = False
            self.frontend.answer(answer)

    def _record(self, record: e.Record) -> None:
        known = 0
        if isinstance(record.event, e.RunStarted) or not self.transcript:
            self.transcript = Transcript(record, reviewed=True, advice=self._advice)
            self._sessions.runs.add(record.run)
        else:
            known = len(self.transcript.lines) if isinstance(record.event, e.Resumed) else 0
            self.transcript.add(record)
        match record.event:
            case e.RunStarted(cluster=here, mode=mode) | e.Resumed(cluster=here, mode=mode):
                self.header = replace(self.header.located(here), read_only=mode == "read-only")
                self.unread = known
            case e.WriteIntended() if self.sent is not None:
                self.sent += 1
            case e.Verified(result=result):
                # A pause after a green line would be taken for the end of the run.
                self.status, self._running_on = None, result == "seen"

    def _needs_no_reading(self, pause: Proceed) -> bool:
        """After one's own answer, a step that did not apply, or just before "resolved".

        While running on, also after any step that went well and left nothing to study.
        """
        if pause.waiting or not (pause.step and self.transcript):
            return False
        state = self.transcript.state
        if pause.last and state.outcome() is e.Outcome.RESOLVED:
            return True
        if pause.last or (self._going_back and not self._running_on):
            return False
        kind = next(step.kind for step in state.steps if step.id == pause.step)
        went_well = pause.result == "done" or (pause.result, kind) == ("shown", "verify")
        passed_over = pause.result == "skipped" or kind in ("ask", "choose")
        return passed_over or (self._running_on and went_well)
