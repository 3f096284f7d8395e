"""The objects of one kind, on the management cluster or on a downstream one."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from kube.access import PartialList
from kube.objects import Object, Ref, ref_of
from kube.selectors import from_label_selector
from kube.store import labels_of
from runbooks.browsing.columns import Kind, Status, kind_of
from runbooks.browsing.sheets import Look, Row, Sheet, cluster_label, finding_cell, safe_text
from runbooks.core import names
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.paths import dig
from runbooks.core.status import time_of_event
from runbooks.core.wording import count

_ORDER = {"bad": 0, "warning": 1, "text": 2}
# Too large or too sensitive to be listed across namespaces.
_ONLY_FLEETS = ("configmaps", "secrets")


@dataclass(frozen=True)
class Objects:
    """`on` is a Cluster. Those with problems come first."""

    resource: str
    on: Object | None = None
    namespace: str = ""
    labels: str = ""

    @property
    def title(self) -> str:
        where = [f"in {self.namespace}"] if self.namespace else []
        where += [f"on {cluster_label(self.on)}"] if self.on else []
        return " ".join([self.resource.partition(".")[0], *where])

    def sheet(self, look: Look) -> Sheet:
        kind, (objects, notes) = kind_of(self.resource), self._find(look)
        if self.resource == "events":
            objects = sorted(objects, key=time_of_event, reverse=True)
        rows = [self._row(kind, each, look) for each in objects]
        if kind.status and self.resource != "events":
            rows.sort(key=lambda row: (_ORDER.get(row.tone, 3), not row.finding))
        columns = (*(["STATE"] if kind.status else []), *kind.columns, "FINDING")
        caption = count(rows, objects[0]["kind"]) if objects else "Nothing was found"
        if kind.status and rows:
            states = Counter(row.cells[0][2:] for row in rows).items()
            caption += ": " + ", ".join(f"{number} {state}" for state, number in states)
        return Sheet(caption, columns, rows, kind.spare, notes)

    def _find(self, look: Look) -> tuple[list[Object], list[str]]:
        reader, workspace = look.reader(self.on), look.view.clusters.workspace
        if self.resource in _ONLY_FLEETS and not self.namespace:
            namespaces = self._fleets_namespaces(look)
            note = f"Only those in {', '.join(namespaces)} are listed."
            return [x for each in namespaces for x in reader.find(self.resource, each)], [note]
        if self.resource == names.BUNDLE_DEPLOYMENTS:
            found = reader.find(self.resource)
            label = names.BUNDLE_NAMESPACE_LABEL
            found = type(found)(x for x in found if workspace in ("", labels_of(x).get(label)))
        else:
            own = workspace if self.resource.endswith(names.GROUP) else ""
            found = reader.find(self.resource, self.namespace or own, self.labels)
        is_partial = isinstance(found, PartialList)
        return found, ["There may be more, which could not be read."] if is_partial else []

    def _fleets_namespaces(self, look: Look) -> list[str]:
        if self.on:
            return [look.view.agent_namespace(self.on)]
        workspaces = {ref.namespace for ref in look.picture.standing.by_source}
        return sorted({look.view.fleet.namespace, *workspaces})

    def _row(self, kind: Kind, obj: Object, look: Look) -> Row:
        ref = ref_of(obj)
        status: Status = ("text", "")
        cells = [ref.path]
        with suppress(Unknown), odd_fields_as_unknown():
            status = kind.status(obj, look) if kind.status else status
            cells = [column(obj, look) for column in kind.columns.values()]
            finding = None if self.on else look.finding_on(ref)
            shown = (*filter(None, status[1:]), *cells, finding_cell(finding))
            return Row(f"{obj['kind']} {ref.path}", shown, status[0], ref, obj, self.on, finding)
        odd = ("? odd fields", *cells) if kind.status else tuple(cells)
        return Row(f"{obj['kind']} {ref.path}", odd, "warning", ref, obj, self.on)


@dataclass(frozen=True)
class PodsOf:
    workload: Ref
    on: Object | None

    @property
    def title(self) -> str:
        return f"pods of {self.workload.name}"

    def sheet(self, look: Look) -> Sheet:
        if not (obj := look.reader(self.on).get(self.workload)):
            raise Unknown(safe_text(f"{self.workload.path} does not exist"))
        with odd_fields_as_unknown():
            selector = str(from_label_selector(dig(obj, "spec", "selector") or {}))
        if not (labels := selector or f"job-name={self.workload.name}" * (obj["kind"] == "Job")):
            raise Unknown(safe_text(f"{self.workload.path} has no selector"))
        return Objects("pods", self.on, self.workload.namespace, labels).sheet(look)
