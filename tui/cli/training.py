"""`fleetmedic train`."""

from typing import TYPE_CHECKING

import click

from tui.cli.options import common_options, read_settings
from tui.cli.screens import need_terminal

if TYPE_CHECKING:
    from tui.app import Fleetmedic
    from tui.settings import Settings
    from tui.training.drills import Exercise


@click.command()
@click.argument("name", metavar="[SCENARIO]", required=False)
@click.option("--lesson", is_flag=True, help="How Fleet works, in five minutes.")
@click.option("--mystery", is_flag=True, help="Any incident, or a healthy installation.")
@click.option("--live", is_flag=True, help="Walk a runbook on a real cluster, read-only.")
@click.option("--target", "targets", metavar="NAMESPACE/NAME", multiple=True, help="For --live.")
@click.option("--seed", type=click.IntRange(0, 10**9), metavar="N", help="Repeat an attempt.")
@common_options
def train(
    name: str | None,
    lesson: bool,
    mystery: bool,
    live: bool,
    targets: tuple[str, ...],
    seed: int | None,
) -> None:
    """Practise for a night on call. It never changes a real cluster.

    Drills are simulated, and read no kubeconfig. With --live, name a runbook and not a scenario.
    """
    from tui.cli.launch import launch

    if lesson + mystery + bool(live or name) > 1:
        raise click.UsageError("Give only one of SCENARIO, --lesson, --mystery and --live.")
    if targets and not (live and name):
        raise click.UsageError("--target is for `train --live RUNBOOK`.")
    if live:
        app = guided(read_settings(), name, targets, seed)
    else:
        app = drills(
            read_settings(), name, "lesson" if lesson else "mystery" if mystery else None, seed
        )
    need_terminal("`fleetmedic show ID` prints a runbook without one.")
    launch(app)


def drills(
    settings: "Settings", name: str | None, first: "Exercise | None", seed: int | None
) -> "Fleetmedic":
    from runbooks.training.drill import check_playable
    from tui.sessions import scenario_named
    from tui.training.app import Training
    from tui.training.drills import DrillsScreen
    from tui.training.sessions import DrillSessions

    if name:
        check_playable(first := scenario_named(settings, name))
    sessions = DrillSessions(settings)
    return Training(sessions, lambda: DrillsScreen(sessions, seed, first))


def guided(
    settings: "Settings", name: str | None, targets: tuple[str, ...], seed: int | None
) -> "Fleetmedic":
    from runbooks.core.model import RunRequest
    from runbooks.training.questions import new_seed
    from tui.training.app import Training
    from tui.training.guide import GuideScreen
    from tui.training.sessions import GuidedSessions

    sessions = GuidedSessions(settings)
    catalog = sessions.settings.catalog
    request = RunRequest("run", catalog[name].runbook.id, targets) if name else None
    return Training(sessions, lambda: GuideScreen(new_seed() if seed is None else seed, request))


COMMANDS = [train]
