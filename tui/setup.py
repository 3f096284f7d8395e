"""Turns flags, the environment and the config file into a bench. Flags win, the file loses."""

import sys
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kube import shell
from kube.errors import ConfigError
from runbooks.catalog import Catalog
from runbooks.core.clock import UNDATED, RealClock, ServerClock, format_time, parse_duration
from runbooks.core.errors import UserError
from tui import locations
from tui.config import Config, load_config

if TYPE_CHECKING:
    from kube.kubeconfig import Kubeconfig
    from kube.live import Connection, Terminal
    from runbooks.engine import Session

DEFAULT_TIMEOUT = "15s"


@dataclass(frozen=True)
class Flags:
    """The options that every command takes, with their environment variables worked in."""

    kubeconfig: str | None = None
    context: str | None = None
    downstream: tuple[str, ...] = ()
    all_contexts: bool = False
    namespace: str | None = None
    dumps: tuple[str, ...] = ()
    read_only: bool = False
    audit_file: Path | None = None
    runbooks: tuple[Path, ...] = ()
    request_timeout: float | None = None
    config: Path | None = None
    output: str = "table"
    captured_at: datetime | None = None


class Setup:
    """Nothing is read until it is asked for. `warnings` grows as things are read."""

    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self.warnings: list[str] = []
        self._read_only = flags.read_only

    @cached_property
    def config(self) -> Config:
        exists = self.flags.config or self._config_path.exists()
        return load_config(self._config_path, self.warnings) if exists else Config()

    @cached_property
    def runbook_folders(self) -> list[Path]:
        own = [locations.user_runbooks()] if locations.user_runbooks().is_dir() else []
        return [*own, *map(self._configured_path, self.config.runbooks), *self.flags.runbooks]

    @cached_property
    def catalog(self) -> Catalog:
        catalog = Catalog(self.runbook_folders)
        self.warnings += catalog.warnings
        return catalog

    @property
    def audit_path(self) -> Path:
        configured = self.config.audit_file and self._configured_path(self.config.audit_file)
        return self.flags.audit_file or configured or locations.audit_file()

    @property
    def simulated_path(self) -> Path:
        return locations.simulated_beside(self.audit_path)

    @property
    def read_only(self) -> bool:
        """Once true it stays true, so switching the context cannot switch it off."""
        return self._read_only or self.config.read_only or bool(self.flags.dumps)

    @cached_property
    def kubeconfig(self) -> "Kubeconfig":
        """Read once, so a switch in another terminal changes nothing here."""
        from kube.kubeconfig import Kubeconfig

        kubeconfig = Kubeconfig.load(self.flags.kubeconfig)
        self.warnings += kubeconfig.warnings
        return kubeconfig

    def session(
        self,
        context: str | None = None,
        *,
        also_downstream: tuple[str, ...] = (),
        terminal: "Terminal | None" = None,
    ) -> "Session":
        """Makes no request. Raises ConfigError or UserError."""
        from runbooks.engine import Session
        from runbooks.journal.file import Journal
        from runbooks.probes.clusters import ClusterSet

        if self.flags.dumps:
            return self._dump_session
        management = self._connect(context or self.flags.context, terminal)
        name = management.reader.endpoint.context
        self._read_only |= self.config.of(name).read_only
        connections = {name: management} | self._downstream(name, also_downstream, terminal)
        workspace = self.flags.namespace or self.config.of(name).namespace
        readers = [each.reader for each in connections.values()]
        writable = (
            [] if self.read_only else [c for c in connections if not self.config.of(c).read_only]
        )
        clock = ServerClock(RealClock(), management.clock_offset)
        return Session(
            self.catalog,
            ClusterSet(readers[0], clock, readers[1:], workspace, login=management.login),
            Journal(self.audit_path),
            writers={each: connections[each].writer() for each in writable},
            production=frozenset(c for c in connections if self.config.of(c).production),
        )

    def repeated_flags(self, context: str = "") -> list[str]:
        """What a suggested command needs to see the same clusters, marks and runs.

        `context` is the one in use. By the time a command is pasted, the current one may differ.
        """
        flags = self.flags
        given = [
            ("--kubeconfig", self._kubeconfig_path),
            ("--context", None if flags.dumps else context or flags.context),
            ("--namespace", flags.namespace),
            *(("--downstream-context", each) for each in flags.downstream),
            *(("--from", each) for each in flags.dumps),
            ("--captured-at", flags.captured_at and format_time(flags.captured_at)),
            *(("--runbooks", str(each)) for each in flags.runbooks),
            ("--config", flags.config and str(flags.config)),
            ("--audit-file", flags.audit_file and str(flags.audit_file)),
        ]
        words = [word for flag, value in given if value for word in (flag, value)]
        switches = {"--all-contexts": flags.all_contexts, "--read-only": flags.read_only}
        return words + [flag for flag, on in switches.items() if on]

    def with_flags(self, command: str) -> str:
        """`command` as it must be typed. A run knows its own context, and so may the command."""
        flags = self.flags
        if not command.startswith("fleetmedic run ") or " --context " in command:
            flags = replace(flags, context=None)
        if " --kubeconfig " in command:
            flags = replace(flags, kubeconfig=None)
        return f"{command} {shell.join(Setup(flags).repeated_flags())}".rstrip()

    @property
    def _kubeconfig_path(self) -> str:
        """In full, as a command may be pasted in another folder."""
        return str(Path(self.flags.kubeconfig).absolute()) if self.flags.kubeconfig else ""

    @property
    def _config_path(self) -> Path:
        return self.flags.config or locations.config_file()

    def _configured_path(self, text: str) -> Path:
        return self._config_path.parent / Path(text.strip()).expanduser()

    @cached_property
    def _dump_session(self) -> "Session":
        from runbooks.engine import Session
        from runbooks.fleet.dating import clock_of
        from runbooks.fleet.dump import open_evidence
        from runbooks.journal.file import Journal
        from runbooks.probes.clusters import ClusterSet

        if self.flags.downstream or self.flags.all_contexts:
            raise UserError("--from reads no live cluster. Leave out the downstream contexts.")
        dump = open_evidence(self.flags.dumps, stdin=sys.stdin.buffer)
        self.warnings += dump.warnings
        clock = clock_of(dump, self.flags.captured_at)
        if clock.basis == "guess":
            self.warnings.append(f"{UNDATED.replace('the', 'The', 1)}, or --captured-at now.")
        elif clock.basis == "estimated":
            self.warnings.append(
                "The dump has no time of capture. The cluster's last sign of life in it is used."
                " To give the time, add --captured-at TIME."
            )
        clusters = ClusterSet(dump, clock, [*dump.others.values()], self.flags.namespace or "")
        return Session(self.catalog, clusters, Journal(self.audit_path))

    def _connect(self, context: str | None, terminal: "Terminal | None") -> "Connection":
        from kube.live import connect

        configured = parse_duration(self.config.request_timeout or DEFAULT_TIMEOUT)
        timeout = self.flags.request_timeout or configured or parse_duration(DEFAULT_TIMEOUT)
        chosen, file = self.kubeconfig.select(context), self._kubeconfig_path
        return connect(chosen, timeout=timeout, terminal=terminal, kubeconfig=file)

    def _downstream(
        self, management: str, also: tuple[str, ...], terminal: "Terminal | None"
    ) -> dict[str, "Connection"]:
        """A context that the user named must work. Any other is left out with a warning."""
        named = self.flags.downstream
        others = [*also, *(() if named else self.config.of(management).downstream)]
        others += self.kubeconfig.contexts if self.flags.all_contexts else []
        connections = {}
        for name in dict.fromkeys(each.strip() for each in (*named, *others)):
            try:
                if name != management:
                    connections[name] = self._connect(name, terminal)
            except ConfigError as error:
                if name in named:
                    raise
                self.warnings.append(f"Context {name} is left out: {error}")
        return connections
