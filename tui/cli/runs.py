"""`run`, `resume` and `undo`."""

from typing import Any

import click

from runbooks.core.model import RunRequest
from tui.cli import screens
from tui.cli.library import runbook_ids
from tui.cli.options import parse_seconds, read_settings


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    if not all("=" in each for each in given):
        raise click.BadParameter("use the form KEY=VALUE.")
    return tuple((key.strip(), value) for key, _, value in (each.partition("=") for each in given))


def _many(*names: str, **settings: Any) -> click.Option:
    return click.Option(names, multiple=True, **settings)


_TARGET = _many(
    "--target",
    "targets",
    metavar="NAMESPACE/NAME",
    help="The object to run on. Default: all that are detected. Repeatable.",
)
_SET = _many("--set", "inputs", metavar="KEY=VALUE", callback=_pairs, help="Answer a question.")
_RUN_OPTIONS = (
    click.Option(["--headless"], is_flag=True, help="No TUI. Only approved fixes are applied."),
    _many("--approve", metavar="STEP", help="Apply this fix step. Repeatable."),
    click.Option(
        ["--wait"], type=parse_seconds, metavar="SECONDS", help="Time limit per verification."
    ),
    _many("--acknowledge", metavar="RISK", help="Accept this risk. Your decision is recorded."),
    _many(
        "--vouch",
        metavar="CONTEXT",
        help="Confirm that this context is the target's cluster, if fleetmedic could not check it.",
    ),
)


@click.command(params=[_TARGET, _SET, *_RUN_OPTIONS])
@click.argument("name", metavar="ID", shell_complete=runbook_ids)
def run(headless: bool, **given: Any) -> None:
    """Run a runbook, step by step. `triage` and `list` show the IDs."""
    _start(RunRequest("run", **given), headless)


@click.command(params=[_SET, *_RUN_OPTIONS])
@click.argument("name", metavar="RUN")
def resume(headless: bool, **given: Any) -> None:
    """Resume a run. RUN is an id, a unique prefix or `last`."""
    _start(RunRequest("resume", **given), headless)


@click.command(params=[*_RUN_OPTIONS])
@click.argument("name", metavar="RUN")
def undo(headless: bool, **given: Any) -> None:
    """Undo the changes of a run. RUN is an id, a unique prefix or `last`."""
    _start(RunRequest("undo", **given), headless)


def _start(request: RunRequest, headless: bool) -> None:
    settings = read_settings("json")
    if headless:
        from tui.cli.headless import run_headless

        click.get_current_context().exit(run_headless(settings, request))
    elif (
        request.approve or request.acknowledge or request.vouch or settings.flags.output != "table"
    ):
        raise click.UsageError("--approve, --acknowledge, --vouch and -o need --headless. Add it.")
    else:
        screens.open_run(settings, request)
