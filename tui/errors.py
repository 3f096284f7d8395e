"""Words for an error. A bug of ours leaves no traceback on the screen and no secret on the disk."""

import os
import platform
import traceback
from contextlib import suppress

from kube.errors import KubeError
from kube.text.redaction import redact_text
from runbooks import __version__
from runbooks.core.errors import UserError
from tui import locations


def explain(error: Exception) -> str:
    if isinstance(error, UserError | KubeError):
        text = redact_text(str(error))
        return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
    return report_crash(error)


def report_crash(error: BaseException) -> str:
    """Writes where it happened, and returns a message. The error's text could quote anything."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    kind, path = type(error).__name__, locations.crash_report()
    where = ""
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            file.write(f"fleetmedic {__version__}, Python {platform.python_version()}\n")
            file.write(f"{frames}{kind}\n")
        where = f" Please report it and attach {path}, which contains no cluster data."
    return (
        f"fleetmedic failed because of a bug ({kind}).{where} Every change is recorded in the"
        " audit file: see `fleetmedic audit show last`."
    )
