"""Writes a trainee's progress before the next screen reads it."""

from collections.abc import Callable

from runbooks.core.errors import UserError
from tui.base_app import BaseApp


def recorded(app: BaseApp, write: Callable[[], object]) -> bool:
    """A full disk must not end the training with a crash."""
    try:
        write()
    except UserError as error:
        app.notify(str(error), markup=False, severity="error", timeout=15)
        return False
    return True
