"""`new`, `lint`, `test` and `schema`."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from runbooks.core.errors import Problem, UserError
from runbooks.core.wording import count
from tui import locations
from tui.cli.options import read_settings
from tui.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from runbooks.authoring.suite import Result

TRANSCRIPT_LINES = 8

_paths = click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))


@click.command()
@click.argument("runbook_id", metavar="ID")
def new(runbook_id: str) -> None:
    """Create a runbook and its scenarios. They are saved in --runbooks DIR, or your own folder."""
    from runbooks.authoring.scaffold import write_starter
    from runbooks.catalog import Catalog

    settings = read_settings("json")
    folder = settings.flags.runbooks[-1] if settings.flags.runbooks else locations.user_runbooks()
    catalog = Catalog([each for each in settings.runbook_folders if each.is_dir()])
    warn(settings.warnings)
    written = write_starter(runbook_id.strip(), folder, catalog)
    if settings.flags.output == "json":
        print_json({"files": list(map(str, written))})
        return
    for path in written:
        say(f"Wrote {path}")
    for command in ("lint", "test"):
        say(shlex.join(["fleetmedic", command, str(written[0])]), "command", indent=2)


@click.command()
@_paths
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def lint(paths: tuple[Path, ...], strict: bool) -> None:
    """Check runbooks and scenarios for mistakes. PATHS are files or folders. Default: all."""
    from runbooks.authoring import lint as linting
    from runbooks.authoring.selection import select

    settings = read_settings("json")
    selection = select(paths, settings.runbook_folders)
    warn(settings.warnings)
    found = linting.lint(selection)
    passed = not found.errors and not (strict and found.warnings)
    errors, warnings = _nearby(found.errors), _nearby(found.warnings | found.notices)
    files = {*selection.files, *selection.scenarios}
    if settings.flags.output == "json":
        lists = {"errors": _as_json(errors), "warnings": _as_json(warnings)}
        print_json({"passed": passed, "files": len(files), **lists})
    else:
        for each in warnings:
            say(str(each._replace(message=f"warning: {each.message}")), "warning")
        for each in errors:
            say(str(each), "bad")
        tally = f"{count(errors, 'error')}, {count(warnings, 'warning')}"
        say(f"{count(files, 'file')} checked: {tally}.", "good" if passed else "bad")
    click.get_current_context().exit(0 if passed else 1)


@click.command()
@_paths
@click.option("--seed", type=int, help="Run each scenario with different object names.")
@click.option("-v", "--verbose", is_flag=True, help="Print the full output of each run.")
def test(paths: tuple[Path, ...], seed: int | None, verbose: bool) -> None:
    """Run scenarios and check their results. For a runbook file, its scenarios are run."""
    from runbooks.authoring.selection import select
    from runbooks.authoring.suite import run_scenarios
    from runbooks.catalog import Catalog
    from runbooks.simulation.loader import scenario_warnings

    settings = read_settings("json")
    selection = select(paths, settings.runbook_folders)
    catalog = Catalog(selection.libraries, check_only=selection.only)
    errors = _nearby(selection.problems(catalog))
    warn(each for each in _nearby(catalog.problems) if each not in errors)
    warn([*settings.warnings, *catalog.warnings])
    warn(scenario_warnings(selection.scenarios, catalog.directories))
    if not (selection.scenarios or errors or selection.of_kind("extension")):
        raise UserError("There is no scenario to run. Name a runbook, a scenario or a folder.")
    as_json, results = settings.flags.output == "json", []
    for each in () if as_json else errors:
        say(str(each), "bad")
    for result in run_scenarios(selection.scenarios, catalog, seed, selection.only):
        results.append(result)
        if not as_json:
            _print_result(result, verbose)
    failed = sum(not result.passed for result in results)
    passed = not failed and not errors
    if as_json:
        scenarios = [_result_json(result, verbose) for result in results]
        print_json({"passed": passed, "errors": _as_json(errors), "scenarios": scenarios})
    else:
        tally = f"{len(results) - failed} passed, {failed} failed"
        if errors:
            tally += f", and {count(errors, 'error')} in runbooks"
        say(f"{count(results, 'scenario')}: {tally}.", "good" if passed else "bad")
    click.get_current_context().exit(0 if passed else 1)


@click.command()
@click.argument(
    "kind",
    type=click.Choice(["runbook", "extension", "scenario", "shared", "risks"]),
    default="runbook",
)
def schema(kind: str) -> None:
    """Print a JSON Schema for editors. It describes one kind of file in a library."""
    from runbooks.authoring.schema import json_schema

    read_settings("json")
    print_json(json_schema(kind))


def _print_result(result: "Result", verbose: bool) -> None:
    for check in result.checks:
        for warning in check.warnings:
            say(f"{_short(result.path)}:{check.line}: warning: {warning}", "warning")
        if check.differences:
            say(f"FAIL {_short(result.path)}:{check.line}: {check.name}", "bad")
        elif verbose:
            say(f"ok {result.path.stem} - {check.name}", "good")
        else:
            continue
        for difference in check.differences:
            say(difference, indent=2)
        told = check.transcript.splitlines()
        if not verbose and len(told) > TRANSCRIPT_LINES:
            told = ["... (-v shows the whole run)", *told[-TRANSCRIPT_LINES:]]
        for line in told:
            say(line, "quiet", indent=4)


def _result_json(result: "Result", verbose: bool) -> dict[str, Any]:
    checks = [
        {"name": each.name, "line": each.line, "differences": each.differences}
        | {"warnings": each.warnings}
        | ({"transcript": each.transcript} if verbose or each.differences else {})
        for each in result.checks
    ]
    file = _short(result.path)
    return {"name": result.path.stem, "file": file, "passed": result.passed, "checks": checks}


def _as_json(problems: list[Problem]) -> list[dict[str, Any]]:
    return [each._asdict() for each in problems]


def _nearby(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(each._replace(file=_short(Path(each.file))) for each in problems)


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
