"""The objects, events and logs of a drill's clusters, as kubectl would list them."""

from collections.abc import Callable, Iterable

from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from kube.errors import KubeError
from runbooks.core.clock import format_time
from runbooks.probes.readings import Reading
from runbooks.report.narration import Line
from runbooks.training.browsing import Browser, contexts_of
from runbooks.training.columns import columns_of
from runbooks.training.drill import Drill
from tui.errors import explain
from tui.header import Header
from tui.keys import key
from tui.screens.listing import Listing
from tui.screens.viewer import ViewerScreen
from tui.training.question import QuestionScreen
from tui.widgets.prose import Prose
from tui.widgets.table import Item


class Kinds(Widget):
    """The resources as tabs, from far enough along that the current one is in view."""

    state = reactive[tuple[tuple[str, ...], int]](((), 0))

    def render(self) -> Content:
        resources, current = self.state
        tabs = [
            Content.styled(
                f" {each.partition('.')[0]} ", "bold reverse $primary" if n == current else ""
            )
            for n, each in enumerate(resources)
        ]
        first = 0
        while sum(x.cell_length for x in tabs[first : current + 2]) + 2 > self.size.width > 30:
            first += 1
        row = Content("").join([Content("…" if first else ""), *tabs[first:]])
        return row.truncate(self.size.width, ellipsis=True)


class BrowserScreen(Listing):
    """Closes with True once the cause has been named. After that it is only for looking."""

    ABOUT = (
        "You got an alert. Browse the objects of the management cluster and the downstream"
        " clusters, as with kubectl. This costs no points, and the clock is stopped. Then press a"
        " to name the cause."
    )
    BINDINGS = [
        key("a", "answer", "answer", "Name the cause of this alert"),
        Binding("right", "turn(1)", "kind", key_display="←→", priority=True, tooltip="Change kind"),
        Binding("left", "turn(-1)", priority=True),
        key("x", "switch", "cluster", "Switch to another cluster"),
        key("y", "open", "yaml", "Show this object's YAML"),
        Binding("enter", "open"),
        key("l", "logs", "logs", "Show this pod's logs, or list the pods"),
        key("h", "hint", "hint", "Show a hint. It costs one point"),
        key("r", "resource", "find a kind", "Choose a kind by name", show=False),
    ]

    def __init__(self, drill: Drill) -> None:
        super().__init__("Drill")
        self._drill, self._kinds = drill, Kinds()
        self._page = Line("warning", f"Alert: {drill.scenario.page.strip()}")
        self._contexts = contexts_of(drill.simulation)
        self._browser = Browser(drill.simulation, self._contexts[0])
        self._resource, self._failure = "", ""

    def body(self) -> Iterable[Widget]:
        page = Prose([self._page], id="page")
        page.can_focus = False
        return page, self._kinds, *super().body()

    def on_mount(self) -> None:
        self.call_next(self._switch, self._contexts[0])

    def describe(self, item: Item | None) -> None:
        if self._failure:
            self.show_failure(self._failure)
        elif item:
            lines = list(self._browser.describe(item.value))
            nothing = [Line("quiet", "It has no conditions or events. Press y for its YAML.")]
            self.show_detail(item.key, lines or nothing)
        else:
            self.show_detail("", [Line("quiet", "No resources found.")])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("answer", "hint"):
            return not self._drill.cause.given
        if action == "turn":
            return not self.field.has_focus
        return super().check_action(action, parameters)

    async def action_answer(self) -> None:
        header = self.header_bar.header
        question = QuestionScreen("Drill", self._drill.cause, header, [self._page])
        await self.app.push_screen(question, self._answered)

    async def action_hint(self) -> None:
        self._drill.cause.take_hint()
        await self.action_answer()

    def action_turn(self, by: int) -> None:
        resources, current = self._kinds.state
        self._list(resources[(current + by) % len(resources)])

    async def action_resource(self) -> None:
        await self.pick("Kind", [Item(x, (x,), x) for x in self._browser.resources], self._list)

    async def action_switch(self) -> None:
        await self.pick("Cluster", [Item(x, (x,), x) for x in self._contexts], self._switch)

    def action_open(self) -> None:
        if item := self.table.current:
            self._view(lambda: [self._browser.yaml(item.value)])

    def action_logs(self) -> None:
        if self._resource != "pods":
            self._list("pods")
        elif item := self.table.current:
            self._view(lambda: self._browser.logs(item.value))

    def _view(self, read: Callable[[], list[Reading]]) -> None:
        try:
            readings = read()
        except KubeError as error:
            self.complain(explain(error))
            return
        if readings and self.is_active:
            self.app.push_screen(ViewerScreen(readings, self.header_bar.header))

    def _answered(self, given: object) -> None:
        if given:
            self.dismiss(True)

    def _switch(self, context: str) -> None:
        self._browser = browser = Browser(self._drill.simulation, context)
        self.header_bar.header = Header(simulated=True).located(browser.here)
        self._list(self._resource if self._resource in browser.resources else browser.resources[0])

    def _list(self, resource: str) -> None:
        self.title_bar.note = f"simulated time {format_time(self._drill.simulation.clock.now())}"
        # The last object of a kind may have gone while a fix was verified.
        resources = tuple(dict.fromkeys([*self._browser.resources, resource]))
        self._resource, self._kinds.state = resource, (resources, resources.index(resource))
        try:
            rows, self._failure = self._browser.rows(resource), ""
        except KubeError as error:
            rows, self._failure = [], explain(error)
        self.all_items = [Item(row.ref.path, row.cells, row) for row in rows]
        self.table.columns = tuple(columns_of(resource))
        self.caption(self._browser.command(resource))
        self.fill(from_top=True)
