"""Watches a session's clusters in a thread, and hands each new state to the app."""

import gc
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from runbooks.core.wording import count
from runbooks.live.age import Age
from tui.errors import explain
from tui.header import Header
from tui.sessions import SessionFactory
from tui.triage_state import TriageState

if TYPE_CHECKING:
    from runbooks.browsing.browser import Browser
    from runbooks.live.monitor import Monitor
    from runbooks.live.picture import Picture
    from runbooks.triage import Report


class _Stopped(Exception):
    pass


class Watching:
    """`announce` is called in that thread, and not again until the app has called `take`.

    So a screen that is slow to draw skips pictures, and never falls behind. There is a `browser`
    once there is a picture.
    """

    def __init__(self, sessions: SessionFactory, announce: Callable[[], object]) -> None:
        self._sessions, self._announce, self._is_announced = sessions, announce, False
        self._state, self._is_stopped = TriageState(), False
        self._monitor: Monitor | None = None
        self.browser: Browser | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="monitor", daemon=True).start()

    def take(self) -> TriageState:
        self._is_announced = False
        return self._state

    def stop(self) -> None:
        self._is_stopped = True
        if self._monitor:
            self._monitor.close()

    def read_again(self) -> bool:
        """False if there is no picture to renew."""
        if not (self._monitor and self.browser and self._state.picture):
            return False
        self.browser.try_again()
        self._monitor.read_again()
        return True

    @property
    def age(self) -> Age | None:
        return self._monitor.age() if self._monitor and self._state.picture else None

    def _run(self) -> None:
        # Reading a large fleet makes millions of objects and no garbage.
        gc.disable()
        try:
            with suppress(_Stopped):
                self._watch()
        except Exception as error:
            with suppress(_Stopped):
                self._tell(TriageState(self._state.header, error=explain(error)))
        finally:
            gc.enable()

    def _watch(self) -> None:
        # The first frame must not wait for these.
        from runbooks.browsing.browser import Browser
        from runbooks.live.monitor import Monitor

        sessions = self._sessions
        session = sessions.session()
        warnings = dict.fromkeys(map(str, [*session.catalog.problems, *sessions.settings.warnings]))
        self._tell(TriageState(Header.of(session), warnings=tuple(warnings)))
        self._monitor = Monitor(session.clusters, session.catalog, sessions.runbooks_to_apply)
        # Every simulation has the same uid, and the runs on an earlier one are not about this one.
        runs = sessions.runs if sessions.simulated else None
        self.browser = Browser(self._monitor.mirrors, sessions.journal_path, runs)
        self._monitor.run(lambda report: self._tell(self._with(report)), self._publish)

    def _publish(self, picture: "Picture", is_all_new: bool) -> None:
        from runbooks.report.findings import verdict

        is_first, report = not self._state.picture, picture.report
        lost = [each for each in picture.former if not each.is_gone]
        doubt = f"{count(lost, 'earlier finding')} may still be there. " if lost else ""
        self._tell(replace(self._with(report), picture=picture, verdict=doubt + verdict(report)))
        if is_all_new:
            _hide_from_the_collector(after_a_look=not is_first)

    def _with(self, report: "Report") -> TriageState:
        assert self._state.header
        return replace(self._state, header=self._state.header.located(report.here), report=report)

    def _tell(self, state: TriageState) -> None:
        if self._is_stopped:
            raise _Stopped
        self._state = state
        if not self._is_announced:
            self._is_announced = True
            self._announce()


def _hide_from_the_collector(*, after_a_look: bool) -> None:
    """Each scan of a large fleet's objects would freeze the screen, so they rarely get one."""
    if after_a_look:
        gc.unfreeze()
        gc.collect()
    gc.freeze()
    gc.enable()
