"""`remark` and `import`, which add to the audit file and reach no cluster."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runbooks.core.errors import UserError
from runbooks.core.wording import count
from tui.cli.audit import journal_path, simulated_option
from tui.cli.options import read_settings
from tui.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from runbooks.journal.handover import Handover


@click.command()
@click.argument("run")
@click.argument("text", nargs=-1)
@click.option("--ticket", metavar="ID", help="The incident's ticket.")
@click.option("--severity", metavar="TEXT", help="In your team's own terms.")
@click.option("--cause", metavar="TEXT", help="The cause, in your own words.")
@click.option("--impact", metavar="TEXT", help="What users suffered.")
@simulated_option
def remark(run: str, text: tuple[str, ...], simulated: bool, **topics: str | None) -> None:
    """Add a remark, a ticket or a severity to a run's note.

    RUN is an id, a unique prefix or `last`. A later ticket, severity, cause or impact replaces the
    earlier one at the top of the note.
    """
    from runbooks.journal import remarks
    from runbooks.journal.file import Journal
    from runbooks.journal.history import load_run

    settings = read_settings("json")
    events = [remarks.remark_from(" ".join(text))] if text else []
    events += [remarks.remark(x, key) for key in remarks.TOPICS if (x := topics[key]) is not None]
    if not events:
        raise click.UsageError("Give a remark, or one of --ticket, --severity, --cause, --impact.")
    journal = Journal(journal_path(settings, simulated))
    state = load_run(journal.path, run)
    stored = [remarks.add_later(journal, state, each).event for each in events]
    if settings.flags.output == "json":
        print_json({"run": state.id, "remarks": stored})
    else:
        say(f"Added {count(stored, 'remark')} to run {state.id} ({state.started.runbook}).")


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--head", metavar="HASH", help="The hash that the sender's export printed.")
@click.option("--dry-run", is_flag=True, help="Print its whole note, and import nothing.")
def import_(file: Path, head: str | None, dry_run: bool) -> None:
    """Take over an incident from a colleague's hand-over file.

    Its approvals count for nothing here. Every fix and undo gets its guards and a full review.
    """
    from runbooks.journal.file import Journal
    from runbooks.journal.handover import take_in
    from runbooks.journal.history import stored_runs
    from runbooks.report.note import Note

    settings = read_settings("json")
    handover, path = _read(file, head), journal_path(settings, simulated=False)
    runs, changed = handover.runs, []
    note = Note(runs)
    if head is None:
        warn([f"Its head is {handover.head[:16]}. Compare that with the one that the sender has."])
    if not dry_run:
        changed = take_in(Journal(path), handover, datetime.now(UTC), checked=head is not None)
        runs = stored_runs(path, [each.id for each in runs])
        note = Note(runs)
    ids = [each.id for each in runs]
    if settings.flags.output == "json":
        facts = {"runs": ids, "imported": changed, "head": handover.head}
        print_json(facts | {"checked": head is not None, "incident": note.incident})
        return
    click.echo(note.full() if dry_run else note.short(), nl=False)
    if not dry_run:
        done = f"Imported {count(changed, 'run')}." if changed else "It has nothing new."
        say(f"\n{done} A resume uses your own contexts. For the whole note:", err=True)
        say(
            settings.with_flags(f"fleetmedic export {' '.join(ids)}"), "command", indent=2, err=True
        )


def _read(file: Path, head: str | None) -> "Handover":
    from runbooks.journal.handover import unpack

    try:
        with click.open_file(file, "rb") as opened:
            return unpack(opened, "Standard input" if str(file) == "-" else str(file), head)
    except OSError as error:
        raise UserError(f"{file} cannot be read: {error.strerror}. Check the path.") from None
