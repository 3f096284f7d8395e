"""What an upgrade would break and fix, with the runbooks that prepare for it."""

from collections.abc import Iterator

from runbooks.core.model import RunRequest
from runbooks.core.wording import count
from runbooks.report import upgrade as words
from runbooks.report.narration import BLANK, Line
from runbooks.upgrade import Entry, UpgradeCheck, check_upgrade
from tui.keys import key
from tui.screens.console.finding_rows import Offer
from tui.screens.listing import Listing
from tui.widgets.table import Item


class UpgradeScreen(Listing):
    ABOUT = (
        "These are the known risks of this upgrade that would hit objects here, and the bugs that"
        " it would fix. This screen changes nothing."
    )
    COLUMNS = ("RESULT", "WHAT", "OBJECTS")
    BINDINGS = [
        key("enter", "open", "runbook", "Open the runbook that removes this risk"),
        key("c", "copy", "copy", "Copy the whole check as Markdown, for a change request"),
        key("ctrl+r,r", "refresh", "refresh", "Read the cluster again"),
    ]

    def __init__(self, version: str) -> None:
        super().__init__("Upgrade check")
        self._version = version
        self._check: UpgradeCheck | None = None
        self._runs_seen = -1

    def on_screen_resume(self) -> None:
        if self._runs_seen != len(self.app.frontends):
            self.action_refresh()

    def action_refresh(self) -> None:
        sessions = self.app.sessions

        def check() -> UpgradeCheck:
            session = sessions.session()
            return check_upgrade(session.clusters, session.catalog, self._version)

        self._runs_seen = len(self.app.frontends)
        self._show(None, "Checking…")
        self.in_background("upgrade", check, self._checked, self._failed)

    def describe(self, item: Item | None) -> None:
        if item and isinstance(entry := item.value, Entry):
            lines = list(words.entry_lines(entry))
            if self._runbook:
                lines += [BLANK, Line("heading", f"Press enter to open {self._runbook}.")]
            self.show_detail(entry.title, lines)
        elif item:
            self.show_detail(item.value.title, item.value.lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self._runbook)
        return bool(self._check) if action == "copy" else super().check_action(action, parameters)

    def action_open(self) -> None:
        assert self.table.current and self._runbook
        targets = tuple(words.run_targets(self.table.current.value))
        self.app.open_run(RunRequest("run", self._runbook, targets))

    def action_copy(self) -> None:
        assert self._check
        flags = self.app.sessions.settings.repeated_flags(self._check.here.context)
        self.copy(words.upgrade_markdown(self._check, flags))

    @property
    def _runbook(self) -> str | None:
        value = self.table.current and self.table.current.value
        return value.runbook if isinstance(value, Entry) else None

    def _checked(self, check: UpgradeCheck) -> None:
        self.title_bar.title = words.subject(check)
        self._show(check, words.verdict(check).removesuffix("."))

    def _failed(self, text: str) -> None:
        self._show(None, "Nothing was checked")
        self.show_failure(text)

    def _show(self, check: UpgradeCheck | None, caption: str) -> None:
        self._check, self.all_items = check, list(_items(check)) if check else []
        self.caption(caption)
        self.show_detail("", [])
        self.fill()
        self.describe(self.table.current)
        self.refresh_bindings()


def _items(check: UpgradeCheck) -> Iterator[Item]:
    for each in check.risks:
        yield Item(each.id, ("✗ risk", each.title, str(len(each.objects))), each, "bad")
    if lines := list(words.unchecked_lines(check)):
        cells = ("? unknown", "Some checks could not be made")
        yield Item("?", cells, Offer("Could not check", lines), "warning")
    if lines := list(words.path_lines(check)):
        what = f"Prefer {check.prefer}" if check.prefer else count(check.steps, "step")
        yield Item("→", ("→ path", what), Offer("The path", lines), "text")
    for each in check.fixes:
        yield Item(each.id, ("✓ fixes", each.title, str(len(each.objects))), each, "good")
    if lines := [Line("good", each) for each in check.clear]:
        cells = ("✓ passed", count(lines, "risk"))
        yield Item("✓", cells, Offer("No object here has these risks", lines), "quiet")
