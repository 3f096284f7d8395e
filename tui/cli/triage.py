"""`triage`."""

import gc
import sys
from typing import TYPE_CHECKING

import click

from tui.cli.options import read_settings
from tui.cli.output import warn

if TYPE_CHECKING:
    from runbooks.triage import Report


@click.command()
def triage() -> None:
    """Check the cluster and list its problems, causes first.

    It changes nothing. The exit code is 0 if nothing is found, 1 if there are findings, 2 after an
    error, and 3 if nothing is found but it could not check everything.
    """
    # The objects read hold no cycles, and scanning them again and again costs a third of the time.
    gc.disable()
    try:
        code = _triage()
    finally:
        # Or they would all be scanned now, and again as the interpreter ends.
        gc.freeze()
        gc.enable()
    click.get_current_context().exit(code)


def _triage() -> int:
    from runbooks import triage as triaging
    from tui.cli.triage_output import PRINTERS

    settings = read_settings("json", "markdown")
    session = settings.session()
    warn([*settings.catalog.problems, *settings.warnings])
    watched = sys.stderr.isatty()
    print_report, detailed = PRINTERS[settings.flags.output]
    try:
        progress = _show_progress if watched else None
        report = triaging.triage(session.clusters, session.catalog, progress, detailed=detailed)
    finally:
        if watched:
            click.echo("\r\x1b[K", nl=False, err=True)
    print_report(report, settings.repeated_flags(report.here.context))
    return report.exit_code


def _show_progress(report: "Report") -> None:
    line = f"Checked {report.done} of {report.total}, found {len(report.findings)}"
    click.echo(f"\r\x1b[K{line}", nl=False, err=True)
