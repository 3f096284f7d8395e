"""A cluster in memory, for the demo, drills and runbook tests.

It has no controllers, schemas, defaults or garbage collection.
"""

import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from datetime import UTC, datetime

from kube.access import Endpoint, Listing, LogLine, Place, Receipt, Watch, Write, Writer
from kube.errors import (
    Conflict,
    Forbidden,
    NoSuchLog,
    NotFound,
    NotInstalled,
    Rejected,
    Unreachable,
)
from kube.history import History
from kube.managed_fields import after_update
from kube.objects import Object, Ref, is_built_in, place_of, ref_of
from kube.patches import WITHOUT_STATUS_SUBRESOURCE, apply_write, clone
from kube.store import Store, describe
from kube.stripping import secret_listing, strip_secrets

_VERBS = {"merge": "patch", "strategic": "patch", "replace-status": "update", "delete": "delete"}
_WITHOUT_GENERATION = frozenset({"coordination.k8s.io", "rbac.authorization.k8s.io", ""})


class Sandbox:
    """A Reader, with the means to arrange what it shows."""

    def __init__(
        self,
        context: str,
        objects: Iterable[Object] = (),
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self._now = now
        self.endpoint = Endpoint(context, f"sandbox://{context}", "sandbox")
        self.unreachable = False
        self.writes: list[Write] = []
        self._lock = threading.RLock()
        # Stored objects are replaced, never changed, so readers can keep what they were given.
        self._store = Store()
        self._revision = 0
        self._history = History()
        self._creations: Counter[Ref] = Counter()
        self._groups: set[str] = set()
        self._forbidden: set[tuple[str, str]] = set()
        self._logs: dict[tuple[str, str, str, bool], list[LogLine]] = {}
        for obj in objects:
            self.put(obj)

    # Arranging

    def put(self, obj: Object) -> None:
        """Create or replace an object, status included. Another uid makes it a new object."""
        obj, ref = clone(obj), ref_of(obj)
        metadata = obj["metadata"]
        with self._lock:
            self._groups.add(_group(ref.resource))
            old = self._store.get(ref)
            if old and metadata.get("uid") in (None, "", old["metadata"]["uid"]):
                self._commit(ref, _successor(ref, old, obj))
                return
            self._creations[ref] += 1
            if not metadata.get("uid"):
                seed = f"{self.endpoint.context}/{ref.resource}/{ref.path}/{self._creations[ref]}"
                metadata["uid"] = str(uuid.uuid5(uuid.NAMESPACE_URL, seed))
            if _has_generation(ref):
                metadata.setdefault("generation", 1)
            self._commit(ref, obj)

    def peek(self, ref: Ref) -> Object | None:
        """A copy of the object as it is stored, Secret data included."""
        with self._lock:
            return clone(self._store.get(ref))

    def remove(self, ref: Ref) -> None:
        with self._lock:
            if old := self._store.get(ref):
                self._store.remove(ref)
                self._history.add(ref, old, None)

    def objects(self) -> list[Object]:
        """Copies of all objects as they are stored."""
        with self._lock:
            return clone(list(self._store))

    def set_log(
        self, namespace: str, pod: str, container: str, lines: list[LogLine], previous: bool = False
    ) -> None:
        self._logs[namespace, pod, container, previous] = list(lines)

    def install_group(self, group: str) -> None:
        self._groups.add(group)

    def forbid(self, resource: str, verbs: Iterable[str] | None = None) -> None:
        """As in RBAC, a subresource such as `pods/log` has permissions of its own."""
        self._forbidden.update((resource, verb) for verb in (["*"] if verbs is None else verbs))

    def exclusive(self) -> AbstractContextManager[bool]:
        """While held, no other thread writes between a `peek` and a `put`."""
        return self._lock

    def writer(self) -> Writer:
        return _SandboxWriter(self)

    # Reading

    def get(self, ref: Ref) -> Object:
        self._admit("get", ref)
        return strip_secrets(clone(self._existing(ref)))

    def managed_fields(self, ref: Ref) -> list[Object]:
        self._admit("get", ref)
        return clone(self._existing(ref)["metadata"].get("managedFields") or [])

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        self._admit("list", Ref(resource, namespace, ""))
        if resource == "secrets" and not namespace:
            raise Rejected("secrets are only listed in one namespace")
        with self._lock:
            found = self._store.select(resource, namespace, labels)
        if resource == "secrets":
            return [secret_listing(obj) for obj in found]
        return [strip_secrets(clone(obj)) for obj in found]

    def listing(
        self, resource: str, namespace: str, labels: str, known: Mapping[Place, Object]
    ) -> Listing:
        with self._lock:
            return Listing(self.find(resource, namespace, labels), self._history.version)

    def watch(self, resource: str, namespace: str, labels: str, version: str) -> Watch:
        self._admit("watch", Ref(resource, namespace, ""))
        return self._history.watch(resource, namespace, labels, version)

    def all_managed_fields(self, resource: str, namespace: str) -> dict[Place, list[Object]]:
        places = map(place_of, self.find(resource, namespace))
        return {place: self.managed_fields(Ref(resource, *place)) for place in places}

    def logs(
        self, namespace: str, pod: str, container: str, *, previous: bool = False, tail: int = 500
    ) -> list[LogLine]:
        ref = Ref("pods", namespace, pod)
        self._admit("get", ref, "log")
        declared = _container_names(self._existing(ref))
        lines = self._logs.get((namespace, pod, container, previous))
        if lines is None and declared and container not in declared:
            raise NoSuchLog(f"pod {ref.path} has no container {container}")
        if lines is None and previous:
            raise NoSuchLog(f"container {container} of pod {ref.path} has no previous run")
        return lines[-tail:] if lines and tail else []

    def logged_containers(self, namespace: str) -> list[tuple[str, str]]:
        return []

    def can(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        self._connect()
        resource = _with_subresource(ref, subresource)
        return self._forbidden.isdisjoint({(resource, verb), (resource, "*")})

    def username(self) -> str:
        self._connect()
        return "sandbox-admin"

    def version(self) -> str:
        self._connect()
        return "v1.34.3"

    # The server's part

    def _connect(self) -> None:
        if self.unreachable:
            raise Unreachable(f"unreachable: {self.endpoint.server} does not answer")

    def _admit(self, verb: str, ref: Ref, subresource: str = "") -> None:
        if not self.can(verb, ref, subresource):
            resource = _with_subresource(ref, subresource)
            raise Forbidden(f"forbidden: {describe(verb, resource, ref.namespace, ref.name)}")
        group = _group(ref.resource)
        if not is_built_in(ref.resource) and group not in self._groups:
            raise NotInstalled(f"not installed: {ref.resource}")

    def _existing(self, ref: Ref) -> Object:
        obj = self._store.get(ref)
        if obj is None:
            raise NotFound(f"not found: {ref.resource} {ref.path}")
        return obj

    def _commit(self, ref: Ref, obj: Object) -> None:
        if obj != self._store.get(ref):
            self._revision += 1
            obj["metadata"]["resourceVersion"] = str(self._revision)
            self._history.add(ref, self._store.get(ref), obj)
            self._store.put(ref, obj)

    def _send(self, write: Write, dry_run: bool) -> Receipt:
        ref = write.ref
        self._admit(_VERBS[write.method], ref, "status" if write.method == "replace-status" else "")
        with self._lock:
            old = self._existing(ref)
            metadata = old["metadata"]
            if (
                write.uid != metadata["uid"]
                or write.resource_version != metadata["resourceVersion"]
            ):
                raise Conflict(f"conflict: {ref.resource} {ref.path} changed after it was read")
            new = _stored_after(old, write, self._now().strftime("%Y-%m-%dT%H:%M:%SZ"))
            if not dry_run:
                self.writes.append(write)
                if new is None:
                    self.remove(ref)
                else:
                    self._commit(ref, new)
        return Receipt(None if write.method == "delete" or not new else strip_secrets(clone(new)))


class _SandboxWriter:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def send(self, write: Write, *, dry_run: bool = False) -> Receipt:
        return self._sandbox._send(write, dry_run)


def _stored_after(old: Object, write: Write, now: str) -> Object | None:
    """What the server would store."""
    ref = write.ref
    if write.method == "strategic" and not is_built_in(ref.resource):
        raise Rejected(f"rejected: {ref.resource} does not take a strategic merge patch")
    if write.method == "replace-status" and ref.resource in WITHOUT_STATUS_SUBRESOURCE:
        raise Rejected(f"rejected: {ref.resource} has no status subresource")
    try:
        new = apply_write(old, write)
    except ValueError as error:
        raise Rejected(f"rejected: {error}") from None
    if new is None:
        if not old["metadata"].get("finalizers"):
            return None
        new = clone(old)
        new["metadata"].setdefault("deletionTimestamp", now)
    metadata = new.get("metadata")
    if not isinstance(metadata, dict) or any(
        metadata.get(field) != old["metadata"].get(field) for field in ("name", "namespace")
    ):
        raise Rejected(f"rejected: the name and namespace of {ref.path} cannot change")
    metadata.setdefault("managedFields", old["metadata"].get("managedFields"))
    subresource = "status" if write.method == "replace-status" else ""
    metadata["managedFields"] = after_update(old, new, now, subresource)
    for field in ("labels", "annotations", "managedFields"):
        if metadata.get(field) in ({}, []):
            del metadata[field]
    return _successor(ref, old, new)


def _successor(ref: Ref, old: Object, new: Object) -> Object:
    """Give `new` the fields that the server owns."""
    before, after = old["metadata"], new["metadata"]
    after.update(uid=before["uid"], resourceVersion=before["resourceVersion"])
    if "creationTimestamp" in before:
        after.setdefault("creationTimestamp", before["creationTimestamp"])
    if isinstance(generation := before.get("generation"), int):
        changed = any(old.get(k) != new.get(k) for k in (old.keys() | new) - {"metadata", "status"})
        if ref.resource == "deployments.apps":
            changed |= before.get("annotations") != after.get("annotations")
        brought = after.get("generation")
        generation += 1 if changed else 0
        after["generation"] = max(generation, brought if isinstance(brought, int) else 0)
    return new


def _container_names(pod: Object) -> list[object]:
    spec = pod["spec"] if isinstance(pod.get("spec"), dict) else {}
    lists = (spec.get(field) for field in ("initContainers", "containers", "ephemeralContainers"))
    containers = (each for found in lists if isinstance(found, list) for each in found)
    return [each.get("name") for each in containers if isinstance(each, dict)]


def _group(resource: str) -> str:
    return resource.partition(".")[2]


def _has_generation(ref: Ref) -> bool:
    return ref.resource == "pods" or _group(ref.resource) not in _WITHOUT_GENERATION


def _with_subresource(ref: Ref, subresource: str) -> str:
    return f"{ref.resource}/{subresource}" if subresource else ref.resource
