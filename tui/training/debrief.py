"""The end of a drill."""

from collections.abc import Iterable

from textual.widget import Widget

from runbooks.report.narration import BLANK
from runbooks.training.debrief import debrief, debrief_markdown
from runbooks.training.drill import Drill
from tui.keys import key
from tui.screens.page import Page
from tui.screens.viewer import Note, ViewerScreen, view_readings
from tui.widgets.prose import Prose


class DebriefScreen(Page):
    ABOUT = "This is your score, the evidence for the cause, and the reason for each answer."
    AUTO_FOCUS = "Prose"
    BINDINGS = [
        key("e,ctrl+s", "export", "markdown", "Show the debrief as Markdown, to copy or save it"),
        key("y", "view('yaml')", "yaml", "Show the objects as they were at the time of the alert"),
        key("l", "view('log')", "logs", "Show the logs that are part of the evidence"),
        key("escape", "back", "drills", "Go back to the list of drills"),
    ]

    def __init__(self, drill: Drill) -> None:
        super().__init__(f"Debrief: {drill.scenario.name}")
        self._drill = drill

    def body(self) -> Iterable[Widget]:
        parts = ([BLANK, x] if x.tone == "heading" else [x] for x in debrief(self._drill))
        return [Prose([line for part in parts for line in part][1:], id="document")]

    def on_mount(self) -> None:
        self.title_bar.note = f"seed {self._drill.seed}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "view" or bool(self._drill.row)

    def action_view(self, kind: str) -> None:
        assert self._drill.row
        view_readings(self, self._drill.row.findings[0].readings, kind)

    async def action_export(self) -> None:
        drill = self._drill
        note = Note(f"Debrief {drill.scenario.name}", drill.command, debrief_markdown(drill))
        await self.app.push_screen(ViewerScreen([note], self.header_bar.header))
