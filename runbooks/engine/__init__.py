"""Runs a runbook: synchronous, without a UI, and the only code that writes to a cluster."""

from runbooks.engine.api import add_remark, carry_out, resume, start, undo
from runbooks.engine.session import Options, Session

__all__ = ["Options", "Session", "add_remark", "carry_out", "resume", "start", "undo"]
