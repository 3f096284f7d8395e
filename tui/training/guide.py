"""Picks the runbook that `train --live` walks through."""

from runbooks.core.model import RunRequest
from runbooks.probes.clusters import locate
from runbooks.report.narration import Line
from runbooks.training.coach import Course
from tui.header import Header
from tui.keys import key
from tui.screens.listing import Listing
from tui.training.run import CoachedScreen
from tui.widgets.table import Item


class GuideScreen(Listing):
    """`first` is started at once."""

    ABOUT = (
        "Run any runbook on your own cluster, with real checks, explanations and questions. If"
        " the incident is not present, a healthy target is used. Nothing can be changed."
    )
    COLUMNS = ("RUNBOOK", "TITLE")
    BINDINGS = [key("enter", "open", "start", "Run this runbook, read-only")]

    def __init__(self, seed: int, first: RunRequest | None = None) -> None:
        super().__init__("Training on a real cluster: choose a runbook")
        self._seed, self._first = seed, first

    def on_mount(self) -> None:
        runbooks = (entry.runbook for entry in self.app.sessions.settings.catalog)
        self.all_items = [Item(each.id, (each.id, each.title), each) for each in runbooks]
        self.fill()
        if self._first:
            self.call_after_refresh(self._walk, self._first)
        self.in_background("header", self._locate, self._located)

    def describe(self, item: Item | None) -> None:
        text = item.value.summary if item else "No runbook matches those words."
        self.show_detail(item.value.title if item else "", [Line("text", text)])

    def action_open(self) -> None:
        if self.table.current and self.is_active:
            self._walk(RunRequest("run", self.table.current.key))

    def _locate(self) -> Header:
        session = self.app.sessions.session()
        return Header.of(session).located(locate(session.clusters))

    def _located(self, header: Header) -> None:
        self.app.header = header

    def _walk(self, request: RunRequest) -> None:
        self.app.push_screen(
            CoachedScreen(request, Course(self.app.sessions.settings.catalog, self._seed))
        )
