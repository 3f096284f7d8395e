"""The score of a drill or an exam, with its reasons."""

from collections.abc import Iterable, Sequence

from textual.widget import Widget

from runbooks.probes.readings import Reading
from runbooks.report.narration import BLANK, Line
from runbooks.report.note.drill import as_markdown
from tui.keys import key
from tui.screens.page import Page
from tui.screens.viewer import Note, ViewerScreen, view_readings
from tui.widgets.prose import Prose


class DebriefScreen(Page):
    """Closes with True if the trainee goes on to the runbook, which needs `readings` of a fault."""

    ABOUT = "This is your score, the reason for each answer, and the evidence for the cause."
    AUTO_FOCUS = "Prose"
    BINDINGS = [
        key("enter", "work", "see triage and fix it", "Show triage's verdicts, to run the runbook"),
        key("e,ctrl+s", "export", "markdown", "Show the debrief as Markdown, to copy or save it"),
        key("y", "view('yaml')", "yaml", "Show the objects as they were at the time of the alert"),
        key("l", "view('log')", "logs", "Show the logs that are part of the evidence"),
        key("escape", "back", "end", "End here, and go back to the list"),
    ]

    def __init__(
        self, name: str, command: str, lines: list[Line], readings: Sequence[Reading] | None = None
    ) -> None:
        super().__init__(f"Debrief: {name}")
        self._note = Note(f"Debrief {name}", command, as_markdown(f"Debrief: {name}", lines))
        self._lines, self._readings = lines, readings

    def body(self) -> Iterable[Widget]:
        parts = ([BLANK, x] if x.tone == "heading" else [x] for x in self._lines)
        return [Prose([line for part in parts for line in part][1:], id="document")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("view", "work") or self._readings is not None

    def action_work(self) -> None:
        if self.is_active:
            self.dismiss(True)

    def action_view(self, kind: str) -> None:
        view_readings(self, self._readings or (), kind)

    async def action_export(self) -> None:
        await self.app.push_screen(ViewerScreen([self._note], self.header_bar.header))
