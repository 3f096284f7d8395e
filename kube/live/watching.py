"""One watch on a real server: a line of JSON for each change."""

from collections.abc import Callable
from typing import Literal

import msgspec

from kube.access import Sighting
from kube.errors import Expired
from kube.live.decoding import decode_object
from kube.live.discovery import Resource
from kube.live.failures import read_failure
from kube.live.transport import ReadTransport
from kube.live.wire import Request
from kube.store import describe

# The server then ends it. Many proxies cut a connection that has been idle for a minute.
WATCH_SECONDS = 45
# Far above what etcd stores for one object.
MAX_LINE = 64 * 1024 * 1024


class _Event(msgspec.Struct):
    type: Literal["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"]
    object: msgspec.Raw


class _Version(msgspec.Struct, rename="camel"):
    resource_version: str


class _Bookmark(msgspec.Struct):
    metadata: _Version


_event = msgspec.json.Decoder(_Event).decode


class LiveWatch:
    def __init__(
        self,
        transport: ReadTransport,
        resource: Resource,
        namespace: str,
        labels: str,
        version: str,
    ) -> None:
        self._server, self._resource, self._version = transport.server, resource, version
        self._what = describe("watch", resource.plural, namespace)
        query = {"watch": "true", "allowWatchBookmarks": "true", "resourceVersion": version}
        query |= {"timeoutSeconds": str(WATCH_SECONDS)}
        query |= {"labelSelector": labels} if labels else {}
        request = Request(self._what, resource.collection(namespace), query)
        self._stream = transport.stream(request, self._receive, WATCH_SECONDS)
        self._unfinished = bytearray()
        self._is_lost = False

    def follow(self, seen: Callable[[Sighting], None]) -> None:
        self._seen = seen
        try:
            reply = self._stream.reply()
        finally:
            if self._is_lost:
                raise Expired(f"expired: {self._what}") from None
        if reply.status != 200:
            raise read_failure(self._server, self._what, reply)

    def close(self) -> None:
        self._stream.cut()

    def _receive(self, piece: bytes) -> None:
        self._unfinished += piece
        *lines, self._unfinished = self._unfinished.split(b"\n")
        try:
            if len(self._unfinished) > MAX_LINE:
                raise ValueError("the line does not end")
            for sighting in map(self._sighting, lines) if piece else [Sighting(self._version)]:
                self._seen(sighting)
        except Exception:
            # A change may have been in what could not be read, so the watch must not go on.
            self._is_lost = True
            raise

    def _sighting(self, line: bytearray) -> Sighting:
        event = _event(line)
        if event.type == "ERROR":
            raise ValueError("the server has ended the watch")
        if event.type == "BOOKMARK":
            return Sighting(
                msgspec.json.decode(event.object, type=_Bookmark).metadata.resource_version
            )
        obj = decode_object(event.object, self._resource.api_version, self._resource.kind)
        return Sighting(obj["metadata"]["resourceVersion"], obj, event.type == "DELETED")
