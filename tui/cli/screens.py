"""The commands that open the TUI."""

import click

from runbooks.errors import UserError

COMMANDS: list[click.Command] = []


def open_triage() -> None:
    raise UserError("Use `fleetmedic triage`.")


def open_run(*_: object) -> int:
    raise UserError("Add --headless.")
