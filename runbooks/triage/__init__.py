"""Which runbooks apply here, causes first, from one shared read of the cluster."""

from runbooks.triage.report import Finding, MissedCheck, Report, Row
from runbooks.triage.scan import triage

__all__ = ["Finding", "MissedCheck", "Report", "Row", "triage"]
