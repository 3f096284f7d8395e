"""Everything behind one delivery: its resources, their pods, and Fleet's own objects and pods."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kube.objects import Object, Ref, ref_of, resource_for
from runbooks.browsing.columns import Status, kind_of, pod_status
from runbooks.browsing.deliveries import key_of
from runbooks.browsing.sheets import (
    Look,
    Row,
    Sheet,
    cluster_label,
    finding_cell,
    safe_text,
    state_cell,
)
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.paths import dig, items_of
from runbooks.fleet.installation import CONTROLLER
from runbooks.fleet.pods import unready_workloads
from runbooks.fleet.stages import OWN_CONTROLLER
from runbooks.live.standing import Position
from runbooks.report.deliveries import STATE_TONES
from runbooks.report.narration import Line
from runbooks.triage.report import Finding

_DRIFTS = {"missing": "missing", "delete": "extra"}
_ORDER = {"bad": 0, "warning": 1}


@dataclass(frozen=True)
class Behind:
    """What has a problem comes first."""

    source: Ref
    key: str
    title: str

    @classmethod
    def of(cls, position: Position) -> "Behind":
        name = ref_of(position.bundle or position.source).name
        where = f" on {cluster_label(position.cluster)}" if position.cluster else ""
        return cls(ref_of(position.source), key_of(position), name + where)

    def sheet(self, look: Look) -> Sheet:
        own = (x for x in look.picture.standing.of(self.source) if key_of(x) == self.key)
        if not (position := next(own, None)):
            raise Unknown("this delivery no longer exists")
        notes: list[str] = []
        pods = [_pod_row(look, position, *each) for each in pods_behind(look, position, notes)]
        rows = [*pods, *_resource_rows(position, notes), *_fleet_rows(look, position)]
        rows.sort(key=lambda row: _ORDER.get(row.tone, 2))
        stop = position.stop
        caption = f'{stop.state.capitalize()} at the stage "{stop.stage}"' if stop else "Delivered"
        columns = ("STATE", "KIND", "NAMESPACE", "NAME", "CLUSTER", "FINDING")
        return Sheet(caption, columns, rows, ("CLUSTER", "NAMESPACE"), list(dict.fromkeys(notes)))


def pods_behind(
    look: Look, position: Position, notes: list[str]
) -> list[tuple[Object, Object | None]]:
    """Each with its Cluster. The pods whose log explains the stop come first."""
    source, cluster, stop = position.source, position.cluster, position.stop
    stage, found = stop.stage if stop else "", list[tuple[Object, Object | None]]()

    def add(on: Object | None, namespace: str, labels: str) -> None:
        with _noting("some pods", notes):
            found.extend((pod, on) for pod in look.reader(on).find("pods", namespace, labels))

    if stage == "ready" and cluster and position.deployment:
        with _noting("some pods", notes):
            for each in unready_workloads(look.reader(cluster), deployment=position.deployment):
                add(cluster, each["namespace"], each["selector"])
    if stage == "built":
        with _noting("the git jobs", notes):
            _, namespace, name = ref_of(source)
            owner = "metadata.ownerReferences[].name"
            for job in look.view.management.having("jobs.batch", namespace, owner, name):
                add(None, namespace, f"job-name={ref_of(job).name}")
    if stage in ("controllers", "fetched", "built") and source["kind"] in OWN_CONTROLLER:
        add(None, look.view.fleet.namespace, f"app={OWN_CONTROLLER[source['kind']]}")
    if stage in ("controllers", "targeted", "released") or not (cluster or found):
        add(None, look.view.fleet.namespace, f"app={CONTROLLER}")
    elif cluster and stage not in ("fetched", "built"):
        add(cluster, look.view.agent_namespace(cluster), "app=fleet-agent")
    return found


@contextmanager
def _noting(what: str, notes: list[str]) -> Iterator[None]:
    try:
        with odd_fields_as_unknown():
            yield
    except Unknown as error:
        notes.append(safe_text(f"Could not read {what}: {error}"))


def _row(status: Status, kind: str, ref: Ref, on: Object | None, finding: Finding | None) -> Row:
    cluster = cluster_label(on) if on else ""
    cells = (status[1], kind, ref.namespace, ref.name, cluster, finding_cell(finding))
    key = safe_text(f"{kind} {ref.path}{cluster and f' on {cluster}'}")
    return Row(key, tuple(map(safe_text, cells)), status[0], ref, on=on, finding=finding)


def _pod_row(look: Look, position: Position, pod: Object, on: Object | None) -> Row:
    status = pod_status(pod, look)
    finding = position.finding if status[0] == "bad" else None
    return _row(status, "Pod", ref_of(pod), on, finding)._replace(obj=pod)


def _fleet_rows(look: Look, position: Position) -> Iterator[Row]:
    """Only the object that has the stop shows it."""
    stop, finding = position.stop, position.finding
    stopped = position.route(look.view).objects_at(stop.stage)[-1:] if stop else []
    for obj in {id(each): each for each in position[:4] if each}.values():
        ref, is_stopped = ref_of(obj), any(obj is each for each in stopped)
        status: Status = ("text", "")
        if is_stopped or not stop:
            status = STATE_TONES[position.state], state_cell(position.state)
        elif obj is position.cluster and (of_cluster := kind_of(ref.resource).status):
            status = "text", of_cluster(obj, look)[1]
        own = finding if is_stopped else look.picture.report.verdicts.own.get(ref)
        row = _row(status, obj["kind"], ref, None, own)
        yield row._replace(obj=obj, position=position if is_stopped else None)


def _resource_rows(position: Position, notes: list[str]) -> list[Row]:
    """As the agent last reported them, so no context is needed."""
    rows: dict[Ref, Row] = {}
    status = dig(position.deployment, "status")
    for field in ("resources", "nonReadyStatus", "modifiedStatus"):
        for entry in items_of(dig(status, field)):
            with _noting("a resource", notes):
                resource = resource_for(entry["apiVersion"], entry["kind"])
                ref = Ref(resource, entry.get("namespace") or "", entry["name"])
                finding = None if field == "resources" else position.finding
                state = _resource_status(field, entry)
                row = _row(state, entry["kind"], ref, position.cluster, finding)
                said = items_of(dig(entry, "summary", "message"))
                lines = tuple(Line("text", safe_text(str(each))) for each in said)
                rows[ref] = row._replace(lines=lines)
    return list(rows.values()) if position.cluster else []


def _resource_status(field: str, entry: Object) -> Status:
    if field == "resources":
        return "text", "· applied"
    if field == "modifiedStatus":
        return "warning", "! " + next((v for k, v in _DRIFTS.items() if entry.get(k)), "modified")
    return ("bad", "✗ error") if dig(entry, "summary", "error") else ("warning", "! not ready")
