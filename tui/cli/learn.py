"""`learn`."""

import shlex

import click

from runbooks.core.errors import UserError
from tui import locations
from tui.cli.options import read_settings
from tui.cli.output import print_json, say, warn


@click.command()
@click.argument("name", metavar="ID")
@click.option("--run", metavar="RUN", help="Learn from this run, and not from the cluster.")
@click.option("--simulated", is_flag=True, help="The run is that of a demo or a drill.")
@click.option("--target", default="", metavar="NAME", help="Which finding, if there are several.")
@click.option("--cause", default="", metavar="TEXT", help="What triage should name as the cause.")
@click.option("--do", default="", metavar="TEXT", help="What to do about it.")
@click.option("--extends", default="", metavar="RUNBOOK", help="Add the case to this runbook.")
def learn(
    name: str, run: str | None, simulated: bool, target: str, cause: str, do: str, extends: str
) -> None:
    """Save an incident as a case and a drill, so that triage names its cause next time.

    It takes a finding of triage, or a run. The files go to --runbooks DIR, or your own folder. It
    changes nothing on a cluster, and overwrites no file.
    """
    from runbooks.authoring.learning import incident, writing
    from runbooks.journal.history import load_run

    settings = read_settings("json")
    if run is None and simulated:
        raise UserError("--simulated says where to find a run. Add --run RUN, or remove it.")
    if run is not None and settings.flags.dumps:
        raise UserError("--run and --from are two sources to learn from. Remove one.")
    folder = settings.flags.runbooks[-1] if settings.flags.runbooks else locations.user_runbooks()
    # It is made when the files are written.
    settings.runbook_folders = [x for x in settings.runbook_folders if x != folder or x.exists()]
    catalog, wishes = settings.catalog, writing.Wishes(name.strip(), extends.strip(), cause, do)
    writing.check_wishes(wishes, folder, catalog)
    if run is None:
        found = incident.of_finding(settings.session().clusters, catalog, target)
    else:
        audit_file = settings.simulated_path if simulated else settings.audit_path
        found = incident.of_run(load_run(audit_file, run), target)
    warn([*catalog.problems, *settings.warnings])
    learned = writing.learn(found, wishes, folder, catalog)
    files = [str(each) for each in (learned.case, learned.scenario) if each]
    if settings.flags.output == "json":
        print_json(
            {
                "files": files,
                "runbook": learned.runbook,
                "case": wishes.id if learned.case else None,
                "scenario": wishes.id if learned.scenario else None,
                "missing": learned.missing,
            }
        )
        return
    if learned.case:
        say(f"Wrote {learned.case}, a case for {learned.runbook}. It matches: {learned.pattern}")
    if learned.scenario:
        say(f"Wrote {learned.scenario}, a test and a drill.")
    for reason in learned.missing:
        say(reason, "warning")
    say("Secrets are redacted, but not names and addresses. Read the files before you share them.")
    commands = [["lint", str(folder)], ["test", str(folder)]]
    commands += [["train", wishes.id, "--runbooks", str(folder)]] if learned.scenario else []
    for words in commands:
        say(shlex.join(["fleetmedic", *words]), "command", indent=2)
