"""The clusters of a scenario, from what was seen of an incident. All of it is redacted."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from kube.access import LogLine
from kube.dumps.capture import Capture
from kube.objects import Object, Ref, is_object, ref_of
from kube.text.redaction import redact_lines
from runbooks.core import names
from runbooks.core.clock import parse_time
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of
from runbooks.fleet.expected import clusters_without_deployment
from runbooks.fleet.identity import is_local
from runbooks.fleet.lineage import deployments_of, lineage
from runbooks.fleet.secrets import redact_object
from runbooks.journal import events as e
from runbooks.simulation.installation import cluster_namespace
from runbooks.simulation.model import InstallationOptions
from runbooks.simulation.overlay import as_literal
from runbooks.triage import Finding
from runbooks.triage.snapshot import Recording

# A fault shows on a few clusters as well as on a thousand, and a person has to read the file.
MAX_DEPLOYMENTS = 12
MAX_READ = 30
MAX_LOG_LINES = 40

_DELIVERED = (names.GITREPOS, names.HELMOPS, names.BUNDLES, names.BUNDLE_DEPLOYMENTS)
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")
_STAND_INS = {
    names.GITREPOS: ("fleet-default", "shop"),
    names.BUNDLES: ("fleet-default", "shop-api"),
    names.BUNDLE_DEPLOYMENTS: (cluster_namespace("fleet-default", "edge-2"), "shop-api"),
    names.CLUSTERS: ("fleet-default", "edge-2"),
}


def stand_in(found: e.Diagnosed, fleet: str) -> tuple[dict[str, Any], str] | None:
    """The recorded errors, on an object of the same kind in the healthy installation."""
    if not (found.complaints and (place := _STAND_INS.get(found.target.resource))):
        return None
    conditions = [
        {"type": x.type, "status": x.status, "message": as_literal(x.message)}
        | {"lastUpdateTime": "now-1h"}
        for x in found.complaints
    ]
    status: Object = {"conditions": conditions}
    if found.target.resource == names.BUNDLE_DEPLOYMENTS:
        status["ready"] = None
        if any(each.type == "Deployed" for each in found.complaints):
            status["appliedDeploymentID"] = None
    metadata = {"namespace": place[0], "name": place[1]}
    keys: dict[str, Any] = {}
    with suppress(ValueError):
        keys["installation"] = {"fleet": InstallationOptions(fleet).fleet}
    keys["management"] = {
        "objects": [{"kind": found.target.kind, "metadata": metadata, "status": status}]
    }
    return keys, "/".join(place)


def captured_clusters(finding: Finding, recording: Recording) -> tuple[dict[str, Any], str]:
    """The target with its delivery, what its runbook has read, and Fleet's own workloads."""
    view, (management, *others) = recording.view, recording.captures
    core = _delivery_of(finding, recording)
    kept = {ref_of(obj): obj for obj in core}
    mentioned = {text for obj in core for text in _texts(obj)}
    own_names = {ref.name for ref in kept if ref.name != "local"}
    system = {view.fleet.namespace, "cattle-system"}
    if any(ref.resource == names.CLUSTERS and is_local(obj) for ref, obj in kept.items()):
        system.add(names.LOCAL_AGENT_NAMESPACE)
    for obj in management.store:
        ref = ref_of(obj)
        if ref.resource not in (*_DELIVERED, names.CLUSTERS) and (
            ref.namespace in system
            or ref.resource == names.SETTINGS
            or ref.name in {*mentioned, *system, "kube-system"}
            or not own_names.isdisjoint(_owners(obj))
        ):
            kept.setdefault(ref, obj)
    now = recording.report.time
    keys = {"installation": "none", "management": _changes(management, kept.values(), now)}
    contexts = {each.endpoint.context for each in finding.readings}
    downstream = {
        f"downstream-{number}": _changes(each, each.store, now)
        for number, each in enumerate((x for x in others if x.context in contexts), 1)
    }
    return keys | ({"downstream": downstream} if downstream else {}), finding.target.ref.path


