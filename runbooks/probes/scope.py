"""The names that a runbook's expressions can use, for one target at one moment."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple, Self, cast

from kube.access import Endpoint
from kube.objects import Object, ref_of, resource_for
from kube.shell import Kubectl, operand, with_kubeconfig, with_server
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import Present, Undated, format_time
from runbooks.core.errors import LanguageError, Unknown, suggest
from runbooks.core.paths import Facts
from runbooks.core.status import errors_of, without_leftovers
from runbooks.fleet.deliveries import own_stop
from runbooks.fleet.identity import through_rancher
from runbooks.fleet.lineage import lineage
from runbooks.format.common import Side
from runbooks.format.probes import Probe
from runbooks.format.runbook import Runbook
from runbooks.language.cases import CaseIndex
from runbooks.probes.causes import FoundCase, find_case
from runbooks.probes.delivery import StoppedDelivery
from runbooks.probes.kinds import ProbeScope, run_probe
from runbooks.probes.readings import Reading
from runbooks.probes.redacted_scope import RedactedScope
from runbooks.probes.view import View

# The key that marks a target which does not exist.
MISSING = "fleetmedic/missing"

# By view, target and probe: the value, and what was read for it.
Answers = dict[tuple[View, int, int], tuple[Any, list[Reading], Object | None]]


class Library(NamedTuple):
    """What every runbook can draw on."""

    shared: Mapping[str, Probe]
    cases: CaseIndex


class Scope(ProbeScope):
    """It has no target until `on` gives it one. `obj` stays None on a downstream cluster.

    Scopes that are given the same `answers` run each shared probe once for a target.
    """

    RESERVED = frozenset(
        {"target", "cluster", "bundle", "gitrepo", "fleet", "agent", "shared", "inputs", "item"}
        | {"context", "now", "before", "fixed_at"}
    )
    # A runbook that is older than one of these may have a probe of that name, which then wins.
    NAMES = RESERVED | {"cause", "match", "errors", "kubectl", "delivery"}

    def __init__(
        self,
        view: View,
        runbook: Runbook,
        library: Library,
        inputs: Mapping[str, str] | None = None,
        answers: Answers | None = None,
    ) -> None:
        self.view, self.moment, self.probes = view, view.moment, runbook.probes
        self.runbook, self._library = runbook, library
        self._shared, self.cases = library
        self._inputs, self._answers = inputs, answers
        self.obj: Object | None = None
        self.item: Any = None
        self.remembered: tuple[datetime, dict[str, Any]] | None = None
        self.values = {}
        self.readings = []

    def on(self, obj: Object | None, view: View | None = None) -> Self:
        """A new scope for the same runbook, in which nothing has been read yet."""
        new = type(self)(
            view or self.view, self.runbook, self._library, self._inputs, self._answers
        )
        new.obj, new.probes = obj, self.probes
        return new

    def under(self, runbook: Runbook, library: Library) -> Self:
        """The same target and moment, for the runbook with or without what extensions add."""
        if library is self._library:
            return self
        other = type(self)(self.view, runbook, library, self._inputs).on(self.obj)
        other.remembered = self.remembered
        return other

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
        other = self.on(self.obj)
        other.remembered = self.remembered
        other.values, other.readings, other.item = self.values, self.readings, item
        return other

    def among_shared(self, name: str) -> Self:
        """A shared probe sees only other shared ones, so a runbook's names cannot change it."""
        shared = self._shared
        if name not in shared:
            raise LanguageError(f"`shared.{name}` is not defined. {suggest(name, shared)}")
        inner = self.about(None)
        inner.probes = shared
        return inner

    @property
    def redacted(self) -> Facts:
        return RedactedScope(self)

    def everything_read(self) -> list[Reading]:
        """The target itself, then what the probes have looked at so far."""
        if not self.obj or MISSING in self.obj:
            return self.readings
        ref = ref_of(self.obj)
        arguments = ("get", ref.resource, operand(ref.name), "-o", "yaml")
        return [
            Reading(self.view.management.endpoint, ref.namespace, arguments, self.obj),
            *self.readings,
        ]

    def reader(self, side: Side) -> CachedReader:
        view = self.view
        if side == "downstream":
            return view.reader_of(self._own_cluster)
        if self.obj is None:
            raise Unknown("this is a downstream cluster; the management cluster was not read")
        return view.management

    @property
    def subject(self) -> Any:
        return _OutOfReach() if self.obj is None else self.obj

    @property
    def target(self) -> Object:
        self.reader("management")
        assert self.obj is not None
        if "target" not in self.values:
            self.values["target"] = without_leftovers(self.obj)
        return cast(Object, self.values["target"])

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
        self.reader("management")
        return self.view.fleet

    @property
    def agent(self) -> Facts:
        return Agent(self)

    @property
    def shared(self) -> Facts:
        return _Lookup(self._shared_value)

    def _shared_value(self, name: str) -> Any:
        """Most are known already, and then need no scope of their own."""
        key = id(self._shared.get(name))
        if key in self.values:
            return _raising(self.values[key])
        if known := self._answers and self._answers.get((self.view, id(self.obj), key)):
            self.values[key] = known[0]
            self.readings += known[1]
            return _raising(known[0])
        return self.among_shared(name)[name]

    @property
    def inputs(self) -> Facts:
        return _Lookup(self._input)

    def _input(self, name: str) -> Any:
        """As text, "no" would be true."""
        answer, asked = _known(self._inputs or {}, name, "has not been given"), self.runbook.inputs
        return answer == "yes" if name in asked and asked[name].type == "bool" else answer

    @property
    def before(self) -> Facts:
        values = self.remembered[1] if self.remembered else {}
        return _Lookup(lambda name: _known(values, name, "could not be read before the fix"))

    @property
    def fixed_at(self) -> str:
        if not self.remembered:
            raise Unknown("no fix has been made yet")
        return format_time(self.remembered[0])

    @property
    def context(self) -> str:
        return self.view.clusters.management.endpoint.context_to_type

    @property
    def kubectl(self) -> Kubectl:
        return Kubectl(self.context, ref_of(self.obj).namespace if self.obj else "")

    @property
    def proxied(self) -> Endpoint | None:
        """The way through Rancher, if the target's cluster has been read that way."""
        refs = lineage(self.obj, self.view.management) if self.obj else {}
        return self.view.proxied(refs.get(names.CLUSTERS))

    def runnable(self, command: str) -> str:
        command = with_kubeconfig(command, self.view.clusters.management.endpoint.kubeconfig)
        return with_server(command, endpoint) if (endpoint := self.proxied) else command

    @property
    def errors(self) -> list[str]:
        return [each["message"] for each in errors_of(self.target)]

    @property
    def delivery(self) -> StoppedDelivery | None:
        self.reader("management")
        stopped = self.obj and own_stop(self.view.management, self.view.present, self.obj)
        return StoppedDelivery(stopped, self.cases) if stopped else None

    @property
    def cause(self) -> FoundCase | None:
        if "cause" not in self.values:
            self.values["cause"] = _or_unknown(lambda: find_case(self.runbook, self.about(None)))
        return cast(FoundCase | None, _raising(self.values["cause"]))

    @property
    def match(self) -> dict[str, Any]:
        return self.cause.match(self) if self.cause else {}

    @property
    def now(self) -> str:
        if not self.view.now:
            raise Undated
        return self.view.now

    @property
    def present(self) -> Present:
        return self.view.present

    @property
    def _own_cluster(self) -> Object | None:
        if self.obj is None:
            return None
        if cluster := self.cluster:
            return cluster
        raise Unknown(f"this {self.obj['kind']} belongs to no Fleet Cluster")

    def _relative(self, resource: str) -> Object | None:
        reader = self.reader("management")
        if resource_for(self.target["apiVersion"], self.target["kind"]) == resource:
            return self.target
        ref = lineage(self.target, reader).get(resource)
        found = reader.get(ref) if ref else None
        return found and without_leftovers(found)

    def _probed(self, probe: Probe) -> Any:
        if id(probe) not in self.values:
            self.values[id(probe)] = self._answer(probe)
        return _raising(self.values[id(probe)])

    def _answer(self, probe: Probe) -> Any:
        answers = self._answers
        if answers is None or self.probes is not self._shared:
            return _or_unknown(lambda: run_probe(probe, self.about(None)))
        key = self.view, id(self.obj), id(probe)
        if key not in answers:
            # A scope of its own tells which readings belong to this probe.
            alone = self.on(self.obj)
            # The target is kept too, so that no other gets its id.
            answers[key] = _or_unknown(lambda: run_probe(probe, alone)), alone.readings, self.obj
        value, readings, _ = answers[key]
        self.readings += readings
        return value


