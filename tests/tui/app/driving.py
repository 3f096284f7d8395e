"""Drives the real app by keyboard, and reads what is on its screen."""

import asyncio
import time
from datetime import UTC, datetime

from textual import events

from runbooks.core.clock import SimulatedClock
from runbooks.journal.history import load_run
from tui.app import Fleetmedic
from tui.sessions import DemoSessions, scenario_named

NOW = datetime(2026, 3, 14, 3, 7, tzinfo=UTC)
# Only a failing test waits this long.
PATIENCE = 15


def demo(settings, scenario, request=None, clock=None):
    return Fleetmedic(
        DemoSessions(settings, scenario_named(settings, scenario), clock or SimulatedClock(NOW)),
        request,
    )


def drive(app, script, size=(80, 24)):
    """`script` is an async function of a User."""

    async def main():
        async with app.run_test(size=size, notifications=True) as pilot:
            await script(User(pilot))
        for frontend in app.frontends:
            frontend.stop()
            frontend.join()

    asyncio.run(main())


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def run(self):
        """The latest run, from the audit file."""
        return load_run(self.app.sessions.journal_path, "last")

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        await self.pilot.pause()
        while not condition():
            assert time.monotonic() < deadline, f"Never saw {what}:\n{self.text}"
            await self.pilot.pause()

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts), texts)

    async def press(self, keys, *then_sees):
        """`keys` are Textual's names, with spaces between them."""
        await self.pilot.press(*keys.split())
        await self.sees(*then_sees)

    async def type(self, text):
        await self.pilot.press(*text)

    async def next_until(self, text):
        """Presses enter at each pause of a run."""
        while True:
            await self.until(lambda: text in self.text or "enter next" in self.text, text)
            if text in self.text:
                return
            await self.pilot.press("enter")

    async def click(self, text, *then_sees):
        await self.sees(text)
        y, line = next(each for each in enumerate(self.text.split("\n")) if text in each[1])
        await self.pilot.click(offset=(line.index(text), y))
        await self.sees(*then_sees)

    def paste(self, text):
        self.app.post_message(events.Paste(text))

    async def reach_choice(self):
        """From the start of a run of `repo-paused`."""
        await self.next_until("enter ok")
        await self.press("7 enter", "enter choose")

    async def reach_review(self):
        await self.reach_choice()
        await self.press("enter", "enter review")
        await self.press("enter", "not applied yet")
