"""The runbooks, searched by words or by a pasted error or log."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual import events

from runbooks.catalog.search import Hit, search
from runbooks.core.model import RunRequest
from runbooks.core.wording import count
from runbooks.format.runbook import Runbook
from runbooks.report.narration import BLANK, Line
from runbooks.report.pages.page import likely_cause, page_lines
from tui.dialogs import Ask
from tui.keys import key
from tui.screens.listing import Tab
from tui.widgets.fields import TypedField
from tui.widgets.table import Item

# By the stage of a delivery at which the incident stops it.
_GROUPS = {
    "controllers": "Fleet's controllers",
    "fetched": "Git and chart sources",
    "built": "Building Bundles",
    "targeted": "Targeting and rollout",
    "released": "Targeting and rollout",
    "connected": "Clusters and agents",
    "applied": "Deploying",
    "ready": "Workloads and drift",
    "in-sync": "Workloads and drift",
}
_ON_REQUEST, _OTHER = "On request", "Other"


class LibraryScreen(Tab):
    ABOUT = (
        "These are all the runbooks. Search with a few words, or paste an error or a whole log."
        " The best match comes first. A pasted log is not stored, and only its matching lines are"
        " shown."
    )
    BINDINGS = [
        key("enter", "open", "run", "Run this runbook on all targets that it detects"),
        key("slash", "filter", "search", "Search by words. You can also paste a log at any time"),
        key("t", "target", "choose target", "Run this runbook on a target that you name"),
    ]

    def __init__(self, pasted: str = "") -> None:
        super().__init__("Library", TypedField(placeholder="Type words, or paste an error"))
        self._pasted = pasted

    def on_mount(self) -> None:
        self._search()

    def describe(self, item: Item | None) -> None:
        if item is None:
            self.show_detail("", [Line("quiet", "No runbook matches. Try other words, or triage.")])
            return
        if not isinstance(item.value, Hit):
            self.show_detail("", _spaced(item.value))
            return
        hit, shared = item.value, self.app.sessions.settings.catalog.shared.probes
        cause, _ = likely_cause(hit, shared)
        found = [Line("good", f"Matched: {hit.line}")] if hit.line else []
        found += [Line("text", f"Likely cause: {cause}")] if cause else []
        self.show_detail("", _spaced([*found, *page_lines(hit.entry, shared)]))

    async def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        self._take(event.text)

    def on_typed_field_pasted(self, event: TypedField.Pasted) -> None:
        self._take(event.text)

    def fill(self, *, from_top: bool = False) -> None:
        self._pasted = ""
        self._search()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("open", "target"):
            return bool(self.table.current and isinstance(self.table.current.value, Hit))
        return super().check_action(action, parameters)

    def action_open(self, target: str = "") -> None:
        assert self.table.current
        self.app.open_run(RunRequest("run", self.table.current.key, tuple(target.split())))

    async def action_target(self) -> None:
        assert self.table.current
        kind = self.table.current.value.entry.runbook.target
        ask = Ask("Target", [Line("text", f"Name one of the {kind}, as NAMESPACE/NAME.")])
        await self.app.push_screen(ask, lambda text: self.action_open(text) if text else None)

    async def action_back(self) -> None:
        if self._pasted:
            self.fill()
        else:
            await super().action_back()

    def _take(self, text: str) -> None:
        with self.field.prevent(TypedField.Changed):
            self.field.clear()
        self.on_input_submitted()
        self._pasted = text
        self._search()

    def _search(self) -> None:
        settings, text = self.app.sessions.settings, (self._pasted or self.field.value).strip()

        def find() -> list[Hit]:
            return search(settings.catalog, text) if text else [Hit(x, 0) for x in settings.catalog]

        pasted = f" for {count(text.splitlines(), 'pasted line')}" if self._pasted else ""
        self.in_background("search", find, partial(self._found, pasted), self.show_failure)

    def _found(self, pasted: str, hits: list[Hit]) -> None:
        ranked = self._pasted or self.field.value.strip()
        items = [_item(hit) for hit in hits] if ranked else _grouped(hits)
        self.caption(count(hits, "runbook"))
        self.table.border_subtitle = f"ranked{pasted}" if pasted else "paste a log to search"
        self.table.show(items, from_top=True)
        if items and not isinstance(items[0].value, Hit):
            self.table.action_move(1)


def _item(hit: Hit) -> Item:
    return Item(hit.entry.runbook.id, (hit.entry.runbook.id,), hit)


def _grouped(hits: list[Hit]) -> list[Item]:
    """A group's own row holds the lines that describe it."""
    groups: dict[str, list[Hit]] = {name: [] for name in (*_GROUPS.values(), _OTHER, _ON_REQUEST)}
    for hit in hits:
        groups[_group_of(hit.entry.runbook)].append(hit)
    items = []
    for name, own in groups.items():
        if 0 < len(own) < len(hits):
            titles = (f"- {x.entry.runbook.title} (`{x.entry.runbook.id}`)" for x in own)
            about = [Line("heading", name), *(Line("text", each) for each in titles)]
            items.append(Item(name, (f"── {name}",), about, "heading"))
        items += map(_item, own)
    return items


def _group_of(runbook: Runbook) -> str:
    stages = [runbook.stage] if isinstance(runbook.stage, str) else runbook.stage
    if not runbook.rules:
        return _ON_REQUEST
    return _GROUPS[stages[0]] if stages else _OTHER


def _spaced(lines: Iterable[Line]) -> Iterator[Line]:
    for number, line in enumerate(lines):
        if number and line.tone == "heading":
            yield BLANK
        yield line