class Agent(Facts):
    """Where the agent of the target's cluster runs."""

    NAMES = frozenset({"namespace", "context", "direct", "kubectl"})

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    @property
    def namespace(self) -> str:
        return self._scope.view.agent_namespace(self._scope._own_cluster)

    @property
    def context(self) -> str:
        return self._scope.reader("downstream").endpoint.context_to_type

    @property
    def kubectl(self) -> Kubectl:
        """A context or namespace that is not known is left for the engineer to fill in."""
        context, namespace = "DOWNSTREAM", "AGENT_NAMESPACE"
        with suppress(Unknown):
            context = self.context
        with suppress(Unknown):
            namespace = self.namespace
        return Kubectl(context, namespace)

    @property
    def direct(self) -> bool:
        return not through_rancher(self._scope.reader("downstream").endpoint.server)


class _Lookup(Facts):
    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    def __getitem__(self, name: str) -> Any:
        return self._read(name)


class _OutOfReach(Facts):
    def __getitem__(self, name: str) -> Any:
        raise Unknown("this is a downstream cluster; the management cluster was not read")


def _or_unknown(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Unknown as error:
        return error.with_traceback(None)


def _raising(value: Any) -> Any:
    if isinstance(value, Unknown):
        raise value.with_traceback(None)
    return value


def _known(values: Mapping[str, Any], name: str, otherwise: str) -> Any:
    if name not in values:
        raise Unknown(f"`{name}` {otherwise}")
    return values[name]
