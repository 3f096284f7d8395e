"""Findings, runs and runbooks in words, for a terminal or as Markdown. It reads no cluster."""
