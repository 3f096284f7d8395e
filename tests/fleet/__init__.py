"""Runbooks against Fleet's own programs. See docs/real-fleet.md."""
