"""`train --report`."""

import click

from runbooks.training import progress
from runbooks.training.record import read_records
from tui.cli.output import print_json, print_table, say, warn
from tui.settings import Settings


def print_progress(settings: Settings) -> None:
    """A lead may read a file that several logins have written to."""
    path = settings.simulated_path
    warn(settings.warnings)
    trainees = [progress.progress_of(*each) for each in sorted(read_records(path).items())]
    if settings.flags.output == "json":
        print_json({"trainees": trainees})
    elif not trainees:
        say(f"{path} has no lesson, drill or exam. Start with `fleetmedic train`.", err=True)
    elif settings.flags.output == "markdown":
        click.echo("\n".join(map(progress.progress_markdown, trainees)), nl=False)
    else:
        for number, each in enumerate(trainees):
            say("\n" * bool(number) + f"Training of {each.trainee}", "heading")
            say("\n".join(progress.summary(each)), indent=2)
            for title, columns, rows in progress.sections(each):
                say(f"\n{title}", "heading")
                print_table([column.upper() for column in columns], rows)
