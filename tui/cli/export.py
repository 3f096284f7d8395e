"""`export` and `snapshot`, which save something for other people."""

import os
import tempfile
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kube import shell
from runbooks.core.clock import format_time
from runbooks.core.errors import UserError
from runbooks.core.wording import count
from tui.cli.audit import journal_path, simulated_option
from tui.cli.options import parse_since, read_settings
from tui.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from runbooks.journal.state import RunState
    from tui.settings import Settings

BUILT_IN = "built-in"

_force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("names", metavar="[RUN]...", nargs=-1)
@click.option("--since", type=parse_since, metavar="6h|TIME", help="Every run since then.")
@click.option("--short", is_flag=True, help="Ten lines, for a chat.")
@click.option("--template", type=_PATH, help=f"Your team's Jinja template, or `{BUILT_IN}`.")
@click.option("--file", type=_PATH, help="Default: standard output.")
@click.option("--handover", type=_PATH, metavar="FILE", help="Also save the runs for a colleague.")
@_force_option
@simulated_option
def export(
    names: tuple[str, ...],
    since: datetime | None,
    short: bool,
    template: Path | None,
    file: Path | None,
    handover: Path | None,
    force: bool,
    simulated: bool,
) -> None:
    """Write one note for an incident, or hand it over.

    RUN is an id, a unique prefix or `last`. Runs that are linked to it come along.
    """
    from runbooks.report.note import Note

    settings = read_settings("json", "markdown")
    if short and template:
        raise click.UsageError("--short and --template are two forms of the note. Choose one.")
    runs = _chosen(journal_path(settings, simulated), names, since)
    saved = file if file and str(file) != "-" else None
    _check_destinations(saved, handover, settings, force)
    note = Note(runs)
    # Whoever hands over wants the lines for the message, unless they ask for the note.
    is_short = short or bool(handover and not (file or template))
    template = None if str(template) == BUILT_IN else template or settings.note_template
    text = note.short() if is_short else note.full(template)
    facts: dict[str, Any] = {"run": runs[0].id, "file": saved and str(saved), "note": text}
    facts |= {"runs": [each.id for each in runs], "incident": note.incident, "handover": None}
    if handover:
        facts["handover"] = {"file": str(handover), "head": _hand_over(runs, handover)}
    if saved:
        _write(saved, text)
        which = f"run {runs[0].id}" if len(runs) == 1 else count(runs, "run")
        say(f"Saved the note of {which} to {saved}.", err=True)
    if settings.flags.output == "json":
        print_json(facts)
    elif not saved:
        click.echo(text, nl=False)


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


def _chosen(path: Path, names: tuple[str, ...], since: datetime | None) -> list["RunState"]:
    from runbooks.journal.history import load_incident

    if not (names or since):
        raise click.UsageError("Name a run, such as `last`, or a time, such as --since 6h.")
    runs = load_incident(path, names, since)
    if since or len(runs) > 1:
        runs = [each for each in runs if not each.started.is_drill]
    if not runs:
        when = f" since {format_time(since)}" if since else ", and a drill is exported by itself"
        raise UserError(f"{path} has no run of an incident{when}. See `fleetmedic audit list`.")
    return runs


def _hand_over(runs: list["RunState"], path: Path) -> str:
    """Returns the head."""
    from runbooks.journal.handover import pack

    text, head = pack(runs)
    _write(path, text, mode=0o600)
    say(
        f"Saved {count(runs, 'run')} to {path}. It has no kubeconfig and no token of yours.",
        err=True,
    )
    say(
        "Its text is redacted as far as secrets can be recognised."
        " Read the remarks before you send it.",
        err=True,
    )
    say("Send the file, and send this command by another way, such as a chat:", err=True)
    command = shell.join(["fleetmedic", "import", shell.operand(path.name), "--head", head[:32]])
    say(f"{command}\n", "command", indent=2, err=True)
    return head


def _check_destinations(
    note: Path | None, handover: Path | None, settings: "Settings", force: bool
) -> None:
    if str(handover) == "-":
        raise UserError("A hand-over needs a file. Name one, such as incident.jsonl.")
    for path in filter(None, (note, handover)):
        _check_destination(path, settings, force)
    if note and handover and note.resolve() == handover.resolve():
        raise UserError("--file and --handover name the same file. Name two.")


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


def _write(path: Path, text: str, mode: int = 0o666) -> None:
    """A full disk must not cost the file that was there."""
    try:
        if path.exists() and not path.is_file():
            path.write_text(text, encoding="utf-8")
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".note-") as folder:
            draft = Path(folder, "note")
            draft.touch(mode)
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
