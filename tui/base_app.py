"""What a screen can ask of the app. `tui.app` adds the routes, so no screen has to import it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.reactive import var

from runbooks.core.errors import UserError
from runbooks.core.model import RunRequest
from runbooks.live.age import Age
from tui.header import Header
from tui.keys import key
from tui.sessions import RealSessions, SessionFactory
from tui.themes import choose_theme
from tui.triage_state import TriageState
from tui.watching import Watching

if TYPE_CHECKING:
    from runbooks.browsing.sheets import Look, Place
    from runbooks.live.picture import Picture
    from tui.run_model import ScreenFrontend

# No hand presses two keys this close together. A paste that the terminal does not mark does.
BURST_SECONDS = 0.01


class BaseApp(App[None]):
    TITLE = "fleetmedic"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    BINDINGS = [key("ctrl+c,ctrl+q", "quit", "quit", "Quit. Runs can be resumed", show=False)]

    header = var(Header())
    triage = var(TriageState())
    age = var[Age | None](None)

    def __init__(self, sessions: SessionFactory) -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        choose_theme(self, sessions.settings)
        self.animation_level = "none"
        self.sessions = sessions
        self.set_reactive(BaseApp.header, sessions.header)
        self.frontends: list[ScreenFrontend] = []
        self.crash: BaseException | None = None
        self.enter_was_pasted = False
        self.quitting = False
        self.watching: Watching | None = None
        self._runs_seen = 0
        self._last_key = 0.0

    def open_run(self, request: RunRequest) -> None:
        raise NotImplementedError

    async def open_tab(self, name: str, pasted: str = "") -> None:
        raise NotImplementedError

    def open_place(self, place: "Place", way: Sequence[str] = ()) -> None:
        raise NotImplementedError

    def open_upgrade(self, version: str) -> None:
        raise NotImplementedError

    async def open_demos(self) -> None:
        raise NotImplementedError

    def switch_sessions(self, sessions: SessionFactory) -> None:
        raise NotImplementedError

    def switch_context(self, name: str) -> None:
        """As if it had been given with --context. The kubeconfig stays as it is."""
        settings = self.sessions.settings
        settings.flags = replace(settings.flags, context=name)
        self.switch_sessions(RealSessions(settings))

    def on_mount(self) -> None:
        self.set_interval(1, self._look_at_the_age)

    def on_unmount(self) -> None:
        self.stop_watching()

    def begin_watching(self) -> None:
        """Unless it has begun."""

        def arrive() -> None:
            if watching is self.watching:
                triage = watching.take()
                self.header, self.triage = triage.header or self.sessions.header, triage
                self._look_at_the_age()

        if not self.watching:
            self._runs_seen = len(self.frontends)
            watching = self.watching = Watching(self.sessions, partial(self.call_later, arrive))
            watching.start()

    def stop_watching(self) -> None:
        if self.watching:
            self.watching.stop()
        self.watching = None

    def read_again(self) -> None:
        if not (self.watching and self.watching.read_again()):
            self.stop_watching()
            self.triage = TriageState()
            self.begin_watching()
        self._look_at_the_age()

    def catch_up_with_runs(self) -> None:
        """A run may have changed what is only polled, such as a Secret or a log."""
        if self._runs_seen != len(self.frontends):
            self._runs_seen = len(self.frontends)
            self.read_again()

    @property
    def is_stale(self) -> bool:
        return bool(self.age and self.age.mode == "stale")

    def look(self, picture: "Picture") -> "Look":
        if not (self.watching and self.watching.browser):
            raise UserError("The cluster is no longer being watched.")
        return self.watching.browser.look(picture)

    def _look_at_the_age(self) -> None:
        self.age = self.watching.age if self.watching else None

    @property
    def writing(self) -> bool:
        return any(frontend.applying for frontend in self.frontends)

    def stop_runs(self) -> None:
        for frontend in self.frontends:
            frontend.stop()

    async def action_quit(self) -> None:
        self.stop_runs()
        if self.writing and not self.quitting:
            # The run screen exits when its run has ended.
            self.quitting = True
            text = "A change is being sent. fleetmedic quits when the result is recorded."
            self.notify(text, severity="warning", timeout=60)
        else:
            self.exit()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            if event.key == "enter":
                self.enter_was_pasted = event.time - self._last_key < BURST_SECONDS
            self._last_key = event.time
        await super().on_event(event)

    def panic(self, *renderables: RenderableType) -> None:
        """Textual's report would print local variables, which may hold credentials."""
        error = self._exception or RuntimeError()
        self.crash = getattr(error, "error", error)
        super().panic()

    def _fatal_error(self) -> None:
        self.panic()
