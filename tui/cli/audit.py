"""`audit list`, `audit show` and `audit verify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from runbooks.core.clock import format_time
from runbooks.core.wording import count
from tui.cli.options import read_settings
from tui.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from runbooks.journal.history import RunSummary
    from tui.settings import Settings


simulated_option = click.option(
    "--simulated", is_flag=True, help="Use the audit file of demos and drills."
)


def journal_path(settings: "Settings", simulated: bool) -> Path:
    path = settings.simulated_path if simulated else settings.audit_path
    warn(settings.warnings)
    return path


@click.group()
def audit() -> None:
    """Read and check the audit file."""


@audit.command("list")
@simulated_option
def list_(simulated: bool) -> None:
    """List the runs, oldest first."""
    from runbooks.journal.history import list_runs

    settings = read_settings("json")
    path = journal_path(settings, simulated)
    runs = list_runs(path)
    if settings.flags.output == "json":
        print_json([_listed(run) | _added(run) for run in runs])
    elif runs:
        rows = [_listed(run) | _for_people(run) for run in runs]
        print_table([key.upper() for key in rows[0]], [list(row.values()) for row in rows])
    else:
        say(f"{path} contains no runs yet.", err=True)


@audit.command()
@click.argument("run")
@simulated_option
def show(run: str, simulated: bool) -> None:
    """Show everything that a run recorded. RUN is an id, a unique prefix or `last`."""
    from runbooks.journal.history import load_run
    from tui.cli.headless import print_record
    from tui.cli.run_json import run_json

    settings = read_settings("json")
    state = load_run(journal_path(settings, simulated), run)
    if settings.flags.output == "json":
        print_json(run_json(state) | {"records": state.records})
        return
    for record in state.records:
        print_record(record, state)
    for write in state.writes.values():
        if not write.end:
            say(f"Write to {write.intent.change.object}: outcome unknown.", "bad", indent=2)
    if not state.ended:
        say(f"\nThis run is unfinished. To continue: {state.command('resume')}", "warning")


@audit.command()
@click.option("--head", default="", metavar="HASH", help="A hash that must be in the chain.")
@simulated_option
def verify(head: str, simulated: bool) -> None:
    """Check that no record was edited, removed or reordered."""
    from runbooks.journal.chain import verify_chain

    settings = read_settings("json")
    path = journal_path(settings, simulated)
    report = verify_chain(path, head.strip())
    if settings.flags.output == "json":
        print_json({"file": str(path), "ok": not report.faults, **vars(report)})
    else:
        for text in report.notes:
            say(f"{path}: {text}", "warning")
        for text in report.faults:
            say(f"{path}: {text}", "bad")
        verdict = "BROKEN" if report.faults else "intact"
        say(f"The chain of {count(report.records, 'record')} is {verdict}. Head: {report.head}")
    click.get_current_context().exit(1 if report.faults else 0)


def _listed(run: "RunSummary") -> dict[str, object]:
    return {
        "run": run.id,
        "started": format_time(run.time),
        "runbook": run.started.runbook,
        "context": run.started.cluster.context,
        "mode": "simulated" if run.started.scenario else run.started.mode,
        "writes": len(run.writes),
        "outcome": run.outcome.value if run.outcome else "unfinished",
    }


def _added(run: "RunSummary") -> dict[str, object]:
    score = run.score
    points = {"points": score and score.points, "out_of": score and score.out_of}
    drill = {"scenario": run.drill or None, **points} if run.started.is_drill else None
    return {"imported": run.imported, "drill": drill}


def _for_people(run: "RunSummary") -> dict[str, object]:
    """A drill's outcome is that of its simulated incident, and would pass for the trainee's."""
    if run.started.is_drill:
        return {"runbook": run.name, "outcome": run.state}
    return {"mode": "imported"} if run.imported else {}
