"""Where a row leads, and its YAML and logs as they are at this moment."""

from contextlib import suppress
from itertools import product
from pathlib import Path

from kube.errors import NoSuchLog
from kube.objects import Object, Ref, ref_of
from kube.shell import operand
from runbooks.browsing.behind import Behind, pods_behind
from runbooks.browsing.deliveries import Deliveries
from runbooks.browsing.objects import Objects, PodsOf
from runbooks.browsing.sheets import Look, Place, Row, cluster_label
from runbooks.core import names
from runbooks.core.errors import UserError
from runbooks.core.paths import dig, items_of
from runbooks.fleet.deliveries import SOURCES
from runbooks.fleet.pods import WITH_PODS
from runbooks.live.mirrors import Mirrors, unmirrored
from runbooks.live.picture import Picture
from runbooks.live.standing import Position, worst
from runbooks.live.timeline import Timeline
from runbooks.probes.readings import Reading
from runbooks.probes.view import View

MAX_PODS = 5

_WORKLOADS = {f"{kind.lower()}s.{'batch' if kind == 'Job' else 'apps'}" for kind in WITH_PODS}


class Browser:
    """It reads the lists that are being watched anyway, and adds those that it needs."""

    def __init__(self, mirrors: Mirrors, audit_file: Path) -> None:
        self._clusters, self._timeline = mirrors.clusters(), Timeline(audit_file)

    def look(self, picture: Picture) -> Look:
        reader = self._clusters.read(bulk=True, cached=True)
        return Look(View(self._clusters, reader), picture, self._timeline)

    def try_again(self) -> None:
        self._clusters.reached.clear()


def trace_of(picture: Picture, ref: Ref) -> Place | None:
    """Of a source, Bundle, BundleDeployment or Cluster."""
    positions = picture.standing.of(ref)
    if ref.resource == names.BUNDLE_DEPLOYMENTS:
        return Behind.of(positions[0]) if positions else None
    if ref.resource == names.CLUSTERS:
        return Deliveries(ref, cluster_label(positions[0].cluster) if positions else ref.name)
    return Deliveries(ref, ref.name) if ref.resource in (*SOURCES, names.BUNDLES) else None


def below(picture: Picture, row: Row) -> Place | None:
    """None for a pod, and for an object that has nothing below it."""
    if row.below or not row.ref:
        return row.below
    if row.position:
        return Behind.of(row.position)
    if row.ref.resource in _WORKLOADS:
        return PodsOf(row.ref, row.on)
    if row.ref.resource == "namespaces":
        return Objects("pods", row.on, row.ref.name)
    return None if row.on else trace_of(picture, row.ref)


def yaml_of(look: Look, row: Row) -> list[Reading]:
    """Raises KubeError or Unknown."""
    assert row.ref
    (resource, namespace, name), reader = row.ref, unmirrored(look.reader(row.on).uncached)
    # With `-o yaml`, a real cluster would print the Secret's values.
    form = () if resource == "secrets" else ("-o", "yaml")
    arguments = ("get", resource, operand(name), *form)
    return [Reading(reader.endpoint, namespace, arguments, reader.get(row.ref))]


def logs_of(look: Look, row: Row) -> list[Reading]:
    """Of each container and its earlier run. Raises KubeError, Unknown or UserError."""
    notes: list[str] = []
    found = [each for pod in _pods(look, row, notes)[:MAX_PODS] for each in _logs(look, *pod)]
    if not found:
        raise UserError(notes[0] if notes else "There is no pod with a log behind this row.")
    return sorted(found, key=lambda each: not each.value)


def _pods(look: Look, row: Row, notes: list[str]) -> list[tuple[Object, Object | None]]:
    assert row.ref
    if row.ref.resource == "pods":
        pod = row.obj or look.reader(row.on).get(row.ref)
        return [(pod, row.on)] if pod else []
    if row.ref.resource in _WORKLOADS:
        return [(x.obj, x.on) for x in PodsOf(row.ref, row.on).sheet(look).rows if x.obj]
    position = row.position or (None if row.on else worst(look.picture.standing.of(row.ref)))
    if row.ref.resource == names.CLUSTERS and row.obj:
        position = Position(row.obj, None, row.obj, None, None)
    return pods_behind(look, position, notes) if position else []


def _logs(look: Look, pod: Object, on: Object | None) -> list[Reading]:
    (_, namespace, name), reader = ref_of(pod), unmirrored(look.reader(on).uncached)
    groups = (dig(pod, "spec", key) for key in ("containers", "initContainers"))
    containers = [str(dig(each, "name")) for group in groups for each in items_of(group)]
    found = []
    for container, flags in product(containers, ((), ("--previous",))):
        with suppress(NoSuchLog):
            lines = reader.logs(namespace, name, container, previous=bool(flags))
            arguments = ("logs", operand(name), "-c", container, *flags)
            found.append(Reading(reader.endpoint, namespace, arguments, lines))
    return found
