"""A triage as the screens see it, from before the first request until the last."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from runbooks.report.findings import verdict
from runbooks.triage import Report, triage
from tui.errors import explain
from tui.header import Header
from tui.sessions import SessionFactory

BAR_WIDTH = 10

# Findings of one group that get their evidence. A run shows that of any other.
DETAILED = 200


class _Superseded(Exception):
    pass


@dataclass(frozen=True, eq=False)
class TriageState:
    header: Header | None = None
    report: Report | None = None
    busy: bool = True
    verdict: str = ""
    warnings: tuple[str, ...] = ()
    error: str = ""

    def again(self) -> "TriageState":
        return TriageState(self.header)

    def failed(self, error: str) -> "TriageState":
        return TriageState(self.header, busy=False, error=error)

    @property
    def headline(self) -> str:
        if self.error:
            return "Nothing was checked"
        return self.verdict.rstrip(".") or ("Checking…" if self.report else "Connecting…")

    @property
    def status(self) -> str:
        if not self.report:
            return ""
        if not self.busy:
            return f"as of {self.report.time:%H:%M:%S} UTC"
        done, total = self.report.done, self.report.total
        return f"{'━' * (BAR_WIDTH * done // total):·<{BAR_WIDTH}} {done} of {total}"


@contextmanager
def _hidden_from_the_collector() -> Iterator[None]:
    """Each scan of a large fleet's objects would freeze the screen, so they get one, when stale."""
    if gc.get_freeze_count():
        gc.unfreeze()
        gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_hidden_from_the_collector()
def run_triage(sessions: SessionFactory, progress: Callable[[TriageState], bool]) -> TriageState:
    """Blocks. It gives up once `progress` returns False."""
    state = TriageState()

    def advance(report: Report) -> None:
        if not progress(_with_report(state, report)):
            raise _Superseded

    try:
        session = sessions.session()
        warnings = dict.fromkeys(map(str, [*session.catalog.problems, *sessions.settings.warnings]))
        state = TriageState(Header.of(session), warnings=tuple(warnings))
        progress(state)

        with suppress(_Superseded):
            report = triage(session.clusters, session.catalog, advance, detailed=DETAILED)
            state = replace(_with_report(state, report), busy=False, verdict=verdict(report))
    except Exception as error:
        return state.failed(explain(error))
    return state


def _with_report(state: TriageState, report: Report) -> TriageState:
    assert state.header
    return replace(state, header=state.header.located(report.here), report=report)
