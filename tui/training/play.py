"""The way through a drill or an exam, from screen to screen."""

import secrets
from collections.abc import Sequence
from functools import partial

from runbooks.journal import events as e
from runbooks.report.note.drill import debrief, exam_debrief
from runbooks.training.drill import Drill
from runbooks.training.record import own_record
from runbooks.training.roster import Incident
from tui.screens.page import Page
from tui.training.console import DrillTriage
from tui.training.debrief import DebriefScreen
from tui.training.diagnosis import DiagnosisScreen
from tui.training.recording import recorded
from tui.training.sessions import DrillSessions
from tui.triage_state import TriageState


class Play:
    """An exam has several `incidents`, and explains nothing before its end."""

    def __init__(
        self,
        home: Page,
        sessions: DrillSessions,
        incidents: Sequence[Incident],
        way: e.DrillWay,
        seed: int,
    ) -> None:
        self._home, self._app, self._sessions = home, home.app, sessions
        self._exam = secrets.token_hex(4) if way == "exam" else ""
        total = len(incidents) if self._exam else 0
        self._waiting = [
            (incident, e.DrillBegan(way, seed, "", self._exam, number if total else 0, total))
            for number, incident in enumerate(incidents, 1)
        ]
        self.console: DrillTriage | None = None
        self.is_over = False

    def begin(self) -> None:
        self._home.title_bar.note = "setting up the clusters…"
        prepare = partial(self._sessions.prepare, *self._waiting.pop(0))
        self._home.in_background("drill", prepare, self._open, self._failed)

    def diagnose(self) -> None:
        if (drill := self._sessions.drill).is_scored:
            self._debrief(drill)
        else:
            self._app.push_screen(DiagnosisScreen(drill), self._diagnosed)

    def back_to_console(self) -> DrillTriage:
        assert self.console
        while self._app.screen is not self.console:
            self._app.pop_screen()
        return self.console

    def _failed(self, text: str) -> None:
        self._home.title_bar.note = ""
        self._home.complain(text)
        self._end()

    def _open(self, drill: Drill) -> None:
        self._home.title_bar.note = ""
        self._sessions.play(drill)
        self.console = DrillTriage()
        self._app.call_later(self._app.push_screen, self.console, self._closed)

    def _diagnosed(self, is_complete: object) -> None:
        if is_complete and recorded(self._app, (drill := self._sessions.drill).score):
            self._app.call_later(self._close if self._exam else partial(self._debrief, drill))

    def _debrief(self, drill: Drill) -> None:
        faults, attempt = drill.situation.faults, drill.attempt
        readings = [x for each in faults for x in each.finding.readings] if faults else None
        command = f"fleetmedic export {attempt.id} --simulated"
        screen = DebriefScreen(drill.incident.name, command, debrief(attempt), readings)
        self._app.push_screen(screen, self._debriefed)

    def _debriefed(self, goes_on: object) -> None:
        self._app.call_later(self._work if goes_on else self._close)

    def _work(self) -> None:
        console = self.back_to_console()
        if self._sessions.withholds:
            self._sessions.reveal()
            self._app.stop_watching()
            self._app.read_again()
            console.start_over()

    def _close(self) -> None:
        self.back_to_console().dismiss()

    def _closed(self, _: object) -> None:
        app, drill, self.console = self._app, self._sessions.drill, None
        app.stop_watching()
        app.header, app.triage = self._sessions.header, TriageState()
        recorded(app, drill.finish)
        if self._waiting and drill.is_scored:
            self.begin()
        else:
            self._end()

    def _end(self) -> None:
        self.is_over = True
        if self._exam:
            self._app.call_later(recorded, self._app, self._show_result)

    def _show_result(self) -> None:
        exams = own_record(self._sessions.journal_path).exams
        for exam in (each for each in exams if each.began.exam == self._exam):
            screen = DebriefScreen("exam", "fleetmedic train --report", exam_debrief(exam))
            self._app.push_screen(screen)
