"""A run, resume or undo as the user asks for it, whichever front then works it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from runbooks.core.errors import UserError

if TYPE_CHECKING:
    from kube.live import Terminal
    from runbooks.engine import Session
    from runbooks.engine.frontend import Frontend
    from runbooks.journal.state import RunState
    from tui.setup import Setup


@dataclass(frozen=True)
class Job:
    """A sitting as the command line asks for it. `name` is a runbook's id, or else a run's."""

    verb: Literal["run", "resume", "undo"]
    name: str
    targets: tuple[str, ...] = ()
    inputs: tuple[tuple[str, str], ...] = ()
    wait: float | None = None
    approve: tuple[str, ...] = ()
    acknowledge: tuple[str, ...] = ()
    vouch: tuple[str, ...] = ()

    def session(self, setup: "Setup", terminal: "Terminal | None" = None) -> "Session":
        """An earlier run goes on with its own contexts, not the current one, unless told to."""
        from runbooks.journal.history import load_run

        if self.verb == "run":
            setup.catalog[self.name]
            return setup.session(terminal=terminal)
        started = load_run(setup.audit_path, self.name).started
        if started.scenario:
            raise UserError("That run was simulated, and its clusters are gone. Start a new demo.")
        if setup.flags.dumps:
            return setup.session()
        own = started.cluster.context in setup.kubeconfig.contexts and started.cluster.context
        context = setup.flags.context or own or None
        return setup.session(context, also_downstream=tuple(started.downstream), terminal=terminal)

    def work(self, session: "Session", frontend: "Frontend") -> list["RunState"]:
        from runbooks import engine

        options = engine.Options(dict(self.inputs), self.wait)
        if self.verb == "run":
            return engine.start(session, frontend, self.name, self.targets, options)
        sit = engine.resume if self.verb == "resume" else engine.undo
        return sit(session, frontend, self.name, options)


def exit_code(states: list["RunState"]) -> int:
    """That of the run that was asked for, whatever became of those it handed over to."""
    return states[0].ended.outcome.exit_code if states and states[0].ended else 1
