"""The commands that open the TUI."""

import gc
import sys
from typing import TYPE_CHECKING, NoReturn, cast

import click

from runbooks.core.errors import UserError
from tui.cli.options import read_settings

if TYPE_CHECKING:
    from runbooks.core.model import RunRequest
    from tui.sessions import SessionFactory
    from tui.settings import Settings
    from tui.training.drills import Exercise


def open_triage() -> NoReturn:
    from tui.sessions import RealSessions

    _need_terminal("`fleetmedic triage` prints the findings without one.")
    _open(RealSessions(read_settings()))


def open_run(settings: "Settings", request: "RunRequest") -> NoReturn:
    from runbooks.journal.history import load_run
    from tui.sessions import RealSessions

    # A misspelt name is better said here than on a screen that must then be closed.
    if request.verb == "run":
        settings.catalog[request.name]
    else:
        load_run(settings.audit_path, request.name)
    _need_terminal("Add --headless to run without one.")
    _open(RealSessions(settings), request)


@click.command()
@click.argument("scenario", required=False)
def demo(scenario: str | None) -> None:
    """Try a simulated incident. It needs no cluster, and reads no kubeconfig.

    SCENARIO can be any runbook's id. Without it, you choose from a list.
    """
    from tui.sessions import DemoSessions, scenario_named

    settings = read_settings()
    playing = scenario_named(settings, scenario) if scenario else None
    _need_terminal("`fleetmedic test` runs the scenarios without one.")
    _open(DemoSessions(settings, playing))


@click.command()
@click.argument("name", metavar="[SCENARIO]", required=False)
@click.option("--lesson", is_flag=True, help="Learn how Fleet works, in five minutes.")
@click.option("--mystery", is_flag=True, help="Start a random drill. Maybe nothing is broken.")
@click.option("--exam", is_flag=True, help="Play unnamed incidents, and get a grade.")
@click.option("--report", is_flag=True, help="Print scores, dates, times and weak stages.")
@click.option("--live", is_flag=True, help="Run a runbook on a real cluster, read-only.")
@click.option("--target", "targets", metavar="NAMESPACE/NAME", multiple=True, help="For --live.")
@click.option("--seed", type=click.IntRange(0, 10**9), metavar="N", help="Repeat an attempt.")
def train(
    name: str | None,
    report: bool,
    live: bool,
    targets: tuple[str, ...],
    seed: int | None,
    **exercises: bool,
) -> None:
    """Practise for being on call. It never changes a real cluster.

    Drills are simulated, and read no kubeconfig. With --live, name a runbook, not a scenario.
    --report takes -o markdown and -o json.
    """
    chosen = [each for each in ("lesson", "mystery", "exam") if exercises[each]]
    if len(chosen) + report + bool(live or name) > 1:
        raise click.UsageError(
            "Give only one of SCENARIO, --lesson, --mystery, --exam, --report and --live."
        )
    if targets and not (live and name):
        raise click.UsageError("--target is for `train --live RUNBOOK`.")
    if report:
        from tui.cli.progress import print_progress

        if seed is not None:
            raise click.UsageError("--seed is for playing, and not for --report. Remove it.")
        print_progress(read_settings("json", "markdown"))
        return
    from tui.cli.launch import launch
    from tui.training.app import drills_app, guided_app

    if live:
        app = guided_app(read_settings(), name, targets, seed)
    else:
        app = drills_app(
            read_settings(), name, cast("Exercise", chosen[0]) if chosen else None, seed
        )
    _need_terminal("`fleetmedic show ID` prints a runbook without one.")
    launch(app)


def _need_terminal(advice: str) -> None:
    # Textual draws on standard error.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise UserError(f"The TUI needs a terminal, but input or output is redirected. {advice}")


def _open(sessions: "SessionFactory", request: "RunRequest | None" = None) -> NoReturn:
    # Imports leave no garbage, and looking for some only delays the first frame.
    gc.disable()
    from tui.app import Fleetmedic
    from tui.cli.launch import launch

    app = Fleetmedic(sessions, request)
    gc.freeze()
    gc.enable()
    launch(app)
