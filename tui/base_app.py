"""What a screen can ask of the app. `tui.app` adds the routes, so no screen has to import it."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.reactive import var

from runbooks.core.model import RunRequest
from tui.header import Header
from tui.keys import key
from tui.sessions import RealSessions, SessionFactory
from tui.themes import choose_theme

if TYPE_CHECKING:
    from tui.run_model import ScreenFrontend

# No hand presses two keys this close together. A paste that the terminal does not mark does.
BURST_SECONDS = 0.01


class BaseApp(App[None]):
    TITLE = "fleetmedic"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    BINDINGS = [key("ctrl+c,ctrl+q", "quit", "quit", "Quit. Runs can be resumed", show=False)]

    header = var(Header())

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
        self._last_key = 0.0

    def open_run(self, request: RunRequest) -> None:
        raise NotImplementedError

    async def open_tab(self, name: str, pasted: str = "") -> None:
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
