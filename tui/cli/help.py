"""Help that starts with what matters on call: the commands, by purpose."""

import click

SECTIONS = {
    "On call": ("triage", "search", "run", "resume", "undo", "export"),
    "Without a cluster": ("demo", "train", "list", "show"),
    "Records": ("audit", "snapshot"),
    "Writing runbooks": ("new", "lint", "test", "schema"),
}


def list_commands(group: click.Group, formatter: click.HelpFormatter) -> None:
    column = max(map(len, group.commands))
    for title, names in SECTIONS.items():
        with formatter.section(title):
            formatter.write_dl(
                [(x.ljust(column), group.commands[x].get_short_help_str(200)) for x in names]
            )


def point_to_common_options(command: click.Command) -> None:
    command.epilog = (
        "`fleetmedic --help` explains the options of every command, such as --context, --from,"
        " --read-only and -o."
    )
    for each in getattr(command, "commands", {}).values():
        point_to_common_options(each)
