"""The Textual app. It routes between screens, and decides nothing."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.reactive import var
from textual.screen import Screen

from tui.job import Job
from tui.keys import key
from tui.place import Place
from tui.screens.triage import TriageScreen
from tui.sources import Clusters, Source
from tui.terminal import Lender

if TYPE_CHECKING:
    from kube.live import Terminal
    from tui.sitting.front import ScreenFront

# No hand presses two keys this close together. A paste that the terminal does not mark does.
BURST_SECONDS = 0.01


class Fleetmedic(App[None]):
    """Opens on triage, or on the run that `job` asks for."""

    TITLE = "fleetmedic"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    BINDINGS = [key("ctrl+c,ctrl+q", "quit", "quit", "Quit. A run can be resumed", show=False)]

    place = var(Place())

    def __init__(self, source: Source, job: Job | None = None) -> None:
        plain = "NO_COLOR" in os.environ
        super().__init__(ansi_color=plain or None)
        if "TEXTUAL_THEME" not in os.environ:
            self.theme = "ansi-dark" if plain else "tokyo-night"
        self.animation_level = "none"
        self.source, self.job = source, job
        self.set_reactive(Fleetmedic.place, source.place)
        self.lender = Lender(self)
        self.fronts: list[ScreenFront] = []
        self.crash: BaseException | None = None
        self.enter_was_pasted = False
        self.quitting = False
        self._last_key = 0.0

    def get_default_screen(self) -> Screen[Any]:
        if not self.job:
            return TriageScreen()
        from tui.screens.run import RunScreen

        return RunScreen(self.job)

    @property
    def terminal(self) -> "Terminal | None":
        return None if self.is_headless else self.lender

    @property
    def triage(self) -> TriageScreen:
        first = self.screen_stack[0]
        assert isinstance(first, TriageScreen)
        return first

    @property
    def writing(self) -> bool:
        return any(frontend.applying for frontend in self.fronts)

    def open_run(self, job: Job) -> None:
        from tui.screens.run import RunScreen

        self.push_screen(RunScreen(job))

    async def open_tab(self, name: str, pasted: str = "") -> None:
        from tui.screens.clusters import ClustersScreen
        from tui.screens.history import HistoryScreen
        from tui.screens.library import LibraryScreen

        while len(self.screen_stack) > 1:
            self.pop_screen()
        if name == "Library":
            await self.push_screen(LibraryScreen(pasted))
        elif name != "Triage":
            await self.push_screen(ClustersScreen() if name == "Clusters" else HistoryScreen())

    def switch_source(self, source: Source) -> None:
        self.source, self.place = source, source.place
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.triage.start_over()

    def switch_context(self, name: str) -> None:
        """As if it had been given with --context. The kubeconfig stays as it is."""
        setup = self.source.setup
        setup.flags = replace(setup.flags, context=name)
        self.switch_source(Clusters(setup))

    def stop_runs(self) -> None:
        for frontend in self.fronts:
            frontend.stop()

    async def action_quit(self) -> None:
        self.stop_runs()
        if self.writing and not self.quitting:
            # The run screen exits when its run has ended.
            self.quitting = True
            text = "A write is in flight. fleetmedic quits as soon as its answer is recorded."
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
