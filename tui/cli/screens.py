"""The commands that open the TUI."""

import gc
import sys
from typing import TYPE_CHECKING, NoReturn

import click

from runbooks.core.errors import UserError
from tui.cli.options import common_options, setup

if TYPE_CHECKING:
    from tui.job import Job
    from tui.setup import Setup
    from tui.sources import Source


def open_triage() -> NoReturn:
    from tui.sources import Clusters

    need_terminal("`fleetmedic triage` prints the findings without one.")
    _open(Clusters(setup()))


def open_run(chosen: "Setup", job: "Job") -> NoReturn:
    from runbooks.journal.history import load_run
    from tui.sources import Clusters

    # A misspelt name is better said here than on a screen that must then be closed.
    if job.verb == "run":
        chosen.catalog[job.name]
    else:
        load_run(chosen.audit_path, job.name)
    need_terminal("Add --headless to work without one.")
    _open(Clusters(chosen), job)


@click.command()
@click.argument("scenario", required=False)
@common_options
def demo(scenario: str | None) -> None:
    """Work a simulated incident. It needs no cluster, and reads no kubeconfig.

    Each runbook's id is also a SCENARIO. Without one, you choose from a list.
    """
    from tui.sources import Demo, scenario_named

    chosen = setup()
    playing = scenario_named(chosen, scenario) if scenario else None
    need_terminal("`fleetmedic test` plays the scenarios without one.")
    _open(Demo(chosen, playing))


def need_terminal(advice: str) -> None:
    # Textual draws on standard error.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise UserError(f"The TUI needs a terminal, and input or output is redirected. {advice}")


def _open(source: "Source", job: "Job | None" = None) -> NoReturn:
    # Imports leave no garbage, and looking for some only delays the first frame.
    gc.disable()
    from tui.app import Fleetmedic
    from tui.launch import launch

    app = Fleetmedic(source, job)
    gc.freeze()
    gc.enable()
    launch(app)


COMMANDS = [demo]
