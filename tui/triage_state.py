"""A triage as the screens see it, from before the first request onwards."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tui.header import Header

if TYPE_CHECKING:
    from runbooks.live.picture import Picture
    from runbooks.triage import Report

BAR_WIDTH = 10


@dataclass(frozen=True, eq=False)
class TriageState:
    """Until there is a `picture`, the `report` holds only what has been checked so far."""

    header: Header | None = None
    report: "Report | None" = None
    picture: "Picture | None" = None
    verdict: str = ""
    warnings: tuple[str, ...] = ()
    error: str = ""

    @property
    def busy(self) -> bool:
        return not (self.picture or self.error)

    @property
    def headline(self) -> str:
        if self.error:
            return "Nothing was checked"
        return self.verdict.rstrip(".") or ("Checking…" if self.report else "Starting…")

    @property
    def status(self) -> str:
        if not self.report:
            return ""
        if not self.busy:
            return f"as of {self.report.time:%H:%M:%S} UTC"
        done, total = self.report.done, self.report.total
        return f"{'━' * (BAR_WIDTH * done // max(total, 1)):·<{BAR_WIDTH}} {done} of {total}"
