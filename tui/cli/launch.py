"""Runs the app as a process. However it ends, a write in flight is first recorded."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from runbooks.journal.state import exit_code
from tui.app import Fleetmedic
from tui.cli.output import say
from tui.errors import report_crash

FAILED = 2


class _Lender:
    """Lends the terminal to a kubeconfig's exec plugin, which may ask for a password or a code.

    It is a `kube.live.Terminal`. Call it from any thread but the app's.
    """

    def __init__(self, app: Fleetmedic) -> None:
        self._app = app
        self._turn = threading.Lock()

    @property
    def lent(self) -> bool:
        return self._turn.locked()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        lent, returned = threading.Event(), threading.Event()

        def step_aside() -> None:
            # This blocks the app on purpose: it must not draw while the plugin has the terminal.
            with self._app.suspend():
                print("fleetmedic: running the kubeconfig's login command.", file=sys.stderr)
                lent.set()
                returned.wait()

        with self._turn:
            try:
                # Once the app has closed, the terminal is free as it is.
                if self._app.call_later(step_aside):
                    while self._app.is_running and not lent.wait(0.1):
                        pass
                yield
            finally:
                returned.set()


def launch(app: Fleetmedic) -> NoReturn:
    app.sessions.settings.terminal = lender = _Lender(app)
    signal.signal(signal.SIGTERM, lambda number, _: _ask_to_quit(app, lender, number))
    signal.signal(signal.SIGINT, lambda number, _: _ask_to_quit(app, lender, number))
    signal.signal(signal.SIGHUP, lambda number, _: _hang_up(app, number))
    # A key's echo needs the interpreter's lock several times, while a round of triage holds it.
    sys.setswitchinterval(0.001)
    app.run()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if app.writing:
        say("Waiting to record the result of a change. Ctrl-C leaves it unknown.", err=True)
    with suppress(KeyboardInterrupt):
        _finish_runs(app)
    _print_summary(app)
    code = _exit_code(app)
    if threading.active_count() > 1:
        # Python would wait for each read that is still hanging.
        sys.stdout.flush()
        os._exit(code)
    sys.exit(code)


def _ask_to_quit(app: Fleetmedic, lender: _Lender, number: int) -> None:
    # While a login command has the terminal, Ctrl-C is meant for it.
    if not (number == signal.SIGINT and lender.lent):
        app.stop_runs()
        with suppress(RuntimeError):
            asyncio.get_running_loop().call_soon_threadsafe(app.exit, None, 128 + number)


def _hang_up(app: Fleetmedic, number: int) -> None:
    """There is no terminal to restore, and Textual would block forever in drawing on it."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    _finish_runs(app)
    os._exit(128 + number)


def _finish_runs(app: Fleetmedic) -> None:
    app.stop_runs()
    for frontend in app.frontends:
        frontend.join()


def _print_summary(app: Fleetmedic) -> None:
    """The screen is gone, so this is what stays in the terminal."""
    latest = {state.id: state for frontend in app.frontends for state in frontend.states}
    for state in latest.values():
        outcome = state.ended.outcome.words if state.ended else "unfinished"
        writes = [write.outcome for write in state.writes.values()]
        parts = [f"Run {state.id} ({state.started.runbook}): {outcome}."]
        parts += [f"Changes {x}: {writes.count(x)}." for x in dict.fromkeys(writes)]
        if state.simulated:
            parts.append("It was simulated.")
        say(" ".join(parts), err=True)
        verb = "resume" if state.can_resume and not state.read_only else "export"
        words = f"export {state.id} --simulated" if state.simulated else f"{verb} {state.id}"
        command = app.sessions.settings.with_flags(f"fleetmedic {words}")
        say(f"Next: {command}", "command", indent=2, err=True)
    if app.crash:
        say(report_crash(app.crash), "bad", err=True)
    elif app.request and app.frontends and app.frontends[0].error:
        say(f"fleetmedic: {app.frontends[0].error}", "bad", err=True)


def _exit_code(app: Fleetmedic) -> int:
    """If the app was opened on a run, the same code as with --headless."""
    if app.crash or (app.request and app.frontends and app.frontends[0].error):
        return FAILED
    if app.return_code or not app.request:
        return app.return_code or 0
    states = [state for frontend in app.frontends for state in frontend.states]
    return exit_code([state for state in reversed(states) if state.id == states[0].id])
