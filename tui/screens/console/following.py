"""The viewer, for an object or a log that is read again while it is shown."""

from collections.abc import Sequence

from runbooks.browsing.browser import Followed, to_follow
from runbooks.browsing.sheets import Row
from runbooks.triage import Finding
from tui.header import Header
from tui.keys import key
from tui.screens.page import Page
from tui.screens.viewer import ViewerScreen, view_readings

EVERY = 2.0


class FollowingScreen(ViewerScreen):
    ABOUT = (
        f"This is read again every {EVERY:.0f} seconds. A log stands still while you have scrolled"
        " up. Secrets are redacted on the screen, in copies and in saved files."
    )

    BINDINGS = [key("r", "retry", "try again", "Follow it again after a failure")]

    def __init__(self, followed: Sequence[Followed], header: Header) -> None:
        super().__init__([each.reading for each in followed], header)
        self._followed, self._has_failed = followed, False

    def on_mount(self) -> None:
        self.call_next(self._go_on, "following")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._has_failed if action == "retry" else super().check_action(action, parameters)

    def action_retry(self) -> None:
        self._has_failed = False
        self.refresh_bindings()
        self._read_again()

    def _read_again(self) -> None:
        index, is_log = self._index, self._document.kind == "log"

        def done(text: str) -> None:
            if index == self._index and text != self._text:
                self._show(text, in_place=True)
            self._go_on("following")

        if not self.is_active or (is_log and self.prose.scroll_y < self.prose.max_scroll_y):
            self._go_on("paused: G follows")
        else:
            self.in_background("again", self._followed[index].text_now, done, self._stop)

    def _go_on(self, state: str) -> None:
        """The next reading only starts after this one, so that slow ones do not pile up."""
        total = len(self._followed)
        self.title_bar.note = f"{self._index + 1} of {total}, {state}" if total > 1 else state
        self.set_timer(EVERY, self._read_again)

    def _stop(self, error: str) -> None:
        """After a refused login, each request would start the login command again."""
        self._has_failed, self.title_bar.note = True, "STALE: r tries again"
        self.refresh_bindings()
        self.complain(error)

    def _open(self, index: int) -> None:
        super()._open(index)
        if self._has_failed:
            self.action_retry()


def follow(page: Page, row: Row, kind: str) -> None:
    def show(followed: list[Followed]) -> None:
        if page.is_active:
            page.app.push_screen(FollowingScreen(followed, page.header_bar.header))

    if picture := page.app.triage.picture:
        page.in_background("view", lambda: to_follow(page.app.look(picture), row, kind), show)


def view_finding(page: Page, finding: Finding, kind: str) -> None:
    """What its checks have read. If that is no log, the logs of the stage at which it stops."""
    if any(each.kind == kind for each in finding.readings) or not finding.target.resource:
        view_readings(page, finding.readings, kind)
    else:
        follow(page, Row("", (), ref=finding.target.ref), kind)
