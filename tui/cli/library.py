"""`list`, `show` and `search`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from runbooks.core.errors import UserError
from tui.cli.options import read_settings
from tui.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from runbooks.catalog import Entry
    from runbooks.catalog.search import Hit

MAX_HITS = 8


def runbook_ids(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    """What the shell offers after a tab."""
    from runbooks.catalog import Catalog

    return [entry.runbook.id for entry in Catalog() if entry.runbook.id.startswith(typed)]


@click.command("list")
def list_() -> None:
    """List the runbooks."""
    settings = read_settings("json")
    entries = list(settings.catalog)
    warn([*settings.catalog.problems, *settings.warnings])
    if settings.flags.output == "json":
        print_json([_entry_json(entry) for entry in entries])
    else:
        print_table(("ID", "TITLE"), [(each.runbook.id, _marked_title(each)) for each in entries])


def _marked_title(entry: "Entry") -> str:
    procedure = " (procedure)" if entry.runbook.is_procedure else ""
    origins = [] if entry.built_in else [entry.origin]
    origins += [f"extended by {each.origin}" for each in entry.additions]
    return entry.runbook.title + procedure + "".join(f" [{each}]" for each in origins)


@click.command()
@click.argument("runbook_id", metavar="ID", shell_complete=runbook_ids)
def show(runbook_id: str) -> None:
    """Describe a runbook and its steps. `-o markdown` prints a page for a wiki."""
    settings = read_settings("json", "markdown")
    entry = settings.catalog[runbook_id]
    warn([*settings.warnings, *(entry.left_out if settings.flags.output == "json" else ())])
    if settings.flags.output == "json":
        added = [{"file": str(x.path), "definition": x.document.data} for x in entry.additions]
        print_json(_entry_json(entry) | {"definition": entry.document.data, "additions": added})
        return
    from runbooks.report.pages.page import page_lines, page_markdown

    shared = settings.catalog.shared.probes
    if settings.flags.output == "markdown":
        click.echo(page_markdown(entry, shared), nl=False)
        return
    for number, (tone, text) in enumerate(page_lines(entry, shared)):
        if tone == "heading" and number > 0:
            say()
        say(text, tone)


@click.command()
@click.argument("text", nargs=-1, required=True)
def search(text: tuple[str, ...]) -> None:
    """Find runbooks by words or an error message. `-` reads a log from standard input."""
    from runbooks.catalog import search as searching
    from runbooks.report.pages.page import likely_cause

    settings = read_settings("json")
    query = _read_log(searching.MAX_TEXT) if text == ("-",) else " ".join(text)
    hits = searching.search(settings.catalog, query)[:MAX_HITS]
    warn([*settings.catalog.problems, *settings.warnings])
    causes = [likely_cause(hit, settings.catalog.shared.probes) for hit in hits]
    if settings.flags.output == "json":
        print_json([_hit_json(hit, text) for hit, (text, _) in zip(hits, causes, strict=True)])
        return
    for hit, (cause, do) in zip(hits, causes, strict=True):
        say(f"{hit.entry.runbook.id} - {hit.entry.runbook.title}", "heading")
        if hit.line:
            say(f"matched: {hit.line}", "quiet", indent=2)
        if cause and hit is hits[0]:
            say(f"Likely cause: {cause}\nWhat to do: {do}", indent=2)
    if not hits:
        say("No runbook matches. Try other words, or `fleetmedic triage`.", err=True)


def _read_log(limit: int) -> str:
    from kube.text.encoding import output_text

    raw = sys.stdin.buffer.read(limit + 1)
    if len(raw) > limit:
        raise UserError(f"The log is larger than {limit >> 20} MiB. Pipe it through `tail` first.")
    return output_text(raw)


def _hit_json(hit: "Hit", cause: str) -> dict[str, Any]:
    found = {"id": hit.case.id, "text": cause} if hit.case else None
    return _entry_json(hit.entry) | {"score": round(hit.score, 1), "line": hit.line, "cause": found}


def _entry_json(entry: "Entry") -> dict[str, Any]:
    from runbooks.catalog.proofs import proof_summary, proven_steps

    runbook = entry.runbook
    return {
        "id": runbook.id,
        "title": runbook.title,
        "summary": runbook.summary.strip(),
        "target": runbook.target,
        "targets": runbook.target_resources,
        "procedure": runbook.is_procedure,
        "origin": "built-in" if entry.built_in else str(entry.path),
        "replaces": runbook.replaces,
        "extended_by": [str(each.path) for each in entry.additions],
        "tags": runbook.tags,
        "contacts": runbook.contacts,
        "proven": proof_summary(entry),
        "proven_steps": proven_steps(entry),
        "digest": entry.digest,
    }
