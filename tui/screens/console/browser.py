"""One screen for every list of the console. `enter` goes down from a row, and `esc` back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from textual.timer import Timer

from kube.objects import Object, Ref, ref_of
from runbooks.browsing import browser, details
from runbooks.browsing.columns import KINDS
from runbooks.browsing.objects import Objects
from runbooks.browsing.sheets import Look, Place, Row, Sheet, cluster_label, safe_text
from runbooks.core import names
from runbooks.core.errors import Unknown
from runbooks.core.model import RunRequest
from runbooks.core.wording import sentence
from runbooks.live.picture import Picture
from runbooks.report.narration import Line
from tui.keys import key
from tui.screens.console.following import follow
from tui.screens.console.page import AGEING, ConsolePage
from tui.triage_state import TriageState
from tui.widgets.table import Item

# The cursor must rest on a row for this long before anything is read for it.
SETTLE = 0.15


@dataclass(frozen=True)
class _Loaded:
    look: Look
    sheet: Sheet
    items: list[Item] = field(default_factory=list)


class BrowserScreen(ConsolePage):
    """`way` names the screens that have led here."""

    ABOUT = (
        "This list follows the cluster as it changes. Rows with a problem come first. Press enter"
        " to go down from a source or a cluster as far as the pod, and esc to go back. A Silent"
        " cluster's agent no longer checks in, even if its status still says Ready."
    )
    BINDINGS = [
        key("enter", "open", "open", "Go down from this row"),
        key("f", "fix", "runbook", "Run the runbook for this row's finding"),
        key("y", "view('yaml')", "yaml", "Show this object's YAML, and follow it"),
        key("l", "view('log')", "logs", "Follow the logs that explain this row"),
        key(
            "o",
            "objects",
            "objects",
            "List objects on this cluster, or in this namespace",
            show=False,
        ),
    ]

    def __init__(self, place: Place, title: str = "", way: Sequence[str] = ()) -> None:
        self._way = (*way, title or safe_text(place.title))
        super().__init__(" > ".join(self._way))
        self._place = place
        self._loaded: _Loaded | None = None
        self._is_loading = self._is_outdated = False
        # What was read for the row under the cursor: its key, when, and the lines.
        self._more: tuple[str, float, list[Line]] = ("", 0, [])
        self._settling: Timer | None = None

    def show_state(self, triage: TriageState) -> None:
        if not triage.picture:
            self._loaded, self.all_items = None, []
            self.caption(triage.headline)
            self.fill()
        elif self._loaded and self.app.is_stale and self._loaded.look.picture is triage.picture:
            self.fill()
        elif self._is_loading:
            self._is_outdated = True
        else:
            self._is_loading, self._is_outdated = True, False
            work = partial(self._load, triage.picture)
            self.in_background("sheet", work, self._show, self._fail)

    def describe(self, item: Item | None) -> None:
        notes = self._loaded.sheet.notes if self._loaded else [self.app.triage.error]
        lines = [Line("warning", sentence(each)) for each in notes if each]
        if not (item and self._loaded):
            nothing = [Line("quiet", "No row matches.")] if self.all_items else []
            self.show_detail("", [*lines, *nothing])
            return
        more_key, read_at, more = self._more
        lines += details.at_hand(self._loaded.look, item.value)
        self.show_detail(item.key, details.spaced([*lines, *more * (more_key == item.key)]))
        if (more_key != item.key or monotonic() - read_at > AGEING - 1) and not self._settling:
            self._settling = self.set_timer(SETTLE, self._read_more)

    def subjects(self) -> list[Ref]:
        row, source = self._row, getattr(self._place, "source", None)
        return list(filter(None, [row.ref if row and not row.on else None, source]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        row = self._row
        possible = {
            "open": row and (row.ref or row.below),
            "view": row and row.ref,
            "fix": row and row.finding,
            "objects": row and (self._cluster_of(row) or _namespace(row)),
        }
        if action in possible:
            return bool(possible[action])
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        if not ((row := self._row) and self._loaded and self.is_active):
            return
        place = browser.below(self._loaded.look.picture, row)
        if place and place != self._place:
            self._go(place)
        elif row.ref:
            self.action_view("log" if row.ref.resource == "pods" else "yaml")

    def action_fix(self) -> None:
        if self._row and (finding := self._row.finding):
            self.app.open_run(RunRequest("run", finding.runbook.id, tuple(finding.run_targets)))

    def action_view(self, kind: str) -> None:
        assert self._row
        follow(self, self._row, kind)

    async def action_objects(self) -> None:
        assert self._row
        cluster, namespace = self._cluster_of(self._row), _namespace(self._row)
        kinds = (*KINDS, *self.app.sessions.more_kinds)
        resources = dict.fromkeys(each for each in kinds if not each.endswith(".cattle.io"))
        items = [Item(x, (x.partition(".")[0],), Objects(x, cluster, namespace)) for x in resources]
        where = f"in {safe_text(namespace)}" if namespace else f"on {cluster_label(cluster)}"
        await self.pick(f"List {where}", items, self._go)

    @property
    def _row(self) -> Row | None:
        return self.table.current.value if self.table.current else None

    def _cluster_of(self, row: Row) -> Object | None:
        is_cluster = row.obj and ref_of(row.obj).resource == names.CLUSTERS
        return row.obj if is_cluster else row.on or (row.position.cluster if row.position else None)

    def _go(self, place: Place) -> None:
        self.app.open_place(place, self._way)

    def _load(self, picture: Picture) -> _Loaded:
        look = self.app.look(picture)
        try:
            sheet = self._place.sheet(look)
        except Unknown as error:
            notes = [safe_text(f"Could not read this list: {error}")]
            return _Loaded(look, Sheet("Could not read it", (), [], notes=notes))
        return _Loaded(look, sheet, [Item(x.key, x.cells, x, x.tone) for x in sheet.rows])

    def _show(self, loaded: _Loaded) -> None:
        self._loaded, self.all_items, self._is_loading = loaded, loaded.items, False
        self.table.columns, self.table.spare = loaded.sheet.columns, loaded.sheet.spare
        self.caption(loaded.sheet.caption)
        self.fill()
        self.table.hold()
        if self._is_outdated:
            self.catch_up()

    def _fail(self, text: str) -> None:
        self._loaded, self.all_items, self._is_loading = None, [], False
        self.fill()
        self.complain(text)

    def _read_more(self) -> None:
        self._settling = None
        # After a refused login, each request would start the login command again.
        if not ((row := self._row) and self._loaded) or self.app.is_stale:
            return

        def show(lines: list[Line]) -> None:
            self._more = row.key, monotonic(), lines
            self.describe(self.table.current)

        self._more = row.key, monotonic(), self._more[2] if self._more[0] == row.key else []
        self.in_background("more", partial(details.read_now, self._loaded.look, row), show)


def _namespace(row: Row) -> str:
    return row.ref.name if row.ref and row.ref.resource == "namespaces" else ""
