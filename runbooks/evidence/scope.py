"""The names that a runbook's expressions can use, for one target at one moment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from kube.objects import Object, ref_of, resource_for
from runbooks.clock import format_time
from runbooks.errors import Unknown, suggest
from runbooks.evidence.look import Look
from runbooks.evidence.probes import Reading, run_probe
from runbooks.fleet import names
from runbooks.fleet.identity import through_rancher
from runbooks.fleet.lineage import lineage
from runbooks.fleet.reads import Reads
from runbooks.format.common import Side
from runbooks.format.probes import Probe
from runbooks.language.conditions import Names
from runbooks.language.errors import LanguageError
from runbooks.language.paths import Facts


@dataclass(slots=True)
class Setting:
    """What all targets of a runbook have in common."""

    look: Look
    probes: Mapping[str, Probe]
    shared: Mapping[str, Probe]
    inputs: Mapping[str, str] = field(default_factory=dict)


class Scope(Names):
    """`obj` is None when we are on a downstream cluster, where no Fleet object can be read."""

    NAMES = frozenset(
        {"target", "cluster", "bundle", "gitrepo", "fleet", "agent", "shared", "inputs", "item"}
        | {"context", "now", "before", "fixed_at"}
    )
    __slots__ = ("item", "moment", "obj", "probes", "readings", "remembered", "setting", "values")

    def __init__(self, setting: Setting, obj: Object | None) -> None:
        self.setting = setting
        self.obj = obj
        self.moment = setting.look.moment
        self.probes = setting.probes
        self.item: Any = None
        self.remembered: tuple[datetime, dict[str, Any]] | None = None
        self.values: dict[int, Any] = {}
        self.readings: list[Reading] = []

    def __getitem__(self, name: str) -> Any:
        if probe := self.probes.get(name):
            return self._probed(probe)
        if name not in self.NAMES:
            raise LanguageError(
                f"`{name}` is not defined. {suggest(name, {*self.NAMES, *self.probes})}"
            )
        return getattr(self, name)

    def about(self, item: Any) -> Self:
        """The same scope with another `item`."""
        other = type(self)(self.setting, self.obj)
        other.probes, other.remembered = self.probes, self.remembered
        other.values, other.readings, other.item = self.values, self.readings, item
        return other

    def everything_read(self) -> list[Reading]:
        """The target itself, then what the probes have looked at so far."""
        if not self.obj:
            return self.readings
        ref = ref_of(self.obj)
        arguments = ("get", ref.resource, ref.name, "-o", "yaml")
        return [
            Reading(self.setting.look.reads, ref.namespace, arguments, self.obj),
            *self.readings,
        ]

    def reads(self, side: Side) -> Reads:
        look = self.setting.look
        if side == "downstream":
            return look.reads_of(self._own_cluster)
        if self.obj is None:
            raise Unknown("this is a downstream cluster; the management cluster was not read")
        return look.reads

    @property
    def subject(self) -> Any:
        """What a condition's `field` is read from."""
        return _OutOfReach() if self.obj is None else self.obj

    @property
    def target(self) -> Object:
        self.reads("management")
        assert self.obj is not None
        return self.obj

    @property
    def cluster(self) -> Object | None:
        return self._relative(names.CLUSTERS)

    @property
    def bundle(self) -> Object | None:
        return self._relative(names.BUNDLES)

    @property
    def gitrepo(self) -> Object | None:
        return self._relative(names.GITREPOS)

    @property
    def fleet(self) -> Facts:
        self.reads("management")
        return self.setting.look.fleet

    @property
    def agent(self) -> Facts:
        return Agent(self)

    @property
    def shared(self) -> Facts:
        return _Lookup(self._shared)

    @property
    def inputs(self) -> Facts:
        return _Lookup(lambda name: _known(self.setting.inputs, name, "has not been given"))

    @property
    def before(self) -> Facts:
        values = self.remembered[1] if self.remembered else {}
        return _Lookup(lambda name: _known(values, name, "was not seen before the fix"))

    @property
    def fixed_at(self) -> str:
        if not self.remembered:
            raise Unknown("no fix has been made yet")
        return format_time(self.remembered[0])

    @property
    def context(self) -> str:
        return self.setting.look.site.management.endpoint.context

    @property
    def now(self) -> str:
        return self.setting.look.now

    @property
    def _own_cluster(self) -> Object | None:
        if self.obj is None:
            return None
        if cluster := self.cluster:
            return cluster
        raise Unknown(f"this {self.obj['kind']} belongs to no Fleet Cluster")

    def _relative(self, resource: str) -> Object | None:
        reads = self.reads("management")
        if resource_for(self.target["apiVersion"], self.target["kind"]) == resource:
            return self.target
        ref = lineage(self.target, reads).get(resource)
        return reads.get(ref) if ref else None

    def _shared(self, name: str) -> Any:
        shared = self.setting.shared
        if name not in shared:
            raise LanguageError(f"`shared.{name}` is not defined. {suggest(name, shared)}")
        # A shared probe sees only other shared ones, so a runbook's names cannot change it.
        inner = self.about(None)
        inner.probes = shared
        return inner._probed(shared[name])

    def _probed(self, probe: Probe) -> Any:
        if id(probe) not in self.values:
            try:
                self.values[id(probe)] = run_probe(probe, self.about(None))
            except Unknown as error:
                self.values[id(probe)] = error
        value = self.values[id(probe)]
        if isinstance(value, Unknown):
            raise value.with_traceback(None)
        return value


class Agent(Facts):
    """Where the agent of the target's cluster runs."""

    NAMES = frozenset({"namespace", "context", "direct"})

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    @property
    def namespace(self) -> str:
        return self._scope.setting.look.agent_namespace(self._scope._own_cluster)

    @property
    def context(self) -> str:
        return self._scope.reads("downstream").reader.endpoint.context

    @property
    def direct(self) -> bool:
        return not through_rancher(self._scope.reads("downstream").reader.endpoint.server)


class _Lookup(Facts):
    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    def __getitem__(self, name: str) -> Any:
        return self._read(name)


class _OutOfReach(Facts):
    def __getitem__(self, name: str) -> Any:
        raise Unknown("this is a downstream cluster; the management cluster was not read")


def _known(values: Mapping[str, Any], name: str, otherwise: str) -> Any:
    if name not in values:
        raise Unknown(f"`{name}` {otherwise}")
    return values[name]
