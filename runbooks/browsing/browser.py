"""Where a row leads, and its YAML and logs as they are at this moment."""

import time
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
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
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, UserError, odd_fields_as_unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.wording import count
from runbooks.fleet.deliveries import SOURCES
from runbooks.fleet.pods import WITH_PODS
from runbooks.live.mirrors import Mirrors, unmirrored
from runbooks.live.picture import Picture
from runbooks.live.standing import Position, worst
from runbooks.live.timeline import Timeline
from runbooks.probes.readings import Reading
from runbooks.probes.view import View

MAX_PODS = 5
# In seconds. Moving the cursor through a namespace reads its events once in this time.
SIDE_READS_LAST = 14

_TRACED = (*SOURCES, names.BUNDLES, names.BUNDLE_DEPLOYMENTS, names.CLUSTERS)
_WORKLOADS = {f"{kind.lower()}s.{'batch' if kind == 'Job' else 'apps'}" for kind in WITH_PODS}


class Browser:
    """It reads the lists that are being watched anyway, and adds those that it needs."""

    def __init__(
        self, mirrors: Mirrors, audit_file: Path, runs: Container[str] | None = None
    ) -> None:
        self._clusters, self._timeline = mirrors.clusters(), Timeline(audit_file, runs)
        self._side_reads: dict[int, CachedReader] = {}
        self._renewed = time.monotonic()

    def look(self, picture: Picture) -> Look:
        if time.monotonic() - self._renewed > SIDE_READS_LAST:
            self.try_again()
        reader = self._clusters.read(bulk=True, cached=True)
        return Look(View(self._clusters, reader), picture, self._timeline, self._side_reads)

    def try_again(self) -> None:
        """A tunnel that was down may be back."""
        reached = self._clusters.reached
        self._clusters.reached = {k: v for k, v in reached.items() if not isinstance(v, Unknown)}
        self._side_reads, self._renewed = {}, time.monotonic()


@dataclass(frozen=True)
class Followed:
    reading: Reading
    read: Callable[[], object]

    def text_now(self) -> str:
        """Raises KubeError."""
        return self.reading._replace(value=self.read()).text


def trace_of(picture: Picture, refs: Sequence[Ref]) -> Place | None:
    """Of sources, Bundles, BundleDeployments or Clusters."""
    known = tuple(each for each in refs if each.resource in _TRACED)
    if not known:
        return None
    if known[1:]:
        return Deliveries(known, count(known, "target"))
    (ref,), positions = known, picture.standing.of(known[0])
    if ref.resource == names.BUNDLE_DEPLOYMENTS:
        return Behind.of(positions[0]) if positions else None
    is_cluster = ref.resource == names.CLUSTERS and positions
    return Deliveries(known, cluster_label(positions[0].cluster) if is_cluster else ref.name)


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
    return None if row.on else trace_of(picture, [row.ref])


def to_follow(look: Look, row: Row, kind: str) -> list[Followed]:
    """The object's YAML, or the logs behind it. Raises KubeError or UserError."""
    try:
        with odd_fields_as_unknown():
            return _all_logs(look, row) if kind == "log" else [_yaml(look, row)]
    except Unknown as error:
        raise UserError(f"Could not read it: {error}.") from None


def _yaml(look: Look, row: Row) -> Followed:
    assert row.ref
    (resource, namespace, name), reader = row.ref, unmirrored(look.reader(row.on).uncached)
    # With `-o yaml`, a real cluster would print the Secret's values.
    form = () if resource == "secrets" else ("-o", "yaml")
    arguments, read = ("get", resource, operand(name), *form), partial(reader.get, row.ref)
    return Followed(Reading(reader.endpoint, namespace, arguments, read()), read)


def _all_logs(look: Look, row: Row) -> list[Followed]:
    """Of each container and its earlier run. Those with lines come first."""
    notes: list[str] = []
    found = [each for pod in _pods(look, row, notes)[:MAX_PODS] for each in _logs(look, *pod)]
    if not found:
        raise UserError(notes[0] if notes else "No container behind this row has a log yet.")
    return sorted(found, key=lambda each: not each.reading.value)


def _pods(look: Look, row: Row, notes: list[str]) -> list[tuple[Object, Object | None]]:
    assert row.ref
    if row.ref.resource == "pods":
        pod = row.obj or look.reader(row.on).get(row.ref)
        return [(pod, row.on)] if pod else []
    if row.ref.resource in _WORKLOADS:
        return [(x.obj, x.on) for x in PodsOf(row.ref, row.on).sheet(look).rows if x.obj]
    position = row.position or (None if row.on else worst(look.picture.standing.of(row.ref)))
    if row.ref.resource == names.CLUSTERS and (cluster := look.view.management.get(row.ref)):
        position = Position(cluster, None, cluster, None, None)
    return pods_behind(look, position, notes) if position else []


def _logs(look: Look, pod: Object, on: Object | None) -> list[Followed]:
    (_, namespace, name), reader = ref_of(pod), unmirrored(look.reader(on).uncached)
    groups = (dig(pod, "spec", key) for key in ("containers", "initContainers"))
    containers = [str(dig(each, "name")) for group in groups for each in items_of(group)]
    found = []
    for container, flags in product(containers, ((), ("--previous",))):
        with suppress(NoSuchLog):
            read = partial(reader.logs, namespace, name, container, previous=bool(flags))
            arguments = ("logs", operand(name), "-c", container, *flags)
            found.append(Followed(Reading(reader.endpoint, namespace, arguments, read()), read))
    return found
