"""The flags, the environment and the config file together. Flags win, and the file loses."""

import sys
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kube import shell
from kube.kubeconfig import Kubeconfig
from runbooks.core.clock import format_time
from runbooks.core.config import Config, Flags, load_config
from runbooks.core.errors import UserError
from runbooks.core.model import RunRequest
from runbooks.journal.history import load_run
from tui import locations

if TYPE_CHECKING:
    from kube.live import Terminal
    from runbooks.catalog import Catalog
    from runbooks.engine import Session
    from runbooks.engine.connect import Connector


class Settings:
    """Nothing is read until it is asked for. `warnings` grows as things are read."""

    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self.warnings: list[str] = []
        # While the app is on the terminal, a login command must borrow it.
        self.terminal: Terminal | None = None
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
    def catalog(self) -> "Catalog":
        from runbooks.catalog import Catalog

        catalog = Catalog(self.runbook_folders)
        self.warnings += catalog.warnings
        return catalog

    @property
    def audit_path(self) -> Path:
        configured = self.config.audit_file and self._configured_path(self.config.audit_file)
        return self.flags.audit_file or configured or locations.audit_file()

    @property
    def note_template(self) -> Path | None:
        configured = self.config.note_template
        return self._configured_path(configured) if configured else None

    @property
    def simulated_path(self) -> Path:
        return locations.simulated_beside(self.audit_path)

    @property
    def read_only(self) -> bool:
        """Once true it stays true, so switching the context cannot switch it off."""
        return self._read_only or self.config.read_only or bool(self.flags.dumps)

    @cached_property
    def kubeconfig(self) -> Kubeconfig:
        """Read once, so a switch in another terminal changes nothing here."""
        kubeconfig = Kubeconfig.load(self.flags.kubeconfig)
        self.warnings += kubeconfig.warnings
        return kubeconfig

    def session(self, request: RunRequest | None = None) -> "Session":
        """Makes no request to a cluster. Raises ConfigError or UserError."""
        earlier = None
        if request and request.verb == "run":
            self.catalog[request.name]
        elif request and (earlier := load_run(self.audit_path, request.name)).simulated:
            raise UserError("That run was simulated, and its clusters are gone. Start a new demo.")
        if self.flags.dumps:
            return self._dump_session
        session = self._connector().to_clusters(
            self.kubeconfig, self.terminal, earlier, read_only=self.read_only
        )
        self._read_only |= session.mode == "read-only"
        return session

    def repeated_flags(self, context: str = "") -> list[str]:
        """What a suggested command needs to see the same clusters, marks and runs.

        `context` is the one in use. By the time a command is pasted, the current one may differ.
        """
        flags = self.flags
        given = [
            ("--kubeconfig", flags.kubeconfig_path),
            ("--context", None if flags.dumps else context or flags.context),
            ("--namespace", flags.namespace),
            *(("--downstream-context", each) for each in flags.downstream),
            ("--through-rancher", flags.through_rancher),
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
        return f"{command} {shell.join(Settings(flags).repeated_flags())}".rstrip()

    @property
    def _config_path(self) -> Path:
        return self.flags.config or locations.config_file()

    def _configured_path(self, text: str) -> Path:
        return self._config_path.parent / Path(text.strip()).expanduser()

    @cached_property
    def _dump_session(self) -> "Session":
        """Standard input can only be read once."""
        return self._connector().to_dumps(sys.stdin.buffer)

    def _connector(self) -> "Connector":
        # Neither the first frame nor a quick command, such as `list`, needs the engine.
        from runbooks.engine.connect import Connector

        return Connector(self.flags, self.config, self.catalog, self.audit_path, self.warnings)
