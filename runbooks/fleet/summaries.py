"""Stands in for BundleDeployments that cannot be read, from what their Bundles say of them.

Harvester's support bundle has none, and a user of one workspace may not list them. A Bundle's
summary names up to ten that are not ready, so the list is always partial.
"""

from contextlib import suppress
from typing import Any

from kube.access import PartialList, Reader
from kube.objects import Object, Ref, ref_of
from kube.store import labels_of, selector_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.status import current_condition

# The key that marks a stand-in.
FROM_SUMMARY = "fleetmedic/from-summary"
SUMMARY_NOTE = "This is from the Bundle's summary. The BundleDeployment itself could not be read."
_APPLIED = ("NotReady", "Modified")
_OPTIONS = ("helm", "namespace", "defaultNamespace", "serviceAccount", "diff", "correctDrift")


class SummaryReader(CachedReader):
    """`workspace` is where Bundles are looked for, if not everywhere."""

    def __init__(self, reader: Reader, workspace: str, **options: Any) -> None:
        super().__init__(reader, **options)
        self._workspace = workspace

    def get(self, ref: Ref) -> Object | None:
        try:
            return super().get(ref)
        except Unknown:
            for each in self._stand_ins(ref.resource):
                if ref_of(each) == ref:
                    return each
            raise

    def find(self, resource: str, namespace: str = "", labels: str = "") -> list[Object]:
        try:
            found = super().find(resource, namespace, labels)
        except Unknown:
            if filled := self._filled([], resource, namespace, labels):
                return filled
            raise
        is_partial = isinstance(found, PartialList)
        return (is_partial and self._filled(found, resource, namespace, labels)) or found

    def find_all(self, resource: str, namespace: str = "", labels: str = "") -> list[Object]:
        """Its error says why the real ones cannot be read."""
        CachedReader.find(self, resource, namespace, labels)
        return super().find_all(resource, namespace, labels)

    def _filled(
        self, real: list[Object], resource: str, namespace: str, labels: str
    ) -> list[Object]:
        """Empty if there is nothing to add."""

        def fill() -> list[Object]:
            known, selector = set(map(ref_of, real)), selector_of(labels)
            there = (x for x in self._stand_ins(resource) if namespace in ("", ref_of(x).namespace))
            new = [x for x in there if ref_of(x) not in known and selector.matches(labels_of(x))]
            return PartialList([*real, *new]) if new else []

        return self._stand_ins(resource) and self.once((FROM_SUMMARY, namespace, labels), fill)

    def _stand_ins(self, resource: str) -> list[Object]:
        if resource != names.BUNDLE_DEPLOYMENTS:
            return []
        return self.once(FROM_SUMMARY, self._from_summaries)

    def _from_summaries(self) -> list[Object]:
        found = []
        with suppress(Unknown):
            for bundle in self.find(names.BUNDLES, self._workspace):
                for entry in items_of(dig(bundle, "status", "summary", "nonReadyResources")):
                    with suppress(Unknown), odd_fields_as_unknown():
                        cluster = self.get(Ref(names.CLUSTERS, *entry["name"].split("/")))
                        # One that is pending has no BundleDeployment, or none with a status.
                        if cluster and entry["bundleState"] != "Pending":
                            found.append(_stand_in(bundle, cluster, entry))
        return found


def _stand_in(bundle: Object, cluster: Object, entry: Object) -> Object:
    own, place, state = ref_of(bundle), ref_of(cluster), entry["bundleState"]
    staged = f"s-{(dig(bundle, 'status', 'resourcesSha256Sum') or '')[:61]}:"
    released = "earlier:" if state == "OutOfSync" else staged
    ready = current_condition(bundle, "Ready") or {}
    # The Bundle's message is about the first of its clusters.
    is_first = f"[Cluster {place.path}" in str(ready.get("message"))
    summed_up = str(ready.get("message")).partition("; ")[2] if is_first else ""
    failed = {
        "type": "Deployed" if state == "ErrApplied" else "Ready",
        "status": "False",
        "message": entry.get("message") or summed_up,
        "lastUpdateTime": ready.get("lastUpdateTime"),
    }
    labels = {
        names.BUNDLE_LABEL: own.name,
        names.BUNDLE_NAMESPACE_LABEL: own.namespace,
        names.CLUSTER_LABEL: place.name,
        names.CLUSTER_NAMESPACE_LABEL: place.namespace,
    }
    spec = bundle["spec"]
    return {
        FROM_SUMMARY: True,
        "apiVersion": bundle["apiVersion"],
        "kind": "BundleDeployment",
        "metadata": {
            "namespace": cluster["status"]["namespace"],
            "name": own.name,
            "labels": {**labels_of(bundle), **labels},
            "creationTimestamp": dig(bundle, "metadata", "creationTimestamp"),
        },
        "spec": {
            "stagedDeploymentID": staged,
            "deploymentID": released,
            "options": {key: spec[key] for key in _OPTIONS if key in spec},
            **{key: spec[key] for key in ("correctDrift", "dependsOn", "paused") if key in spec},
        },
        "status": {
            "appliedDeploymentID": released if state in (*_APPLIED, "OutOfSync") else "earlier:",
            "ready": state != "NotReady",
            "nonModified": not entry.get("modifiedStatus"),
            "conditions": [failed] if state in (*_APPLIED, "ErrApplied") else [],
            **{key: entry[key] for key in ("modifiedStatus", "nonReadyStatus") if key in entry},
        },
    }
