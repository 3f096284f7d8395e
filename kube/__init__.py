"""Reaching a cluster. Knows nothing of Fleet or runbooks."""
