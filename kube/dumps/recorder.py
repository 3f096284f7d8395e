"""A Reader that remembers what another one answered, for a snapshot."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kube.access import Endpoint, LogLine, PartialList, Reader
from kube.dumps.capture import Capture, Coverage, LogKey, ReadKey
from kube.errors import KubeError, NotFound, NotInstalled
from kube.objects import Object, Ref, ref_in
from kube.store import selector_of


class Recorder:
    """Where two answers disagree, the later one is kept."""

    def __init__(self, reader: Reader) -> None:
        self.capture = Capture(reader.endpoint.context, reader.endpoint.server)
        self._reader = reader
        self._lock = threading.Lock()
        self._tails: dict[LogKey, int] = {}

    @property
    def endpoint(self) -> Endpoint:
        return self._reader.endpoint

    def get(self, ref: Ref) -> Object:
        with self._asking(ReadKey("get", *ref)):
            obj = self._reader.get(ref)
        with self._lock:
            self.capture.put(ref.resource, obj)
        return obj

    def managed_fields(self, ref: Ref) -> list[Object]:
        """Not kept: it is only of use beside a drift patch, whose values a snapshot masks."""
        return self._reader.managed_fields(ref)

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        selector_of(labels)  # A selector that cannot be parsed is no answer to keep.
        with self._asking(ReadKey("list", resource, namespace, labels)):
            found = self._reader.find(resource, namespace, labels, cached=cached)
        with self._lock:
            if isinstance(found, PartialList):
                self.capture.filtered.add((resource, namespace))
            elif resource == "secrets" and labels:
                # Listed Secrets have no labels, so no selector could pick them out again.
                names = [obj["metadata"]["name"] for obj in found]
                self.capture.selected_secrets[Coverage(namespace, labels)] = names
            else:
                self._forget_all_but(found, resource, Coverage(namespace, labels))
                self.capture.scopes[resource].add(Coverage(namespace, labels))
            for obj in found:
                self._keep_listed(resource, obj)
        return found

    def logs(
        self, namespace: str, pod: str, container: str, *, previous: bool = False, tail: int = 500
    ) -> list[LogLine]:
        key = LogKey(namespace, pod, container, previous)
        with self._asking(ReadKey.for_log(key)):
            lines = self._reader.logs(namespace, pod, container, previous=previous, tail=tail)
        with self._lock:
            if tail >= self._tails.get(key, 0):
                self._tails[key], self.capture.logs[key] = tail, lines
        return lines

    def logged_containers(self, namespace: str) -> list[tuple[str, str]]:
        return self._reader.logged_containers(namespace)

    def can(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        return self._reader.can(verb, ref, subresource)

    def username(self) -> str:
        with self._asking(ReadKey("username")):
            self.capture.facts["username"] = name = self._reader.username()
        return name

    def version(self) -> str:
        with self._asking(ReadKey("version")):
            self.capture.facts["version"] = version = self._reader.version()
        return version

    @contextmanager
    def _asking(self, request: ReadKey) -> Iterator[None]:
        try:
            yield
        except KubeError as error:
            with self._lock:
                self.capture.failures[request] = error
                if request.verb == "get" and isinstance(error, NotFound):
                    self.capture.store.remove(Ref(*request[1:]))
            raise
        with self._lock:
            failures = self.capture.failures
            failures.pop(request, None)
            for each in [each for each in failures if each.resource == request.resource]:
                if isinstance(failures[each], NotInstalled):
                    del failures[each]

    def _forget_all_but(self, found: list[Object], resource: str, scope: Coverage) -> None:
        listed = {ref_in(resource, obj) for obj in found}
        for obj in self.capture.store.select(resource, *scope):
            if (ref := ref_in(resource, obj)) not in listed:
                self.capture.store.remove(ref)

    def _keep_listed(self, resource: str, obj: Object) -> None:
        ref = ref_in(resource, obj)
        if isinstance(self.capture.failures.get(ReadKey("get", *ref)), NotFound):
            del self.capture.failures[ReadKey("get", *ref)]
        # A listed Secret says less than one that was read.
        if resource != "secrets" or not self.capture.store.get(ref):
            self.capture.put(resource, obj)
