"""`run`, `resume` and `undo`."""

from collections.abc import Callable
from typing import Any

import click

from runbooks.core.model import RunRequest
from tui.cli import screens
from tui.cli.completion import runbook_ids
from tui.cli.options import F, Seconds, common_options, read_settings


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    if not all("=" in each for each in given):
        raise click.BadParameter("write KEY=VALUE.")
    return tuple((key.strip(), value) for key, _, value in (each.partition("=") for each in given))


def _many(flag: str, metavar: str, help_text: str, *names: str, **more: Any) -> Callable[[F], F]:
    return click.option(flag, *names, metavar=metavar, multiple=True, help=help_text, **more)


def _run_options(function: F) -> F:
    options: list[Callable[[F], F]] = [
        click.option("--headless", is_flag=True, help="No TUI. Only approved fixes are applied."),
        _many("--approve", "STEP", "Apply this fix step. Repeatable."),
        click.option("--wait", type=Seconds(), metavar="SECONDS", help="Cap each verification."),
        _many("--acknowledge", "RISK", "Accept a named risk, on the record."),
        _many("--vouch", "CONTEXT", "Say that it is the target's cluster, where nothing shows it."),
        common_options,
    ]
    for option in reversed(options):
        function = option(function)
    return function


def _set_option(function: F) -> F:
    return _many("--set", "KEY=VALUE", "Answer a question.", "inputs", callback=_pairs)(function)


@click.command()
@click.argument("name", metavar="ID", shell_complete=runbook_ids)
@_many("--target", "NAMESPACE/NAME", "By default, all that it detects. Repeatable.", "targets")
@_set_option
@_run_options
def run(headless: bool, **given: Any) -> None:
    """Work one runbook, step by step. `triage` and `list` give its ID."""
    _work(RunRequest("run", **given), headless)


@click.command()
@click.argument("name", metavar="RUN")
@_set_option
@_run_options
def resume(headless: bool, **given: Any) -> None:
    """Go on with a run. RUN is an id, a unique prefix or `last`."""
    _work(RunRequest("resume", **given), headless)


@click.command()
@click.argument("name", metavar="RUN")
@_run_options
def undo(headless: bool, **given: Any) -> None:
    """Take back a run's writes. RUN is an id, a unique prefix or `last`."""
    _work(RunRequest("undo", **given), headless)


def _work(request: RunRequest, headless: bool) -> None:
    settings = read_settings("json")
    if headless:
        from tui.cli.headless import work_headless

        code = work_headless(settings, request)
    elif (
        request.approve or request.acknowledge or request.vouch or settings.flags.output != "table"
    ):
        raise click.UsageError("--approve, --acknowledge, --vouch and -o need --headless. Add it.")
    else:
        code = screens.open_run(settings, request)
    click.get_current_context().exit(code)


COMMANDS = [run, resume, undo]
