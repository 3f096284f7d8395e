"""The live console during a drill. It has the alert on top, and no verdict before the diagnosis."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from textual.message import Message
from textual.widget import Widget

from runbooks.report.narration import BLANK, Line
from runbooks.training.drill import Drill
from tui.dialogs import Confirm
from tui.keys import key
from tui.screens.console.browser import BrowserScreen
from tui.screens.console.finding_rows import Offer
from tui.screens.console.page import ConsolePage
from tui.screens.console.triage import TriageScreen
from tui.training.sessions import DrillSessions
from tui.triage_state import TriageState
from tui.widgets.prose import Prose
from tui.widgets.table import Item

if TYPE_CHECKING:
    from tui.screens.console.finding_rows import FindingsRow

WITHHELD = "Verdicts are withheld until you have given your diagnosis"

_WAYS = {
    "tab('Deployments')": ("5", "Follow each source to its clusters, and down to the pod"),
    "tab('Clusters')": ("2", "List the clusters. There, o lists the objects on one"),
    "tab('Changes')": ("6", "See what has changed in the last hour"),
    "palette": (":", "List any kind, such as pods, events or clusters.management"),
    "diagnose": ("d", "Give your diagnosis"),
}


class Diagnose(Message):
    """The trainee wants to give the diagnosis, or to read its debrief again."""


class InDrill(ConsolePage):
    BINDINGS = [
        key("d", "diagnose", "diagnose", "Give your diagnosis"),
        key("d", "debrief", "debrief", "Read the debrief again"),
        key("h", "hint", "hint", "Show where to look. It costs one point", show=False),
    ]

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._alert = Prose(id="alert")
        self._alert.can_focus = False

    @property
    def sessions(self) -> DrillSessions:
        return cast(DrillSessions, self.app.sessions)

    @property
    def drill(self) -> Drill:
        return self.sessions.drill

    def body(self) -> Iterable[Widget]:
        return self._alert, *super().body()

    def on_screen_resume(self) -> None:
        self._show_alert()

    def commands(self) -> list[Item]:
        is_closed = self.sessions.withholds
        return [x for x in super().commands() if not (is_closed and "procedure(" in x.value)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        withholds = self.sessions.withholds
        own = {
            "diagnose": withholds,
            "debrief": not withholds,
            "hint": bool(self.drill.next_hint),
            "switch": False,
        }
        if action in own:
            return own[action]
        # A procedure would change the answers, and an upgrade's risks can name the fault.
        if withholds and action in ("act", "procedure", "upgrade"):
            return False
        return super().check_action(action, parameters)

    def action_diagnose(self) -> None:
        self.post_message(Diagnose())

    action_debrief = action_diagnose

    def action_hint(self) -> None:
        self.drill.take_hint()
        self._show_alert()
        self.refresh_bindings()

    def _show_alert(self) -> None:
        began, withholds = self.drill.began, self.sessions.withholds
        name = f"Alert {began.number} of {began.of}" if began.exam else "Alert"
        lines = [Line("result", f"{name}: {self.drill.alert}")]
        lines += [Line("warning", f"Hint: {each}") for each in self.drill.hints[-1:] if withholds]
        self._alert.show(lines)


class DrillBrowser(BrowserScreen, InDrill):
    # The key bar drops what comes last.
    BINDINGS = InDrill.BINDINGS


class DrillTriage(TriageScreen, InDrill):
    ABOUT = (
        "This is the console that you use on call, on simulated clusters. Find the fault, if there"
        " is one, and press d to give your diagnosis. Until then, triage shows no verdict, and"
        " Library and History are closed. Afterwards you can run the runbook."
    )
    COLUMNS: Any = TriageScreen.COLUMNS
    BINDINGS = [
        *InDrill.BINDINGS,
        key("escape", "back", "end the drill", "End this drill, and go back to the list"),
    ]

    def show_state(self, triage: TriageState) -> None:
        is_withheld = self.sessions.withholds and not triage.error
        self.COLUMNS = ("KEY", "WHERE TO LOOK") if is_withheld else TriageScreen.COLUMNS
        super().show_state(triage)
        if is_withheld:
            self.caption(WITHHELD)

    def items(self, words: str) -> Sequence[Item]:
        if self.app.triage.error or not self.sessions.withholds:
            return [each for each in super().items(words) if each.key != "switch"]
        rows = (
            Item(x, cells, Offer("Your task", self._assignment, x)) for x, cells in _WAYS.items()
        )
        return [each for each in rows if each.matches(words)]

    async def action_back(self) -> None:
        if self.field.display or not self.sessions.withholds:
            await super().action_back()
            return
        text = "It is recorded as left, and gets no score."
        if self.drill.began.exam:
            text = "The exam ends here. This incident and those after it count as 0."
        confirm = Confirm("Leave without a diagnosis?", [Line("warning", text)], yes="Yes, leave")
        await self.app.push_screen(confirm, self._confirmed)

    def _confirmed(self, typed: str | None) -> None:
        if typed is not None:
            self.call_later(self._leave)

    def _leave(self) -> None:
        self.dismiss()

    @property
    def _assignment(self) -> list[Line]:
        task = (
            "Find the broken object, its stage and the cause, and decide whether to fix, wait or"
            " escalate. There may be one fault, two or none. Not every fault stops a delivery, so"
            " look at Fleet's logs and at Rancher's objects too."
        )
        lines = [Line("text", task), BLANK]
        lines += [Line("quiet", f"Hint: {each}") for each in self.drill.hints]
        return lines + [Line("quiet", "A hint (h) costs one point.")] * bool(self.drill.next_hint)

    def _command(self, picked: "FindingsRow") -> str:
        """`fleetmedic run` would reach for a real cluster."""
        return f"fleetmedic demo {picked.runbook.id}"
