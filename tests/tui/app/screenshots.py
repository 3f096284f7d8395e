"""Makes docs/screenshots from the real app: `python -m tests.tui.app.screenshots`."""

import re
import tempfile
from pathlib import Path
from unittest.mock import patch

from runbooks.core.clock import SimulatedClock
from runbooks.core.config import Flags
from tests.harness.merging import merged
from tests.tui.app.driving import NOW, drive
from tui.app import Fleetmedic
from tui.sessions import DemoSessions, scenario_named
from tui.settings import Settings

FOLDER = Path(__file__).parents[3] / "docs" / "screenshots"
SIZE = (132, 32)


async def save(user, name):
    await user.pilot.pause(0.5)
    svg = user.app.export_screenshot()
    # The picture must not fetch a font whenever someone reads the docs.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    # Some viewers drop the spaces that start a piece of text, unless told to keep them.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    fonts = "Menlo, DejaVu Sans Mono, Consolas, monospace"
    (FOLDER / f"{name}.svg").write_text(svg.replace("Fira Code, monospace", fonts), "utf-8")


async def console(user):
    await user.sees("as of", "● watching")
    await user.press("j", "cannot pull")
    await save(user, "triage")
    await user.press("5 j", "sources", "Finding:")
    await save(user, "deployments")


async def run(user):
    await user.sees("as of")
    await user.press("enter")
    await user.next_until("enter review")
    await save(user, "run")
    await user.press("enter", "not applied yet")
    await save(user, "review")


TOURS = {
    console: ("workload-not-ready", "cluster-offline"),
    run: ("agent-leader-election-panic", "gitrepo-status-shape"),
}


def main():
    with tempfile.TemporaryDirectory() as folder, patch("secrets.token_hex", lambda _: "7c41e9a2"):
        config = Path(folder, "config.yaml")
        config.touch()
        settings = Settings(Flags(audit_file=Path(folder, "audit.jsonl"), config=config))
        for tour, incidents in TOURS.items():
            scenario = merged(*(scenario_named(settings, name) for name in incidents))
            drive(Fleetmedic(DemoSessions(settings, scenario, SimulatedClock(NOW))), tour, SIZE)


if __name__ == "__main__":
    main()
