"""`trace`."""

import re
from typing import TYPE_CHECKING

import click

from runbooks.core.clock import format_time
from tui.cli.options import parse_seconds, read_settings
from tui.cli.output import print_json, print_sections, say, warn

if TYPE_CHECKING:
    from runbooks.triage.deliveries import Delivery

COULD_NOT_TELL = 3


def _parse_commit(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{4,64}", text := text.strip()):
        raise click.BadParameter("give the commit's hash, or at least its first 4 characters.")
    return text


@click.command()
@click.argument("name", metavar="[KIND/][NAMESPACE/]NAME")
@click.option("--cluster", metavar="NAME", help="Only the deliveries to this cluster.")
@click.option("--commit", type=_parse_commit, metavar="SHA", help="Follow this commit.")
@click.option("--wait", type=parse_seconds, metavar="SECONDS", help="Wait until it is delivered.")
def trace(name: str, cluster: str | None, commit: str | None, wait: float | None) -> None:
    """Show how far a GitRepo, HelmOp, Bundle or Cluster has been deployed, and what blocks it.

    It changes nothing. The exit code is 0 if everything is delivered, 1 if not, 2 after an error,
    and 3 if it could not tell.
    """
    from runbooks.report.deliveries import tally, trace_lines, trace_markdown
    from runbooks.triage import trace as tracing
    from tui.cli.run_json import cluster_json, delivery_json

    settings, told = read_settings("json", "markdown"), [""]
    session = settings.session()
    warn([*settings.catalog.problems, *settings.warnings])

    def show_progress(deliveries: list["Delivery"]) -> None:
        if (line := f"Waiting: {tally(deliveries)}") != told[-1]:
            say(line, "quiet", err=True)
            told.append(line)

    request = tracing.TraceRequest(name, cluster or "", commit or "", wait or 0)
    try:
        result = tracing.trace(session.clusters, session.catalog, request, show_progress)
    except tracing.Unreadable as error:
        say(str(error), "warning", err=True)
        raise click.exceptions.Exit(COULD_NOT_TELL) from None
    flags = settings.repeated_flags(result.here.context)
    if settings.flags.output == "json":
        print_json(
            {
                "deliveries": [delivery_json(each) for each in result.deliveries],
                "unchecked": result.unchecked,
                "notes": result.notes,
                "cluster": cluster_json(result.here),
                "time": format_time(result.time),
            }
        )
    elif settings.flags.output == "markdown":
        click.echo(trace_markdown(result, flags), nl=False)
    else:
        print_sections(trace_lines(result, flags))
    click.get_current_context().exit(result.exit_code)
