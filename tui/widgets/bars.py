"""The bars around every screen: where we are, the tabs, and the keys."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from runbooks.live.age import Age
from tui.header import Header
from tui.keys import available
from tui.widgets.toned import elide, printable, share

TABS = ("Triage", "Clusters", "Library", "History", "Deployments", "Changes")

_ROLES = {"management": "management", "downstream": "DOWNSTREAM", "no-fleet": "NO FLEET"}
_MARKS = {"LIVE": "$success", "SIMULATED": "$warning", "PRODUCTION": ""}
_AGES = {"watching": "$text-success", "stale": "$error"}


class HeaderBar(Widget):
    header = reactive(Header())
    age = reactive[Age | None](None)

    def watch_header(self, header: Header) -> None:
        self.set_class(header.production, "-production")

    def render(self) -> Content:
        here, width = self.header.cluster, self.size.width
        marks = Content(" ").join(
            Content.styled(f" {mark} ", f"bold reverse {self._colour(mark)}")
            for mark in self.header.marks
        )
        fleet = " ".join(filter(None, [here.fleet, _ROLES.get(here.role, "")]))
        room = width - marks.cell_length - 1
        first = _facts({"Context": here.context, "Fleet": fleet}, room)
        captured = "unknown" if here.captured_at_is_guess else here.captured_at
        who = {"Captured": captured} if captured else {"User": here.login or here.user}
        only = {"Only": here.workspace} if here.workspace else {}
        age = Content.styled(self.age.text, self._age_style(self.age)) if self.age else Content("")
        second = _facts({"Server ": here.server, **who, **only}, width - age.cell_length)
        return Content.assemble(_spread(first, marks, width), "\n", _spread(second, age, width))

    def _age_style(self, age: Age) -> str:
        colour = "" if self.header.production else _AGES.get(age.mode, "$text-warning")
        return f"bold reverse {colour}" if age.mode == "stale" else colour

    def _colour(self, mark: str) -> str:
        return "" if self.header.production else _MARKS.get(mark, "$primary")


class _Clickable(Widget):
    """A row of words, each of which does what its key does."""

    _actions: list[tuple[int, str]] = []

    def joined(self, parts: Iterable[tuple[Content, str]], gap: str) -> Content:
        """Each part comes with its action."""
        row, self._actions = Content(""), []
        for text, action in parts:
            row += (gap if row else "") + text
            self._actions.append((row.cell_length, action))
        return row

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            for action in [action for end, action in self._actions if offset.x < end][:1]:
                self.app.call_later(self.screen.run_action, action)


class TitleBar(_Clickable):
    """The tabs if `title` is one of them, or else the title. `note` stands on the right."""

    title = reactive("")
    note = reactive("")

    def render(self) -> Content:
        note, width = printable(self.note), self.size.width
        if self.title in TABS:
            left = self.joined(map(self._tab, TABS), "")
        else:
            # The end of a path says where we are.
            room = max(width - min(cell_len(note), width // 2) - 2, 1)
            title = elide(printable(self.title), room, middle=" > " in self.title)
            left = Content.styled(title, "bold $text-primary")
        note = elide(note, max(width - left.cell_length - 1, 1), middle=False)
        return _spread(left, Content.styled(note, "dim"), width)

    def _tab(self, name: str) -> tuple[Content, str]:
        style = "bold reverse $primary" if name == self.title else ""
        return Content.styled(f" {TABS.index(name) + 1} {name} ", style), f"tab({name!r})"


class KeyBar(_Clickable):
    """As many keys as fit. The way back, and the help that lists the others, always do."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        shown = [each for each in available(self.screen) if each.show]
        shown.sort(key=lambda each: {"back": 1, "help": 2}.get(each.action, 0))
        hints = [(hint(x.key_display or "", x.description), x.action) for x in shown]
        kept = sum(each.action in ("back", "help") for each in shown)
        while len(hints) > kept and sum(x.cell_length + 2 for x, _ in hints) - 2 > self.size.width:
            del hints[-kept - 1]
        return self.joined(hints, "  ")


class Hints(_Clickable):
    """Keys with their labels. A click presses the last key that is named."""

    keys = reactive[Sequence[tuple[str, str]]](())

    def render(self) -> Content:
        def action(names: str) -> str:
            return f"app.simulate_key({names.split()[-1].replace('esc', 'escape')!r})"

        return self.joined(((hint(*each), action(each[0])) for each in self.keys), "   ")


def _spread(left: Content, right: Content, width: int) -> Content:
    return Content.assemble(left, " " * (width - left.cell_length - right.cell_length), right)


def hint(key: str, label: str) -> Content:
    return Content.assemble((key, "bold $text-accent"), f" {label}")


def _facts(facts: dict[str, str], room: int) -> Content:
    values = [printable(value) or "-" for value in facts.values()]
    widths = share(list(map(cell_len, values)), room - sum(len(name) + 3 for name in facts))
    return Content("  ").join(
        Content.assemble((f"{name} ", "dim"), (elide(value, width), "bold"))
        for name, value, width in zip(facts, values, widths, strict=True)
    )
