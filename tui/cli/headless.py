"""Runs, resumes or undoes without the TUI, and prints each event as it happens."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from runbooks.core.clock import format_age
from runbooks.core.model import RunRequest
from runbooks.core.wording import count
from runbooks.engine import carry_out
from runbooks.engine.frontend import Answer, Progress, Request, Review
from runbooks.engine.headless import Headless, check_approvals
from runbooks.journal.events import Record, RunEnded
from runbooks.journal.history import load_run
from runbooks.journal.naming import short_names
from runbooks.journal.state import RunState, exit_code
from runbooks.report.digest import Digest
from runbooks.report.narration import Line, narrate
from tui.cli.output import print_json, say, warn
from tui.cli.run_json import run_json
from tui.settings import Settings

PROGRESS_SECONDS = 15

_STDERR = 2


def run_headless(settings: Settings, request: RunRequest) -> int:
    as_json = settings.flags.output == "json"
    session = settings.session(request)
    warn([*settings.catalog.problems, *settings.warnings])
    check_approvals(request.approve, _steps(settings, request))
    frontend = _Printing(
        request.approve,
        request.acknowledge,
        request.vouch,
        patient=request.wait is not None,
        to_stderr=as_json,
        with_flags=settings.with_flags,
    )
    with _stopping_on_signals(frontend.stop):
        try:
            states = carry_out(session, frontend, request)
        finally:
            frontend.flush()
            frontend.account_for_writes()
    if not frontend.shown:
        say(f"Run {states[0].id} has nothing left to do. This was its result:", err=True)
        frontend.show(states[0].last_ending, states[0])
    if as_json:
        print_json(run_json(states[0]) | {"linked": [run_json(each) for each in states[1:]]})
    return exit_code(states)


def print_record(record: Record, state: RunState, *, err: bool = False) -> None:
    _print_lines(narrate(record, state), first=record is state.records[0], err=err)


def _print_lines(lines: Iterable[Line], *, first: bool = False, err: bool) -> None:
    for tone, text in lines:
        if tone == "heading" and not first:
            say(err=err)
        say(text, tone, indent={"heading": 0, "command": 4}.get(tone, 2), err=err)


def _steps(settings: Settings, request: RunRequest) -> dict[str, str]:
    if request.verb == "run":
        return {step.id: step.kind for step in settings.catalog[request.name].runbook.steps}
    state = load_run(settings.audit_path, request.name)
    known = state.started.runbook in settings.catalog
    current = settings.catalog.working(state.started.runbook).runbook.steps if known else []
    return {step.id: step.kind for step in state.steps} | {step.id: step.kind for step in current}


@dataclass
class _Printing(Headless):
    """A closed terminal or pipe must not stop a run between a write and its record."""

    to_stderr: bool = False
    with_flags: Callable[[str], str] = str
    shown: RunState | None = None
    _digest: Digest = field(default_factory=Digest)
    _last_progress: tuple[str, int] = ("", 0)
    _last_errors: tuple[str, ...] = ()

    def show(self, record: Record, state: RunState) -> None:
        super().show(record, state)
        self.shown = state
        lines = self._digest.add(self._runnable(record), state)
        with self._unless_closed(err=self.to_stderr):
            _print_lines(lines, first=record is state.records[0], err=self.to_stderr)

    def flush(self) -> None:
        if self.shown:
            with self._unless_closed(err=self.to_stderr):
                _print_lines(self._digest.flush(self.shown), err=self.to_stderr)

    def _runnable(self, record: Record) -> Record:
        """The command that follows must work as printed. The file keeps it without flags."""
        ended = record.event
        if not (isinstance(ended, RunEnded) and ended.next):
            return record
        return replace(record, event=replace(ended, next=self.with_flags(ended.next)))

    def decide(self, request: Request) -> Answer:
        self.flush()
        answer = super().decide(request)
        if isinstance(request, Review) and request.step not in self.approve:
            with self._unless_closed(err=True):
                hint = f"To apply it without the TUI, add: --headless --approve {request.step}"
                say(hint, "quiet", indent=2, err=True)
        return answer

    def account_for_writes(self) -> None:
        """A run that is cut short by an error or a second Ctrl-C still says what it wrote."""
        state = self.shown
        if not state or state.ended or not state.writes:
            return
        applied = [each for each in state.writes.values() if each.outcome == "applied"]
        with self._unless_closed(err=True):
            for write in state.writes.values():
                if write.outcome == "unknown":
                    say(f"Write to {write.intent.change.object}: outcome unknown.", "bad", err=True)
            done = f"This run is unfinished, with {count(applied, 'change')} known to be applied."
            again = self.with_flags(f"fleetmedic resume {state.id}")
            say(f"{done} To continue: {again}", "warning", err=True)

    def keep_waiting(self, progress: Progress) -> bool:
        assert self.shown
        self.flush()
        stage = next((each for each in reversed(progress.stages) if each.seen != "present"), None)
        awaited = stage.see + (stage.reason and f" ({stage.reason})") if stage else "a stable state"
        moment = (progress.step, int(progress.elapsed // PROGRESS_SECONDS))
        with self._unless_closed(err=True):
            if moment != self._last_progress:
                clock = f"{format_age(progress.elapsed)} of {format_age(progress.limit)}"
                left = short_names(progress.waiting_for, self.shown, 3)
                say(f"Waiting ({clock}, {left}) for: {awaited}", "quiet", indent=2, err=True)
            for error in progress.errors:
                if error not in self._last_errors:
                    say(error, "bad", indent=2, err=True)
        self._last_progress, self._last_errors = moment, tuple(progress.errors)
        return True

    @contextmanager
    def _unless_closed(self, *, err: bool) -> Iterator[None]:
        try:
            yield
        except OSError:
            self.stop.set()
            # Else Python fails on what is left in the buffer, and exits with a code of its own.
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), (sys.stderr if err else sys.stdout).fileno())


@contextmanager
def _stopping_on_signals(stop: threading.Event) -> Iterator[None]:
    """The first signal lets a write in flight finish and be recorded. A second one does not."""

    def handle(number: int, _: object) -> None:
        if stop.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        stop.set()
        # The signal may have come in the middle of a print, so the stream itself is not safe.
        with suppress(OSError):
            os.write(_STDERR, b"Stopping after the current request. Press Ctrl-C to quit now.\n")

    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    # Under nohup the hang-up is meant to be ignored.
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
