"""The `fleetmedic` command, and the one place where errors become exit codes."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from kube.errors import KubeError
from kube.text.redaction import redact_text
from runbooks import __version__
from runbooks.core.errors import UserError
from tui.cli import audit, authoring, library, runs, screens, training, triage
from tui.cli import export as saving
from tui.cli.help import list_commands, point_to_common_options
from tui.cli.options import common_options
from tui.cli.output import say

BAD_USAGE = 2
INTERRUPTED = 130


@contextmanager
def _cleaned_usage_errors() -> Iterator[None]:
    """Click repeats what was typed or pasted, as it is."""
    try:
        yield
    except click.UsageError as error:
        if (message := redact_text(error.format_message())) == error.format_message():
            raise
        raise click.UsageError(message, error.ctx) from None


class _Root(click.Group):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        list_commands(self, formatter)
        click.Command.format_options(self, ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in ("help", "version") and not ctx.resilient_parsing:
            # They are commands in kubectl.
            self.main([*args[1:], f"--{args[0]}"], prog_name=ctx.info_name)
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _cleaned_usage_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _cleaned_usage_errors():
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            say("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)
        except (UserError, KubeError) as error:
            say(f"fleetmedic: {error}", "bad", err=True)
        except Exception as error:
            from tui.crash import report_crash

            say(report_crash(error), "bad", err=True)
        raise click.exceptions.Exit(BAD_USAGE)


@click.group(
    cls=_Root, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@common_options
@click.version_option(__version__, message="fleetmedic %(version)s")
@click.pass_context
def fleetmedic(ctx: click.Context) -> None:
    """Find and fix incidents in Rancher Fleet, one guarded step at a time.

    Without a command it opens on triage. `fleetmedic demo` needs no cluster.
    """
    if ctx.invoked_subcommand is None:
        screens.open_triage()


for _module in (audit, authoring, library, runs, saving, screens, training, triage):
    for _command in _module.COMMANDS:
        fleetmedic.add_command(_command)
        point_to_common_options(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A locale without UTF-8 must not turn an accent in a log into a crash.
            stream.reconfigure(errors="backslashreplace")
    fleetmedic(prog_name="fleetmedic")
