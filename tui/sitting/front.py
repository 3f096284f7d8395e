"""The engine's front for a screen. The engine gets a thread, and never waits for a redraw."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from runbooks.engine.frontend import Answer, Move, Progress, Review
from runbooks.journal.events import Record, StepEnded
from runbooks.journal.state import RunState
from runbooks.probes.readings import Reading
from tui.background import explain

if TYPE_CHECKING:
    from runbooks.engine import Session

# How long a quit waits for a run that is only reading to record its end.
PARTING_SECONDS = 1.5

_STOP = Answer(Move.STOP, how="left the screen")


@dataclass(frozen=True)
class Asked:
    """The engine waits for `ScreenFront.answer`."""

    request: Any


@dataclass(frozen=True)
class Finished:
    error: str = ""


class ScreenFront:
    """The screen takes what happens from `news`, in order, whenever `wake` is called.

    `applying` is true from an approval until its writes are recorded.
    """

    def __init__(self, wake: Callable[[], object]) -> None:
        self.news: deque[Session | Record | list[Reading] | Progress | Asked | Finished] = deque()
        self.states: list[RunState] = []
        self.error = ""
        self.applying = False
        self._wake = wake
        self._answers = SimpleQueue[Answer]()
        self._stop, self._cancel, self._ended = (threading.Event() for _ in range(3))
        self._told = 0

    def start(self, work: Callable[[], list[RunState]]) -> None:
        threading.Thread(target=self._work, args=(work,), name="engine", daemon=True).start()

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

    def tell(self, news: "Session | Record | list[Reading] | Progress | Asked | Finished") -> None:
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

    def _work(self, work: Callable[[], list[RunState]]) -> None:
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
