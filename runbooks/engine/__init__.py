"""Works a runbook: synchronous, without a UI, and the only code that writes to a cluster."""

from runbooks.engine.api import add_remark, resume, start, undo
from runbooks.engine.session import Bench, Options

__all__ = ["Bench", "Options", "add_remark", "resume", "start", "undo"]
