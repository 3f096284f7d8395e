"""`new`, `lint`, `test` and `schema`."""

from pathlib import Path

import click

from tui.cli.options import common_options, setup
from tui.cli.output import say


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@common_options
def lint(paths: tuple[Path, ...]) -> None:
    """Check runbooks for mistakes."""
    from runbooks.catalog import Catalog

    problems = Catalog([*setup().flags.runbooks, *paths], check_built_in=True).problems
    for problem in problems:
        say(str(problem))
    click.get_current_context().exit(bool(problems))


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", type=int, help="Play each scenario under other names.")
@click.option("-v", "--verbose", is_flag=True, help="Print each run as it went.")
@common_options
def test(paths: tuple[Path, ...], seed: int | None, verbose: bool) -> None:
    """Run scenarios, and compare what happens with what they expect."""
    from runbooks.authoring.testing import check_scenario
    from runbooks.errors import UserError
    from runbooks.scenarios import find_scenarios, load_scenario

    catalog, failed = setup().catalog, 0
    files = [f for p in paths for f in (sorted(p.rglob("*.yaml")) if p.is_dir() else [p])]
    for problem in catalog.problems:
        say(str(problem))
    for file in files or find_scenarios().values():
        try:
            for check in check_scenario(load_scenario(file), catalog, seed):
                failed += bool(check.differences)
                if check.differences or verbose:
                    say(f"{'FAIL' if check.differences else 'ok'} {file.stem}: {check.name}")
                    for difference in check.differences:
                        say(difference, indent=2)
                    say(check.transcript if verbose else check.transcript[-400:], indent=4)
        except UserError as error:
            failed += 1
            say(f"FAIL {error}")
    say(f"{failed} failed")
    click.get_current_context().exit(bool(failed))


COMMANDS = [lint, test]
