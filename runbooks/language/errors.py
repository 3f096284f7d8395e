"""Mistakes in what a runbook's author wrote, as opposed to what a cluster holds."""

from runbooks.errors import Unknown


class LanguageError(Unknown):
    """`lint` reports it. If one is met at run time, the result is unknown and never healthy."""
