"""What all screens share: the bars, help, the command palette, going back and copying."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from inspect import isawaitable
from typing import Any, TypeVar

from textual import getters
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from runbooks.core.wording import count
from tui.base_app import BaseApp
from tui.dialogs import Help, Menu
from tui.errors import explain
from tui.header import Header
from tui.keys import available, key
from tui.themes import set_theme, theme_names
from tui.widgets.bars import HeaderBar, KeyBar, TitleBar
from tui.widgets.table import Item

T = TypeVar("T")


class Page(Screen[Any]):
    """`header` is for a screen about another cluster than the app's. `ABOUT` opens the help."""

    ABOUT = ""
    BINDINGS = [
        key("escape", "back", "back", "Go back"),
        key("q", "leave", "quit", "Go back. On the first screen, quit", show=False),
        key("colon,ctrl+p", "palette", "commands", "Find a command, such as gitrepos or pause"),
        key("question_mark,f1", "help", "help", "Show this help"),
    ]

    app = getters.app(BaseApp)

    def __init__(self, title: str, header: Header | None = None) -> None:
        super().__init__()
        self.header_bar, self.title_bar, self._header = HeaderBar(), TitleBar(), header
        self.title_bar.set_reactive(TitleBar.title, title)

    def compose(self) -> ComposeResult:
        yield from (self.header_bar, self.title_bar, *self.body(), KeyBar())

    def body(self) -> Iterable[Widget]:
        return ()

    def on_mount(self) -> None:
        if self._header:
            self.header_bar.header = self._header
        else:
            self.watch(self.app, "header", partial(setattr, self.header_bar, "header"))

    def in_background(
        self,
        group: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Does slow `work` in a thread. Newer work in its group, or closing, discards the result.

        Textual's own thread workers would keep the program from ending while a server hangs.
        """

        def run(future: Future[T]) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)

        async def wait() -> None:
            future = Future[T]()
            threading.Thread(target=run, args=(future,), daemon=True).start()
            try:
                result = await asyncio.wrap_future(future)
            except Exception as error:
                (failed or self.complain)(explain(error))
            else:
                done(result)

        # Not yet a coroutine: one that is cancelled before it starts would leave a warning.
        worker: Any = wait
        self.run_worker(worker, group=group, exclusive=True)

    def tell(self, text: str) -> None:
        self.notify(text, markup=False, timeout=3)

    def complain(self, text: str) -> None:
        self.notify(text, markup=False, severity="error", timeout=15)

    async def pick(self, title: str, items: Sequence[Item], then: Callable[[Any], object]) -> None:
        """`then` gets the value of the item that is chosen."""

        async def picked(item: Item | None) -> None:
            if item and isawaitable(result := then(item.value)):
                await result

        await self.app.push_screen(Menu(title, items), picked)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.tell(f"Sent {count(text.splitlines(), 'line')} to the terminal's clipboard.")

    def commands(self) -> list[Item]:
        """For the palette: a name, a key or short name, what it does, and its action."""
        keys = (each for each in available(self) if each.action not in ("palette", "leave", "quit"))
        return [
            Item(x.action, (x.description, x.key_display or "", x.tooltip), x.action) for x in keys
        ]

    async def action_palette(self) -> None:
        theme = Item("theme", ("theme", "", "Choose the colours"), "theme")
        items = [*self.commands(), theme, Item("quit", ("q", "ctrl+c", "Quit"), "app.quit")]
        await self.pick("Commands", items, self.run_action)

    async def action_theme(self) -> None:
        items = [Item(each, (each,), each) for each in theme_names()]
        title = "Theme. To keep one, set `theme` in the config file"
        await self.pick(title, items, partial(set_theme, self.app))

    async def action_help(self) -> None:
        await self.app.push_screen(Help(self.ABOUT, available(self)))

    async def action_back(self) -> None:
        if self.is_active and len(self.app.screen_stack) > 1:
            self.dismiss()

    async def action_leave(self) -> None:
        await (self.action_back() if len(self.app.screen_stack) > 1 else self.app.action_quit())
