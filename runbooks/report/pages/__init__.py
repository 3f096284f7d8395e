"""A runbook for reading: plain lines for a terminal, and in `wiki` a page of Markdown."""

from runbooks.report.pages.lines import describe

__all__ = ["describe"]
