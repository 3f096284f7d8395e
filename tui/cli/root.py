"""The `fleetmedic` command, and the one place where errors become exit codes."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import click

from kube.errors import KubeError, NoKubeconfig
from kube.text.redaction import redact_text
from runbooks import __version__
from runbooks.core.errors import UserError
from tui.cli import (
    audit,
    authoring,
    export,
    learn,
    library,
    notes,
    runs,
    screens,
    trace,
    triage,
    upgrade,
)
from tui.cli.options import COMMON_OPTIONS
from tui.cli.output import say

BAD_USAGE = 2
INTERRUPTED = 130

# The help lists the commands by purpose, and starts with what matters on call.
_SECTIONS: dict[str, list[click.Command]] = {
    "On call": [
        triage.triage,
        trace.trace,
        library.search,
        runs.run,
        runs.resume,
        runs.undo,
        notes.remark,
        export.export,
        notes.import_,
    ],
    "Before a change": [upgrade.upgrade_check],
    "Without a cluster": [screens.demo, screens.train, library.list_, library.show],
    "Records": [audit.audit, export.snapshot],
    "Writing runbooks": [
        learn.learn,
        authoring.new,
        authoring.lint,
        authoring.test,
        authoring.schema,
    ],
}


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
        column = max(map(len, self.commands))
        for title, commands in _SECTIONS.items():
            rows = [(f"{each.name:<{column}}", each.get_short_help_str(200)) for each in commands]
            with formatter.section(title):
                formatter.write_dl(rows)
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
        except NoKubeconfig as error:
            demo = "To try fleetmedic without a cluster, run `fleetmedic demo`."
            say(f"fleetmedic: {error} {demo}", "bad", err=True)
        except (UserError, KubeError) as error:
            say(f"fleetmedic: {error}", "bad", err=True)
        except Exception as error:
            from tui.errors import report_crash

            say(report_crash(error), "bad", err=True)
        raise click.exceptions.Exit(BAD_USAGE)


@click.group(
    cls=_Root,
    params=[*COMMON_OPTIONS],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="fleetmedic %(version)s")
@click.pass_context
def fleetmedic(ctx: click.Context) -> None:
    """Find and fix incidents in Rancher Fleet, one checked step at a time.

    Without a command, it opens the triage screen. `fleetmedic demo` needs no cluster.
    """
    if ctx.invoked_subcommand is None:
        screens.open_triage()


def _add_common_options(command: click.Command) -> None:
    command.params += COMMON_OPTIONS
    command.epilog = (
        "`fleetmedic --help` lists the options that all commands share, such as --context,"
        " --from, --read-only and -o."
    )
    for each in getattr(command, "commands", {}).values():
        _add_common_options(each)


for _command in chain(*_SECTIONS.values()):
    fleetmedic.add_command(_command)
    _add_common_options(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A locale without UTF-8 must not turn an accent in a log into a crash.
            stream.reconfigure(errors="backslashreplace")
    fleetmedic(prog_name="fleetmedic")
