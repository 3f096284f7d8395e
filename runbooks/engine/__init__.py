"""Works a runbook: synchronous, without a UI, and the only code that writes to a cluster."""

from runbooks.engine.bench import Bench, Options
from runbooks.engine.entry import add_remark, resume, start, undo

__all__ = ["Bench", "Options", "add_remark", "resume", "start", "undo"]
