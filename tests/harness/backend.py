"""A real API server as the place where a scenario keeps one cluster's objects."""

import uuid

from kube.objects import ref_of
from tests.harness.crds import definition, fleet_crds, rancher_crds


class ServerBackend:
    """Changes collect until `flush`, and then go straight to etcd.

    That is quick, and can store what only an older schema allowed, as a real cluster does.
    The server still prunes and defaults what it serves, and validates the product's writes.
    """

    def __init__(self, plane, fleet_version):
        plane.reset()
        self.plane = plane
        self.unreachable = False
        self._known_crds = [*fleet_crds(fleet_version), *rancher_crds()]
        self._crds = {}
        self._forbidden = set()
        self._started = False
        self._written = {}
        self._pending = {}
        self._read = {}

    def peek(self, ref):
        if ref in self._pending or not self._started:
            return self._pending.get(ref)
        if ref not in self._read:
            self._read[ref] = self.plane.api.get(*ref) if ref in self._written else None
        return self._read[ref]

    def put(self, obj):
        ref = ref_of(obj)
        metadata, old = dict(obj["metadata"]), self.peek(ref)
        before = old["metadata"] if old else {}
        metadata.setdefault("uid", before.get("uid") or str(uuid.uuid4()))
        if "generation" in before and metadata["uid"] == before["uid"]:
            # What the server adds as defaults is no change.
            changed = _spec(obj) not in (_spec(old), _spec(self._written[ref]))
            metadata["generation"] = max(
                before["generation"] + changed, metadata.get("generation", 0)
            )
        elif "/" in obj["apiVersion"] or obj["kind"] == "Pod":
            metadata.setdefault("generation", 1)
        self._pending[ref] = self._written[ref] = self._on_our_kubelet(
            {**obj, "metadata": metadata}
        )
        self._need_crd(obj)

    def remove(self, ref):
        if ref in self._written:
            self._pending[ref] = None

    def set_log(self, namespace, pod, container, lines, previous=False):
        self.plane.kubelet.set_log(namespace, pod, container, lines, previous=previous)

    def forbid(self, resource, verbs=None):
        self._forbidden.update((verb, resource) for verb in verbs or ["*"])

    def forbids(self, verb, resource):
        return not self._forbidden.isdisjoint({(verb, resource), ("*", resource)})

    def flush(self):
        pending, self._pending, self._read = self._pending, {}, {}
        if pending or not self._started:
            self.plane.install_crds(self._crds.values(), only=True)
            self.plane.remove_raw([self._written[ref] for ref, obj in pending.items() if not obj])
            self.plane.put_raw([obj for obj in pending.values() if obj])
        self._started = True

    def end_deleted_pods(self):
        """Without a kubelet's word, the server would keep them as Terminating."""
        ended = [
            pod
            for pod in self.plane.api.list("pods")
            if "deletionTimestamp" in pod["metadata"]
            and "deletionTimestamp" not in self._written.get(ref_of(pod), pod)["metadata"]
            and not pod["metadata"].get("finalizers")
        ]
        self.plane.remove_raw(ended)

    def _need_crd(self, obj):
        """As in a sandbox, an API group is installed once the scenario has an object of it."""
        resource = ref_of(obj).resource
        group = resource.partition(".")[2]
        if "." not in group or group.endswith(".k8s.io") or resource in self._crds:
            return
        for crd in self._known_crds:
            if crd["spec"]["group"] == group:
                self._crds[crd["metadata"]["name"]] = crd
        namespaced = "namespace" in obj["metadata"]
        stand_in = definition(obj["apiVersion"], obj["kind"], namespaced=namespaced)
        self._crds.setdefault(resource, stand_in)

    def _on_our_kubelet(self, obj):
        status = obj.get("status") or {}
        if obj["kind"] == "Node":
            return {**obj, "status": {**status, **self.plane.kubelet.node()["status"]}}
        if obj["kind"] == "Pod" and any(
            (each.get("type"), each.get("status")) == ("PodScheduled", "False")
            for each in status.get("conditions") or ()
        ):
            return {**obj, "spec": {"nodeName": "", **obj.get("spec", {})}}
        return obj


def _spec(obj):
    return {key: value for key, value in obj.items() if key not in ("metadata", "status")}
