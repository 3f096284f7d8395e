"""A screen with a list that can be filtered, and the details of the row under the cursor."""

from collections.abc import Iterable, Sequence

from textual import events
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget

from runbooks.report.narration import Line
from tui.header import Header
from tui.keys import key
from tui.screens.page import Page
from tui.widgets.bars import TABS
from tui.widgets.fields import Field
from tui.widgets.prose import Prose
from tui.widgets.table import Item, Table
from tui.widgets.toned import printable


class Filtered(Page):
    """`field` narrows what `pane` shows. It is hidden until it is asked for."""

    def __init__(
        self, title: str, pane: Widget, field: Field | None = None, header: Header | None = None
    ) -> None:
        super().__init__(title, header)
        self._pane, self.field = pane, field or Field(placeholder="Filter")
        self.field.display = False

    def on_input_submitted(self) -> None:
        self.set_focus(self._pane)
        self.field.display = bool(self.field.value)

    def action_filter(self) -> None:
        self.field.display = True
        self.set_focus(self.field)

    async def action_back(self) -> None:
        if self.field.display:
            self.field.clear()
            self.on_input_submitted()
        else:
            await super().action_back()


class Listing(Filtered):
    """`items` are those of `all_items` that match the filter, unless a subclass knows better."""

    AUTO_FOCUS = "Table"
    COLUMNS: tuple[str, ...] = ()
    BINDINGS = [
        key("slash", "filter", "filter", "Show only the rows that contain these words"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
    ]

    def __init__(self, title: str, field: Field | None = None) -> None:
        self.table, self.detail = Table(*self.COLUMNS), Prose(id="detail")
        super().__init__(title, self.table, field)
        self.all_items: list[Item] = []
        self._described: str | None = None

    def body(self) -> Iterable[Widget]:
        return self.field, Container(*self.panes(), id="panes")

    def panes(self) -> Iterable[Widget]:
        return self.table, self.detail

    def items(self, words: str) -> Sequence[Item]:
        return [item for item in self.all_items if item.matches(words)]

    def describe(self, item: Item | None) -> None:
        raise NotImplementedError

    def fill(self, *, from_top: bool = False) -> None:
        self.table.show(self.items(self.field.value), from_top=from_top)

    def caption(self, text: str) -> None:
        self.table.border_title = Content(printable(text))

    def show_detail(self, title: str, lines: Iterable[Line]) -> None:
        """While the cursor stays on a row, whoever reads its details keeps their place."""
        self.detail.border_title = Content(printable(title))
        current = self.table.current
        described, self._described = self._described, current.key if current else None
        if (lines := list(lines)) != self.detail.lines:
            is_same_row = described and described == self._described
            (self.detail.update if is_same_row else self.detail.show)(lines)

    def show_failure(self, text: str) -> None:
        self.show_detail("Failed", [Line("bad", text)])

    def on_table_moved(self) -> None:
        self.describe(self.table.current)
        self.refresh_bindings()

    async def on_table_clicked(self) -> None:
        await self.run_action("open")

    def on_input_changed(self) -> None:
        self.fill(from_top=True)

    def action_move(self, rows: int) -> None:
        self.table.action_move(rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or self.field.display or len(self.app.screen_stack) > 1


class Tab(Listing):
    """One of the screens that the number keys lead to."""

    BINDINGS = [
        *(
            key(str(number), f"tab('{tab}')", tab.lower(), f"Go to {tab}", show=False)
            for number, tab in enumerate(TABS, 1)
        ),
        key("x", "switch", "ctx", "Switch the context, or the demo's scenario", show=False),
    ]

    def commands(self) -> list[Item]:
        from runbooks.browsing.columns import KINDS

        kinds = [
            Item(x, (x.partition(".")[0], " ".join(kind.short_names), "List them"), f"list({x!r})")
            for x, kind in KINDS.items()
        ]
        more = (each for each in self.app.sessions.more_kinds if each not in KINDS)
        kinds += [Item(each, (each, "", "List them"), f"list({each!r})") for each in more]
        return [*super().commands(), *kinds]

    def action_list(self, resource: str) -> None:
        from runbooks.browsing.objects import Objects

        self.app.open_place(Objects(resource))

    async def on_paste(self, event: events.Paste) -> None:
        self.app.call_later(self.app.open_tab, "Library", event.text)

    def action_tab(self, name: str) -> None:
        self.app.call_next(self.app.open_tab, name)

    async def action_switch(self) -> None:
        settings = self.app.sessions.settings
        if self.app.sessions.simulated:
            await self.action_demo()
        elif settings.flags.dumps:
            self.tell("A dump has no other contexts. Start without --from to use a cluster.")
        else:
            self.in_background(
                "contexts", lambda: settings.kubeconfig.contexts, self._offer_contexts
            )

    async def action_demo(self) -> None:
        await self.app.open_demos()

    def _offer_contexts(self, names: list[str]) -> None:
        def marks(name: str) -> str:
            config = self.app.sessions.settings.config.of(name)
            marks = {
                "current": name == self.app.header.cluster.context,
                "PRODUCTION": config.production,
                "read-only": config.read_only,
            }
            return ", ".join(word for word, applies in marks.items() if applies)

        items = [Item(name, (name, marks(name)), name) for name in names]
        self.call_later(self.pick, "Switch to context", items, self.app.switch_context)
