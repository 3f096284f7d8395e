"""`export` and `snapshot`, which save something for other people."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runbooks.core.clock import format_time
from runbooks.core.errors import UserError
from runbooks.core.wording import count
from tui.cli.audit import journal_path, simulated_option
from tui.cli.options import read_settings
from tui.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from tui.settings import Settings

_force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


@click.command()
@click.argument("run")
@click.option("--file", type=click.Path(path_type=Path), help="Default: standard output.")
@_force_option
@simulated_option
def export(run: str, file: Path | None, force: bool, simulated: bool) -> None:
    """Write a run's incident note in Markdown. RUN is an id, a unique prefix or `last`."""
    from runbooks.journal.history import load_run
    from runbooks.report.note import incident_note

    settings = read_settings("json", "markdown")
    state = load_run(journal_path(settings, simulated), run)
    note = incident_note(state)
    saved = file if file and str(file) != "-" else None
    if saved:
        _check_destination(saved, settings, force)
        _write(saved, note)
        say(f"Saved the note of run {state.id} to {saved}.", err=True)
    if settings.flags.output == "json":
        print_json({"run": state.id, "file": saved and str(saved), "note": note})
    elif not saved:
        click.echo(note, nl=False)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@_force_option
def snapshot(file: Path, force: bool) -> None:
    """Save redacted cluster data to a file. Anyone can then read it with --from."""
    from runbooks.triage.snapshot import take_snapshot

    settings = read_settings("json")
    if str(file) == "-":
        raise UserError("A snapshot needs a file. Name one, such as fleet.json.gz.")
    _check_destination(file, settings, force)
    session = settings.session()
    warn([*settings.catalog.problems, *settings.warnings])
    taken = take_snapshot(session.clusters, session.catalog, file)
    warn(f"not in the snapshot: {reason}" for reason in taken.unchecked)
    if settings.flags.output == "json":
        print_json({"file": str(file), **taken._asdict()})
        return
    held = f"{count(taken.objects, 'object')} and {count(taken.logs, 'log')}"
    say(f"Saved {held} of {', '.join(taken.contexts)} at {format_time(taken.captured_at)}.")
    say(f"Secrets are redacted; names, URLs and log lines are not. Read {file} before sending it.")


def _check_destination(path: Path, settings: "Settings", force: bool) -> None:
    try:
        for audit in (settings.audit_path, settings.simulated_path):
            linked = path.exists() and audit.exists() and path.samefile(audit)
            if linked or path.resolve() == audit.resolve():
                raise UserError(f"{path} is the audit file and cannot be replaced. Name another.")
        if path.is_dir():
            raise UserError(f"{path} is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {path.parent}. Create it, or name another file.")
        if path.is_file() and path.stat().st_size and not force:
            raise UserError(f"{path} exists. Name another file, or add --force to replace it.")
    except (OSError, RuntimeError) as error:
        raise _unwritable(path, error) from None


def _write(path: Path, text: str) -> None:
    """A full disk must not cost the file that was there."""
    try:
        if path.exists() and not path.is_file():
            path.write_text(text, encoding="utf-8")
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".note-") as folder:
            draft = Path(folder, "note")
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: Exception) -> UserError:
    cause = getattr(error, "strerror", None) or "its links form a loop"
    return UserError(f"{path} cannot be written: {cause}. Name another file.")
