"""A runbook as a page, for a terminal or a wiki."""
