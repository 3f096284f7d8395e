"""`upgrade-check`."""

from typing import TYPE_CHECKING, Any

import click
from msgspec import structs

from runbooks.core.clock import format_time
from tui.cli.options import read_settings
from tui.cli.output import print_json, print_sections, warn

if TYPE_CHECKING:
    from runbooks.upgrade import Entry, UpgradeCheck


@click.command("upgrade-check")
@click.option("--to", required=True, metavar="VERSION", help="Of Fleet (0.x) or Rancher (2.x).")
def upgrade_check(to: str) -> None:
    """Show what a release of Fleet or Rancher would break here, and what it would fix.

    It changes nothing. The exit code is 0 if no risk is found, 1 if there are risks, 2 after an
    error, and 3 if no risk is found but it could not check everything.
    """
    from runbooks.report.upgrade import upgrade_lines, upgrade_markdown
    from runbooks.upgrade import check_upgrade, path

    settings = read_settings("json", "markdown")
    # A typo is refused before any cluster is asked.
    path.releases_named(to)
    session = settings.session()
    warn([*settings.catalog.problems, *settings.catalog.risks.problems, *settings.warnings])
    check = check_upgrade(session.clusters, session.catalog, to)
    flags = settings.repeated_flags(check.here.context)
    if settings.flags.output == "json":
        print_json(_check_json(check))
    elif settings.flags.output == "markdown":
        click.echo(upgrade_markdown(check, flags), nl=False)
    else:
        print_sections(upgrade_lines(check, flags))
    click.get_current_context().exit(check.exit_code)


def _check_json(check: "UpgradeCheck") -> dict[str, Any]:
    from tui.cli.run_json import cluster_json

    running, wanted = check.running, check.wanted
    return {
        "from": running and running.fleet,
        "to": wanted.fleet,
        "from_rancher": (running and running.rancher) or None,
        "to_rancher": wanted.rancher or None,
        "risks": list(map(_entry_json, check.risks)),
        "fixes": list(map(_entry_json, check.fixes)),
        "path": [each.rancher or each.fleet for each in check.steps],
        "prefer": check.prefer and (check.prefer.rancher or check.prefer.fleet),
        "unchecked": [{"reason": k, "risks": v} for k, v in check.unchecked.items()],
        "clear": check.clear,
        "notes": check.notes,
        "cluster": cluster_json(check.here),
        "time": format_time(check.time),
    }


def _entry_json(entry: "Entry") -> dict[str, Any]:
    from tui.cli.run_json import target_json

    return structs.asdict(entry) | {"objects": list(map(target_json, entry.objects))}
