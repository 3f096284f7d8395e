"""One sitting with the engine, as the screen's thread knows it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from runbooks.engine import Session
from runbooks.engine.frontend import Answer, Frontend, Move, Proceed, Progress, Review
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading
from tui.job import Job
from tui.place import Place
from tui.sitting.front import Asked, Finished, ScreenFront
from tui.sitting.transcript import Transcript
from tui.sources import Source

if TYPE_CHECKING:
    from kube.live import Terminal

Wrap = Callable[[Frontend], Frontend]


class Conversation:
    """`status` is None while the engine works. Lines before `unread` predate the last answer."""

    def __init__(self, source: Source, place: Place, wake: Callable[[], object]) -> None:
        self.frontend = ScreenFront(wake)
        self.place = place
        self.session: Session | None = None
        self.transcript: Transcript | None = None
        self.readings: dict[str, Reading] = {}
        self.status: Asked | Progress | Finished | None = None
        # Counts the writes since an approval, while they are being sent.
        self.sent: int | None = None
        self.unread = 0
        self._source = source
        self._going_back = False

    def start(self, job: Job, terminal: "Terminal | None", wrap: Wrap) -> None:
        def work() -> list[RunState]:
            self.frontend.tell(session := self._source.session_for(job, terminal))
            return job.work(session, wrap(self.frontend))

        self.frontend.start(work)

    def catch_up(self) -> None:
        while self.frontend.news:
            match news := self.frontend.news.popleft():
                case Session():
                    self.session, self.place = news, Place.of(news)
                case e.Record():
                    self._record(news)
                case list():
                    # The latest readings come first, and those of earlier steps stay in reach.
                    fresh = {each.command: each for each in news}
                    self.readings = fresh | self.readings | fresh
                case Asked(request=Proceed() as pause) if self._needs_no_reading(pause):
                    self.frontend.answer(Answer())
                case _:
                    self.status, self.sent = news, None

    def answer(self, answer: Answer) -> None:
        """Does nothing unless the engine is waiting, so no key is kept for a later request."""
        if isinstance(self.status, Asked) and self.transcript:
            approved = isinstance(self.status.request, Review) and answer.move is Move.ON
            self.sent = 0 if approved else None
            self.status, self.unread = None, len(self.transcript.lines)
            self._going_back = answer.move in (Move.BACK, Move.AGAIN)
            self.frontend.answer(answer)

    def _record(self, record: e.Record) -> None:
        if isinstance(record.event, e.RunStarted) or not self.transcript:
            self.transcript, known = Transcript(record, reviewed=True), 0
            self._source.runs.add(record.run)
        else:
            known = len(self.transcript.lines)
            self.transcript.add(record)
        match record.event:
            case e.RunStarted(cluster=here, mode=mode) | e.Resumed(cluster=here, mode=mode):
                self.place = replace(self.place.located(here), read_only=mode == "read-only")
                self.unread = known
            case e.WriteIntended() if self.sent is not None:
                self.sent += 1
            case e.Verified():
                self.status = None

    def _needs_no_reading(self, pause: Proceed) -> bool:
        """After one's own answer, a step that did not apply, or just before "resolved"."""
        if self._going_back or pause.waiting or not (pause.step and self.transcript):
            return False
        state = self.transcript.state
        if pause.last:
            return state.outcome() is e.Outcome.RESOLVED
        kind = next(step.kind for step in state.steps if step.id == pause.step)
        return pause.result == "skipped" or kind in ("ask", "choose")
