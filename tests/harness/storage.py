"""Writing straight to an API server's etcd: fast, and nothing is validated or overwritten."""

import base64
import json
import uuid
from datetime import UTC, datetime

import urllib3

from tests.harness.api import ApiError, timestamp
from tests.harness.processes import wait_for

ROOT = "/registry/"
BATCH_BYTES = 1_000_000
ODD_FOLDERS = {
    "nodes": "minions",
    "services": "services/specs",
    "endpoints": "services/endpoints",
    "replicationcontrollers": "controllers",
    "ingresses.networking.k8s.io": "ingress",
}
# The server looks after these itself. CRDs are too slow to install for every test.
NEVER_RESET = tuple(
    ROOT + prefix
    for prefix in (
        "apiextensions.k8s.io/",
        "apiregistration.k8s.io/",
        "configmaps/kube-system/extension-apiserver-authentication",
        "configmaps/kube-system/kube-apiserver-",
        "flowschemas/",
        "ipaddresses/10.0.0.1",
        "leases/kube-system/apiserver-",
        "masterleases/",
        "peerserverleases/",
        "prioritylevelconfigurations/",
        "ranges/",
        "servicecidrs/",
        "services/specs/default/kubernetes",
    )
)


def encode(text):
    return base64.b64encode(text.encode()).decode()


def decode(text):
    return base64.b64decode(text).decode()


def folder(resource):
    built_in = "." not in resource.group or resource.group.endswith(".k8s.io")
    if built_in and resource.group != "apiextensions.k8s.io":
        return f"{ROOT}{ODD_FOLDERS.get(resource.name, resource.plural)}/"
    return f"{ROOT}{resource.group}/{resource.plural}/"


class Storage:
    def __init__(self, url, api):
        self._url = url
        self._api = api
        self._pool = urllib3.PoolManager(retries=False, timeout=90, maxsize=4)
        self._built_in = {}
        self._baseline = {}

    def remember_baseline(self):
        """Take the present contents as what `reset` returns to."""
        groups = ["", *(group["name"] for group in self._api.request("GET", "/apis")["groups"])]
        for group in groups:
            for resource in self._api.resources(group):
                self._built_in.setdefault(folder(resource), resource)
        self._baseline = {
            key: (revision, self._read(key)) for key, revision in self._revisions().items()
        }

    def reset(self):
        present = self._revisions()
        changes = dict.fromkeys(present.keys() - self._baseline.keys())
        for key, (revision, obj) in self._baseline.items():
            if present.get(key) != revision:
                changes[key] = obj
        self._commit(changes)
        if restored := changes.keys() & self._baseline.keys():
            present = self._revisions()
            self._baseline.update({key: (present[key], changes[key]) for key in restored})

    def put(self, objects):
        present = self._revisions()
        now = timestamp(datetime.now(UTC))
        changes = {}
        for obj in objects:
            key = self._key(obj)
            old = self._read(key)["metadata"] if key in present else {}
            metadata = {
                "uid": old.get("uid") or str(uuid.uuid4()),
                "creationTimestamp": old.get("creationTimestamp", now),
                **({"generation": old.get("generation", 1)} if "/" in obj["apiVersion"] else {}),
                **obj["metadata"],
            }
            metadata.pop("resourceVersion", None)
            stored = changes[key] = {**obj, "metadata": metadata}
            if obj["kind"] == "Secret" and "stringData" in obj:
                encoded = {name: encode(text) for name, text in stored.pop("stringData").items()}
                stored["data"] = {**obj.get("data", {}), **encoded}
        self._commit(changes)

    def remove(self, objects):
        self._commit(dict.fromkeys({self._key(obj) for obj in objects} & self._revisions().keys()))

    def _key(self, obj):
        resource, metadata = self._api.resource_of(obj), obj["metadata"]
        namespace = f"{metadata['namespace']}/" if resource.namespaced else ""
        return folder(resource) + namespace + metadata["name"]

    def _resource_at(self, key):
        first, second = key.removeprefix(ROOT).split("/")[:2]
        if "." in first:
            return self._api.resource(f"{second}.{first}")
        return self._built_in.get(f"{ROOT}{first}/") or self._built_in[f"{ROOT}{first}/{second}/"]

    def _call(self, method, body):
        response = self._pool.request("POST", f"{self._url}/v3/kv/{method}", json=body)
        if response.status != 200:
            raise ApiError(response.status, f"etcd: {response.data.decode()}")
        return response.json()

    def _read(self, key):
        return json.loads(decode(self._call("range", {"key": encode(key)})["kvs"][0]["value"]))

    def _revisions(self):
        # etcd's gateway refuses an answer of more than 4 MB.
        rest = {"range_end": encode(ROOT[:-1] + "0"), "keys_only": True, "limit": 20_000}
        revisions, start = {}, ROOT
        while start:
            page = self._call("range", {"key": encode(start), **rest})
            revisions |= {decode(pair["key"]): pair["mod_revision"] for pair in page.get("kvs", [])}
            start = page.get("more") and next(reversed(revisions)) + "\0"
        return {key: value for key, value in revisions.items() if not key.startswith(NEVER_RESET)}

    def _commit(self, changes):
        """Store the objects (None deletes), and return once cached reads show them all."""
        # A cache reports a revision as soon as it has seen one of its events, so each
        # resource's last change goes into a later revision than all its others.
        last = {self._resource_at(key): key for key in changes}
        closing = set(last.values())
        batch, size = [], 0
        for key in changes.keys() - closing:
            batch.append(operation(key, changes[key]))
            size += len(batch[-1].get("request_put", {}).get("value", "")) + 2 * len(key)
            if size > BATCH_BYTES or len(batch) == 500:
                self._call("txn", {"success": batch})
                batch, size = [], 0
        if batch:
            self._call("txn", {"success": batch})
        if closing:
            done = self._call("txn", {"success": [operation(key, changes[key]) for key in closing]})
            for resource in last:
                self._await_cache(resource, done["header"]["revision"])

    def _await_cache(self, resource, revision):
        def caught_up():
            try:
                return self._api.request(
                    "GET",
                    resource.url(),
                    resourceVersion=revision,
                    resourceVersionMatch="NotOlderThan",
                    fieldSelector="metadata.name=-",
                )
            except ApiError as error:
                if error.status != 504:
                    raise
                return None

        wait_for(caught_up, f"the cache of {resource.name}")


def operation(key, obj):
    if obj is None:
        return {"request_delete_range": {"key": encode(key)}}
    return {
        "request_put": {"key": encode(key), "value": encode(json.dumps(obj, default=timestamp))}
    }
