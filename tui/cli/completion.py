"""What the shell offers after a tab."""

import click


def runbook_ids(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    from runbooks.catalog import Catalog

    return [entry.runbook.id for entry in Catalog() if entry.runbook.id.startswith(typed)]
