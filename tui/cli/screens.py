"""The commands that open the TUI."""

import gc
import sys
from typing import TYPE_CHECKING, NoReturn

import click

from runbooks.core.errors import UserError
from tui.cli.options import common_options, read_settings

if TYPE_CHECKING:
    from runbooks.core.model import RunRequest
    from tui.sessions import SessionFactory
    from tui.settings import Settings


def open_triage() -> NoReturn:
    from tui.sessions import RealSessions

    need_terminal("`fleetmedic triage` prints the findings without one.")
    _open(RealSessions(read_settings()))


def open_run(settings: "Settings", request: "RunRequest") -> NoReturn:
    from runbooks.journal.history import load_run
    from tui.sessions import RealSessions

    # A misspelt name is better said here than on a screen that must then be closed.
    if request.verb == "run":
        settings.catalog[request.name]
    else:
        load_run(settings.audit_path, request.name)
    need_terminal("Add --headless to work without one.")
    _open(RealSessions(settings), request)


@click.command()
@click.argument("scenario", required=False)
@common_options
def demo(scenario: str | None) -> None:
    """Work a simulated incident. It needs no cluster, and reads no kubeconfig.

    Each runbook's id is also a SCENARIO. Without one, you choose from a list.
    """
    from tui.sessions import DemoSessions, scenario_named

    settings = read_settings()
    playing = scenario_named(settings, scenario) if scenario else None
    need_terminal("`fleetmedic test` plays the scenarios without one.")
    _open(DemoSessions(settings, playing))


def need_terminal(advice: str) -> None:
    # Textual draws on standard error.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise UserError(f"The TUI needs a terminal, and input or output is redirected. {advice}")


def _open(sessions: "SessionFactory", request: "RunRequest | None" = None) -> NoReturn:
    # Imports leave no garbage, and looking for some only delays the first frame.
    gc.disable()
    from tui.app import Fleetmedic
    from tui.cli.launch import launch

    app = Fleetmedic(sessions, request)
    gc.freeze()
    gc.enable()
    launch(app)


COMMANDS = [demo]
