"""Makes a session: which contexts it reads, which it may write to, and which are production."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

from kube.access import Reader
from kube.errors import ConfigError
from kube.kubeconfig import Kubeconfig
from kube.live import Connection, Terminal
from runbooks.catalog import Catalog
from runbooks.core.clock import UNDATED, RealClock, ServerClock, parse_duration
from runbooks.core.config import Config, ContextConfig, Flags
from runbooks.core.errors import UserError
from runbooks.engine.rancher_route import RancherRoute, RancherWrites, management_context
from runbooks.engine.session import Session
from runbooks.fleet.dating import clock_of
from runbooks.fleet.dump import open_evidence
from runbooks.journal.file import Journal
from runbooks.journal.state import RunState
from runbooks.probes.clusters import ClusterSet

DEFAULT_TIMEOUT = "15s"


@dataclass(frozen=True)
class Connector:
    """It makes no request, and raises ConfigError or UserError. It adds to `warnings`."""

    flags: Flags
    config: Config
    catalog: Catalog
    audit_path: Path
    warnings: list[str]

    def to_clusters(
        self,
        kubeconfig: Kubeconfig,
        terminal: Terminal | None,
        earlier: RunState | None,
        *,
        read_only: bool,
    ) -> Session:
        """An `earlier` run goes on with its own contexts, unless --context names another."""
        config, context = self.config, self.flags.context
        own, downstream = earlier.contexts if earlier else ("", [])
        if not context and own in kubeconfig.contexts:
            context = own
        management = self._connect(kubeconfig, context, terminal)
        name = management.reader.endpoint.context
        others = self._downstream(kubeconfig, name, downstream, terminal)
        connections = {name: management} | others
        may_write = not (read_only or config.of(name).read_only)
        writable = (each for each in connections if may_write and not config.of(each).read_only)
        use = (
            self.flags.through_rancher or config.of(name).through_rancher or config.through_rancher
        )
        route = RancherRoute(management)
        clusters = ClusterSet(
            management.reader,
            ServerClock(RealClock(), management.clock_offset),
            [each.reader for each in others.values()],
            self.flags.namespace or config.of(name).namespace,
            login=management.login,
            is_behind_rancher=bool if use == "off" else route.is_there,
            through_rancher=route.reader,
            own_workspaces=cache(route.own_workspaces),
            manager=management_context(kubeconfig, name),
        )
        marked = dict(self._marked(kubeconfig, name)) if may_write and use == "write" else None
        return Session(
            self.catalog,
            clusters,
            Journal(self.audit_path),
            writers={each: connections[each].writer() for each in writable},
            production=frozenset(each for each in connections if config.of(each).production),
            rancher_writes=None if marked is None else RancherWrites(route, marked),
        )

    def to_dumps(self, stdin: BinaryIO) -> Session:
        flags = self.flags
        if flags.downstream or flags.all_contexts:
            raise UserError("--from reads no live cluster. Leave out the downstream contexts.")
        dump = open_evidence(flags.dumps, stdin=stdin)
        self.warnings.extend(dump.warnings)
        clock = clock_of(dump, flags.captured_at)
        if clock.basis == "guess":
            self.warnings.append(f"{UNDATED.replace('the', 'The', 1)}, or --captured-at now.")
        elif clock.basis == "estimated":
            self.warnings.append(
                "The dump has no time of capture. The cluster's last sign of life in it is used."
                " To give the time, add --captured-at TIME."
            )
        clusters = ClusterSet(dump, clock, [*dump.others.values()], flags.namespace or "")
        return Session(self.catalog, clusters, Journal(self.audit_path))

    def _connect(
        self, kubeconfig: Kubeconfig, context: str | None, terminal: Terminal | None
    ) -> Connection:
        configured = parse_duration(self.config.request_timeout or DEFAULT_TIMEOUT)
        timeout = self.flags.request_timeout or configured or parse_duration(DEFAULT_TIMEOUT)
        chosen, file = kubeconfig.select(context), self.flags.kubeconfig_path
        return Connection(chosen, timeout=timeout, terminal=terminal, kubeconfig=file)

    def _marked(
        self, kubeconfig: Kubeconfig, management: str
    ) -> Iterator[tuple[str, tuple[ContextConfig, Reader | None]]]:
        for name, own in self.config.contexts.items():
            if name != management and (own.read_only or own.production):
                try:
                    yield name, (own, self._connect(kubeconfig, name, None).reader)
                except ConfigError:
                    yield name, (own, None)

    def _downstream(
        self, kubeconfig: Kubeconfig, management: str, also: list[str], terminal: Terminal | None
    ) -> dict[str, Connection]:
        """A context that the user named must work. Any other is left out with a warning."""
        named = self.flags.downstream
        others = [*also, *(() if named else self.config.of(management).downstream)]
        others += kubeconfig.contexts if self.flags.all_contexts else []
        connections = {}
        for name in dict.fromkeys(each.strip() for each in (*named, *others)):
            try:
                if name != management:
                    connections[name] = self._connect(kubeconfig, name, terminal)
            except ConfigError as error:
                if name in named:
                    raise
                self.warnings.append(f"Context {name} is left out: {error}")
        return connections
