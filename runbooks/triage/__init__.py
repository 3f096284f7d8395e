"""Which runbooks apply here, causes first, from one shared read of the cluster."""

from runbooks.triage.report import Finding, Report, Row, Unchecked
from runbooks.triage.scan import triage

__all__ = ["Finding", "Report", "Row", "Unchecked", "triage"]
