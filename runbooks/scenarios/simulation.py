"""A scenario running in sandboxes."""

from contextlib import ExitStack

from kube.sandbox import Sandbox
from runbooks.clock import Clock
from runbooks.scenarios.model import MANAGEMENT
from runbooks.scenarios.playback import Playback
from runbooks.scenarios.renaming import renamed
from runbooks.scenarios.scenario import Scenario


class Simulation(Playback):
    """Call `tick` after each write and while waiting. With a seed, `scenario` is renamed."""

    def __init__(self, scenario: Scenario, clock: Clock, *, seed: int | str | None = None) -> None:
        self.scenario = scenario = scenario if seed is None else renamed(scenario, seed)
        self.clock = clock
        self.sandboxes = {name: Sandbox(name) for name in (MANAGEMENT, *scenario.clusters)}
        self.management = self.sandboxes[MANAGEMENT]
        self.downstream = {name: self.sandboxes[name] for name in scenario.contexts}
        self.start = self.sandboxes[scenario.start_on]
        super().__init__(scenario, clock, self.sandboxes)

    def tick(self) -> None:
        # A reaction reads an object and puts it back, which must not undo another thread's write.
        with self._lock, ExitStack() as stack:
            for sandbox in self.sandboxes.values():
                stack.enter_context(sandbox.exclusive())
            super().tick()
