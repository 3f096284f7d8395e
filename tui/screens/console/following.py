"""The viewer, for an object or a log that is read again while it is shown."""

from collections.abc import Sequence

from runbooks.browsing.browser import Followed, to_follow
from runbooks.browsing.sheets import Row
from runbooks.triage import Finding
from tui.header import Header
from tui.screens.page import Page
from tui.screens.viewer import ViewerScreen, view_readings

EVERY = 2.0


class FollowingScreen(ViewerScreen):
    ABOUT = (
        f"This is read again every {EVERY:.0f} seconds. A log stands still while you have scrolled"
        " up. Secrets are redacted on the screen, in copies and in saved files."
    )

    def __init__(self, followed: Sequence[Followed], header: Header) -> None:
        super().__init__([each.reading for each in followed], header)
        self._followed = followed

    def on_mount(self) -> None:
        self.call_next(self._say, "following")

    def _read_again(self) -> None:
        index, is_log = self._index, self._document.kind == "log"

        def done(text: str) -> None:
            if index == self._index and text != self._text:
                self._show(text, in_place=True)
            self._say("following")

        if not self.is_active or (is_log and self.prose.scroll_y < self.prose.max_scroll_y):
            self._say("paused: G follows")
        else:
            work = self._followed[index].text_now
            self.in_background("again", work, done, lambda error: self._say(f"STALE: {error}"))

    def _say(self, state: str) -> None:
        """It also sets the next reading going, so that slow ones do not pile up."""
        total = len(self._followed)
        self.title_bar.note = f"{self._index + 1} of {total}, {state}" if total > 1 else state
        self.set_timer(EVERY, self._read_again)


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
