"""What the console's screens share: they follow the picture, and lead to objects and procedures."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from textual.widget import Widget

from kube.objects import Ref
from runbooks.core.model import RunRequest
from runbooks.live.age import Age
from tui.keys import key
from tui.screens.listing import Tab
from tui.triage_state import TriageState
from tui.widgets.table import Item
from tui.widgets.trend import TrendBar

if TYPE_CHECKING:
    from runbooks.format.runbook import Runbook

# Ages on the screen move on this often, in seconds, also when nothing else changes.
AGEING = 15
# The border and the headings.
_FRAME = 3


class ConsolePage(Tab):
    """A screen that is covered does no work, and catches up when it is shown again."""

    BINDINGS = [
        key("a", "act", "pause/pin", "Pause, resume or roll back what this row belongs to"),
        key("ctrl+r,r", "refresh", "refresh", "Read the cluster again", show=False),
    ]

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._trend, self._most_rows = TrendBar(), 0

    def body(self) -> Iterable[Widget]:
        return self._trend, *super().body()

    def on_mount(self) -> None:
        self.watch(self.app, "triage", self.catch_up)
        self.watch(self.app, "age", self._show_age)
        self.set_interval(AGEING, self.catch_up)

    def on_screen_resume(self) -> None:
        self.app.catch_up_with_runs()
        self.catch_up()

    def catch_up(self) -> None:
        if self.is_current:
            triage = self.app.triage
            self._trend.samples = triage.picture.samples if triage.picture else ()
            self.table.border_subtitle = triage.status
            self.show_state(triage)

    def fill(self, *, from_top: bool = False) -> None:
        """The list does not shrink, so the details under it stay where they are."""
        super().fill(from_top=from_top)
        if len(self.table.items) > self._most_rows:
            self._most_rows = len(self.table.items)
            self.table.styles.min_height = max(self._most_rows, 2) + _FRAME

    def show_state(self, triage: TriageState) -> None:
        raise NotImplementedError

    def subjects(self) -> list[Ref]:
        """The objects of Fleet that the row under the cursor is about."""
        raise NotImplementedError

    def commands(self) -> list[Item]:
        procedures = [
            Item(each.id, (each.id, "", each.title), f"procedure({each.id!r})")
            for each in self._procedures
        ]
        return [*super().commands(), *procedures]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "act":
            return bool(self._procedures)
        return super().check_action(action, parameters)

    def action_refresh(self) -> None:
        self.app.read_again()

    async def action_act(self) -> None:
        from runbooks.browsing.procedures import offers

        picture, subjects = self.app.triage.picture, self.subjects()
        if picture and (found := offers(picture, self._procedures, subjects)):
            items = [
                Item(f"{x.id} {target.key}", (x.id, str(target), x.title), (x.id, target.key))
                for x, target in found
            ]
            await self.pick("Stop or resume a rollout", items, self._start)
        else:
            items = [Item(x.id, (x.id, x.title), f"procedure({x.id!r})") for x in self._procedures]
            await self.pick("Stop or resume a rollout", items, self.run_action)

    async def action_procedure(self, name: str) -> None:
        from runbooks.browsing.procedures import possible_targets

        runbook = self.app.sessions.settings.catalog[name].runbook
        if picture := self.app.triage.picture:
            targets = possible_targets(picture, runbook, self.subjects())
            items = [Item(each.key, (str(each),), (name, each.key)) for each in targets]
            await self.pick(f"{name}: choose the object", items, self._start)

    @property
    def _procedures(self) -> list["Runbook"]:
        """The library is loaded by the time that there is a picture."""
        catalog = self.app.sessions.settings.catalog if self.app.triage.picture else ()
        return [each.runbook for each in catalog if each.runbook.is_procedure]

    def _start(self, chosen: tuple[str, str]) -> None:
        self.app.open_run(RunRequest("run", chosen[0], chosen[1:]))

    def _show_age(self, age: Age | None) -> None:
        self.header_bar.age = self._trend.age = age