def _delivery_of(finding: Finding, recording: Recording) -> list[Object]:
    reader = recording.view.management
    context = reader.endpoint.context
    read = (items_of(x.value)[:MAX_READ] for x in finding.readings if x.endpoint.context == context)
    objects = [obj for each in read for obj in each if is_object(obj)]
    with suppress(Unknown):
        if target := reader.get(finding.target.ref):
            objects += [target, *deployments_of(reader, owner=target)[:MAX_DEPLOYMENTS]]
            if target["kind"] == "Bundle":
                objects += clusters_without_deployment(reader, bundle=target)[:MAX_DEPLOYMENTS]
    with suppress(Unknown):
        if not any(ref_of(obj).resource.endswith(names.GROUP) for obj in objects):
            # Without any of its objects, Fleet would not be installed.
            objects += reader.find(names.CLUSTERS)[:1]
    # Without its Bundles and their deployments, a source would look broken for another reason.
    for obj in _with_owners(objects, recording):
        with suppress(Unknown):
            if ref_of(obj).resource in _DELIVERED:
                objects += _one_of_each_bundle(deployments_of(reader, owner=obj), objects)
    return _with_owners(objects, recording)


def _one_of_each_bundle(deployments: list[Object], known: list[Object]) -> list[Object]:
    """Those on the clusters that are in the scenario already, or else on the first."""
    homes = {ref_of(x).namespace for x in known if x["kind"] == "BundleDeployment"}
    homes = homes or {ref_of(each).namespace for each in deployments[:1]}
    return [each for each in deployments if ref_of(each).namespace in homes][:MAX_READ]


def _with_owners(objects: list[Object], recording: Recording) -> list[Object]:
    """As they were stored, since a probe's result may be only a part of an object."""
    reader, store = recording.view.management, recording.captures[0].store
    refs = dict.fromkeys(ref for obj in objects for ref in lineage(obj, reader).values())
    return list(filter(None, map(store.get, refs)))


def _owners(obj: Object) -> Iterator[str]:
    yield from _texts(dig(obj, "metadata", "labels"))
    yield from _texts(dig(obj, "metadata", "ownerReferences"))
    yield str(dig(obj, "involvedObject", "name"))


def _texts(value: Any) -> Iterator[str]:
    """A Content is named by the first half of a deployment's id."""
    if isinstance(value, str):
        yield from (value, value.partition(":")[0])
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _changes(capture: Capture, objects: Iterable[Object], now: datetime) -> dict[str, Any]:
    # A namespace comes first, or the simulation would make one up.
    ordered = sorted(objects, key=lambda obj: (obj["kind"] != "Namespace", ref_of(obj)))
    pods = {ref_of(obj): obj for obj in ordered if obj["kind"] == "Pod"}
    logs = [
        {"pod": f"{key.namespace}/{key.pod}", "container": key.container}
        | ({"previous": True} if key.previous else {})
        | {"lines": _lines(lines, now)}
        for key, lines in sorted(capture.logs.items())
        if lines and _has_container(pods.get(Ref("pods", key.namespace, key.pod)), key.container)
    ]
    return {"objects": [_written(obj, now) for obj in ordered]} | ({"logs": logs} if logs else {})


def _has_container(pod: Object | None, name: str) -> bool:
    lists = (items_of(dig(pod, "spec", key)) for key in ("containers", "initContainers"))
    return any(dig(each, "name") == name for containers in lists for each in containers)


def _written(obj: Object, now: datetime) -> Any:
    redacted = redact_object(obj)
    redacted["metadata"].pop("resourceVersion", None)
    return _portable(redacted, now)


def _portable(value: Any, now: datetime) -> Any:
    """Times count from the start of the scenario, and no other text means anything to it."""
    if isinstance(value, dict):
        return {key: _portable(each, now) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_portable(each, now) for each in value]
    if isinstance(value, str) and _TIME.fullmatch(value):
        with suppress(ValueError):
            if (moment := parse_time(value)).year > 1970:
                seconds = round((moment - now).total_seconds())
                return f"now{'+' if seconds > 0 else '-'}{_duration(abs(seconds))}"
    return as_literal(value) if isinstance(value, str) else value


def _duration(seconds: int) -> str:
    """Exact, since the order of two times can be the evidence."""
    hours, rest = divmod(seconds, 3600)
    parts = zip((*divmod(hours, 24), *divmod(rest, 60)), "dhms", strict=True)
    return "".join(f"{number}{unit}" for number, unit in parts if number) or "0s"


def _lines(lines: list[LogLine], now: datetime) -> list[dict[str, str]]:
    """The whole log is redacted before it is cut, since a key spans several lines."""
    texts = zip(lines, redact_lines(line.text for line in lines), strict=True)
    return [
        {
            "age": _duration(max(round((now - (line.time or now)).total_seconds()), 0)),
            "text": as_literal(text),
        }
        for line, text in list(texts)[-MAX_LOG_LINES:]
    ]
