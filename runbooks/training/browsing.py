"""What a trainee can see of a simulated cluster: what kubectl would show, redacted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from kube.errors import NoSuchLog
from kube.objects import Object, Ref, ref_of
from kube.shell import kubectl
from kube.text.redaction import redact_text
from runbooks.core.model import ClusterInfo
from runbooks.core.paths import items_of
from runbooks.probes.clusters import ClusterSet, locate
from runbooks.probes.readings import Reading
from runbooks.report.narration import Line
from runbooks.simulation import Simulation
from runbooks.simulation.patterns import field_at
from runbooks.training.columns import COLUMNS, columns_of


@dataclass(frozen=True)
class Listed:
    cells: tuple[str, ...]
    obj: Object

    @property
    def ref(self) -> Ref:
        return ref_of(self.obj)


def contexts_of(simulation: Simulation) -> list[str]:
    """Those that the scenario gives the engineer, starting with the current one."""
    others = simulation.downstream if simulation.start is simulation.management else ()
    return [simulation.scenario.start_on, *others]


class Browser:
    """Reads raise KubeError where the scenario forbids them, or cuts the cluster off."""

    def __init__(self, simulation: Simulation, context: str) -> None:
        self.context = context
        self._sandbox, self._clock = simulation.sandboxes[context], simulation.clock

    @property
    def here(self) -> ClusterInfo:
        if self._sandbox.unreachable:
            return ClusterInfo(self.context, self._sandbox.endpoint.server)
        return locate(ClusterSet(self._sandbox, self._clock))

    @property
    def resources(self) -> list[str]:
        present = {ref_of(obj).resource for obj in self._sandbox.objects()} | {"pods", "events"}
        return [*(each for each in COLUMNS if each in present), *sorted(present - COLUMNS.keys())]

    def command(self, resource: str) -> str:
        return kubectl(self._sandbox.endpoint, "", "get", resource, "-A")

    def rows(self, resource: str) -> list[Listed]:
        now, columns = self._clock.now(), columns_of(resource).values()
        return [
            Listed(tuple(redact_text(column(obj, now)) for column in columns), obj)
            for obj in self._find(resource)
        ]

    def describe(self, row: Listed) -> Iterator[Line]:
        """What `kubectl describe` would say that matters: faults, conditions and events."""
        yield from _container_faults(row.obj)
        plain = []
        for each in items_of(field_at(row.obj, "status.conditions")):
            state = f"{each.get('type')}={each.get('status')}"
            if message := each.get("message"):
                yield Line("text", redact_text(f"{state}: {message}"))
            else:
                plain.append(state)
        if plain:
            yield Line("quiet", redact_text("  ".join(plain)))
        for event in [row.obj] if row.ref.resource == "events" else self._events(row):
            words = f"{event.get('type')} {event.get('reason')}: {event.get('message')}"
            yield Line("text", redact_text(f"Event, {words}"))

    def yaml(self, row: Listed) -> Reading:
        resource, namespace, name = row.ref
        # With `-o yaml`, a real cluster would print the Secret's values.
        form = () if resource == "secrets" else ("-o", "yaml")
        return self._reading(namespace, ("get", resource, name, *form), self._sandbox.get(row.ref))

    def logs(self, pod: Listed) -> list[Reading]:
        """Of every container and earlier run, those with lines first."""
        _, namespace, name = pod.ref
        groups = (field_at(pod.obj, f"spec.{key}") for key in ("containers", "initContainers"))
        containers = [each["name"] for group in groups for each in items_of(group)]
        found = []
        for container, flags in product(containers, ((), ("--previous",))):
            with suppress(NoSuchLog):
                lines = self._sandbox.logs(namespace, name, container, previous=bool(flags))
                arguments = ("logs", name, "-c", container, *flags)
                found.append(self._reading(namespace, arguments, lines))
        return sorted(found, key=lambda each: not each.text)

    def _find(self, resource: str) -> list[Object]:
        if resource != "secrets":
            return self._sandbox.find(resource)
        namespaces = (ref_of(each).name for each in self._sandbox.find("namespaces"))
        return [obj for namespace in namespaces for obj in self._sandbox.find(resource, namespace)]

    def _events(self, row: Listed) -> list[Object]:
        if not self._sandbox.can("list", Ref("events", row.ref.namespace, "")):
            return []
        about = row.obj["kind"], row.ref.name
        return [
            each
            for each in self._sandbox.find("events", row.ref.namespace)
            if (field_at(each, "involvedObject.kind"), field_at(each, "involvedObject.name"))
            == about
        ]

    def _reading(self, namespace: str, arguments: tuple[str, ...], value: object) -> Reading:
        return Reading(self._sandbox.endpoint, namespace, arguments, value)


def _container_faults(pod: Object) -> Iterator[Line]:
    states = {"state.waiting": "waiting", "lastState.terminated": "last ended"}
    for field in ("initContainerStatuses", "containerStatuses"):
        for status in items_of(field_at(pod, f"status.{field}")):
            for path, words in states.items():
                if state := field_at(status, path):
                    facts = ": ".join(str(state[x]) for x in ("reason", "message") if state.get(x))
                    yield Line("text", redact_text(f"Container {status['name']}, {words}: {facts}"))
