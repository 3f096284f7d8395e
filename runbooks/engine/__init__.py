"""Works a runbook. Synchronous and without a UI: it records events and asks its front."""
