"""A triage as the screens see it, from before the first request until the last."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tui.background import explain
from tui.place import Place
from tui.sources import Source

if TYPE_CHECKING:
    from kube.live import Terminal
    from runbooks.triage import Report

BAR_WIDTH = 10


class _Superseded(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Survey:
    place: Place | None = None
    report: "Report | None" = None
    busy: bool = True
    verdict: str = ""
    warnings: tuple[str, ...] = ()
    error: str = ""

    def again(self) -> "Survey":
        return Survey(self.place)

    def failed(self, error: str) -> "Survey":
        return Survey(self.place, busy=False, error=error)

    @property
    def headline(self) -> str:
        if self.error:
            return "Nothing was checked"
        return self.verdict.rstrip(".") or ("Looking…" if self.report else "Connecting…")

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
def surveyed(
    source: Source, terminal: "Terminal | None", progress: Callable[[Survey], bool]
) -> Survey:
    """Blocks. It gives up once `progress` returns False."""
    survey = Survey()

    def advance(report: "Report") -> None:
        if not progress(_with_report(survey, report)):
            raise _Superseded

    try:
        session = source.session(terminal)
        warnings = dict.fromkeys(map(str, [*session.catalog.problems, *source.setup.warnings]))
        survey = Survey(Place.of(session), warnings=tuple(warnings))
        progress(survey)
        from runbooks.report.findings import verdict
        from runbooks.triage import triage

        with suppress(_Superseded):
            report = triage(session.clusters, session.catalog, advance)
            survey = replace(_with_report(survey, report), busy=False, verdict=verdict(report))
    except Exception as error:
        return survey.failed(explain(error))
    return survey


def _with_report(survey: Survey, report: "Report") -> Survey:
    assert survey.place
    return replace(survey, place=survey.place.located(report.here), report=report)
