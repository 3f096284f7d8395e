"""Where the server keeps a resource, asked once for each API group."""

import threading
from concurrent.futures import Future
from typing import NamedTuple, TypeVar
from urllib.parse import quote

import msgspec

from kube.errors import KubeError, NotFound, NotInstalled, Rejected
from kube.live.decoding import expect
from kube.live.exchange import Reply
from kube.live.failures import Status, one_line, read_failure
from kube.live.transport import ReadTransport
from kube.live.wire import Request
from kube.objects import Ref

T = TypeVar("T")


class _Version(msgspec.Struct):
    version: str


class _Group(msgspec.Struct):
    name: str
    versions: list[_Version]
    """The preferred one comes first."""


class _Groups(msgspec.Struct):
    groups: list[_Group]


class _Entry(msgspec.Struct):
    name: str
    kind: str
    namespaced: bool


class _Entries(msgspec.Struct):
    resources: list[_Entry]


class Resource(NamedTuple):
    api_version: str
    plural: str
    kind: str
    namespaced: bool
    has_status: bool

    def collection(self, namespace: str) -> str:
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace and self.namespaced else ""
        return f"{_root(self.api_version)}{scope}/{quote(self.plural, safe='')}"

    def path(self, ref: Ref) -> str:
        if not is_name(ref.name) or (self.namespaced and not is_name(ref.namespace)):
            raise not_found(ref)
        return f"{self.collection(ref.namespace)}/{quote(ref.name, safe='')}"


def is_name(text: str) -> bool:
    """No object has any other name. Escaping would not do, as the server unescapes, then routes."""
    return text not in ("", ".", "..") and text.isprintable() and not {"/", "%"} & set(text)


def not_found(ref: Ref, audit_id: str = "") -> NotFound:
    return NotFound(one_line(f"not found: {ref.resource} {ref.path}"), audit_id=audit_id)


class Discovery:
    def __init__(self, transport: ReadTransport) -> None:
        self._transport = transport
        self._lock = threading.Lock()
        self._documents: dict[str, Future[Reply]] = {}
        self._resources: dict[str, Resource] = {}

    def resource(self, name: str) -> Resource:
        """An absence is never remembered: a restore can bring a CRD back at any moment."""
        found = self._resources.get(name)
        if found is None:
            remembered = any(each.done() for each in list(self._documents.values()))
            found = self._look_up(name, fresh=False)
            if found is None and remembered:
                found = self._look_up(name, fresh=True)
            if found is None:
                raise NotInstalled(one_line(f"not installed: {name}"))
            self._resources[name] = found
        return found

    def absence(self, ref: Ref, reply: Reply) -> KubeError | None:
        """What a 404 proves. A gateway whose back end is restarting answers 404 too."""
        if reply.status != 404:
            return None
        status = Status.of(reply)
        # An object can outlive its namespace. It can then be read, but not changed.
        if status.is_about(ref.namespace, "namespaces"):
            message = f"rejected: the namespace of {ref.resource} {ref.path} does not exist"
            return Rejected(one_line(message), audit_id=reply.audit_id)
        if status.is_about(ref.name):
            return not_found(ref, reply.audit_id)
        self._resources.pop(ref.resource, None)
        try:
            if self._look_up(ref.resource, fresh=True) is None:
                return NotInstalled(one_line(f"not installed: {ref.resource}"))
        except KubeError:
            pass
        return None

    def check(self, ref: Ref, what: str, reply: Reply) -> None:
        """Raises what the answer to a read means, unless it is a success."""
        if reply.status != 200:
            raise self.absence(ref, reply) or read_failure(self._transport.server, what, reply)

    def _look_up(self, name: str, fresh: bool) -> Resource | None:
        plural, _, group = name.partition(".")
        versions = ["v1"]
        if group:
            groups = self._document("/apis", _Groups, fresh).groups
            versions = [
                f"{group}/{v.version}" for g in groups if g.name == group for v in g.versions
            ]
        for version in versions:
            listed = self._document(_root(version), _Entries, fresh).resources
            entries = {entry.name: entry for entry in listed}
            if (entry := entries.get(plural)) and "/" not in plural:
                has_status = f"{plural}/status" in entries
                return Resource(version, plural, entry.kind, entry.namespaced, has_status)
        return None

    def _document(self, path: str, shape: type[T], fresh: bool) -> T:
        """Threads that ask at the same time share one request, and its failure."""
        request = Request(f"get {path}", path)
        with self._lock:
            future = self._documents.get(path)
            if leading := future is None or (fresh and future.done()):
                future = self._documents[path] = Future()
        assert future
        try:
            if leading:
                future.set_result(self._fetch(request))
            return expect(shape, self._transport.server, request.what, future.result())
        except BaseException as error:
            if leading:
                self._documents.pop(path, None)
                if not future.done():
                    future.set_exception(error)
            raise

    def _fetch(self, request: Request) -> Reply:
        reply = self._transport.fetch(request)
        if request.path == "/apis" and 300 <= reply.status < 400:
            # Rancher 2.15 redirects to /apis/, and forgets the cluster's prefix. The address that
            # it names is not used, so the credential goes nowhere else.
            return self._transport.fetch(Request(request.what, "/apis/"))
        return reply


def _root(api_version: str) -> str:
    return f"/apis/{quote(api_version)}" if "/" in api_version else f"/api/{api_version}"
