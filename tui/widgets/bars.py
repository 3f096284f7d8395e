"""The bars around every screen: where we are, the tabs, and the keys."""

from rich.cells import cell_len
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from tui.header import Header
from tui.keys import available
from tui.widgets.toned import elide, printable, share

TABS = ("Triage", "Clusters", "Library", "History")

_ROLES = {"management": "management", "downstream": "DOWNSTREAM", "no-fleet": "NO FLEET"}
_MARKS = {"LIVE": "$success", "SIMULATED": "$warning", "PRODUCTION": ""}


class HeaderBar(Widget):
    header = reactive(Header())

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
        second = _facts({"Server ": here.server, **who, **only}, width)
        gap = " " * (width - first.cell_length - marks.cell_length)
        return Content.assemble(first, gap, marks, "\n", second)

    def _colour(self, mark: str) -> str:
        return "" if self.header.production else _MARKS.get(mark, "$primary")


class TitleBar(Widget):
    """The tabs if `title` is one of them, or else the title. `note` stands on the right."""

    title = reactive("")
    note = reactive("")

    def render(self) -> Content:
        note, width = printable(self.note), self.size.width
        if self.title in TABS:
            left = Content("").join(
                Content.styled(
                    f" {number} {tab} ", "bold reverse $primary" if tab == self.title else ""
                )
                for number, tab in enumerate(TABS, 1)
            )
        else:
            title = Content.styled(printable(self.title), "bold $text-primary")
            left = title.truncate(width - cell_len(note) - 2, ellipsis=True)
        note = elide(note, max(width - left.cell_length - 1, 1))
        gap = " " * (width - left.cell_length - cell_len(note))
        return Content.assemble(left, gap, (note, "dim"))


class KeyBar(Widget):
    """As many keys as fit. The way back, and the help that lists the others, always do."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        shown = [each for each in available(self.screen) if each.show]
        shown.sort(key=lambda each: {"back": 1, "help": 2}.get(each.action, 0))
        hints = [hint(each.key_display or "", each.description) for each in shown]
        kept = sum(each.action in ("back", "help") for each in shown)
        while len(hints) > kept and sum(x.cell_length + 2 for x in hints) - 2 > self.size.width:
            del hints[-kept - 1]
        return Content("  ").join(hints)


def hint(key: str, label: str) -> Content:
    return Content.assemble((key, "bold $text-accent"), f" {label}")


def _facts(facts: dict[str, str], room: int) -> Content:
    values = [printable(value) or "-" for value in facts.values()]
    widths = share(list(map(cell_len, values)), room - sum(len(name) + 3 for name in facts))
    return Content("  ").join(
        Content.assemble((f"{name} ", "dim"), (elide(value, width), "bold"))
        for name, value, width in zip(facts, values, widths, strict=True)
    )
