"""The latest changes of a sandbox, from which its watches are served."""

import threading
from collections import deque
from collections.abc import Callable
from itertools import islice

from kube.access import Sighting, Watch
from kube.errors import Expired
from kube.objects import Object, Ref
from kube.patches import clone
from kube.store import labels_of, selector_of
from kube.stripping import strip_secrets

KEPT = 1000

_Entry = tuple[Ref, Object | None, Object | None]


class History:
    """A version is the number of changes so far."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self._entries = deque[_Entry](maxlen=KEPT)
        self._count = 0

    @property
    def version(self) -> str:
        return str(self._count)

    def add(self, ref: Ref, old: Object | None, new: Object | None) -> None:
        with self.changed:
            self._entries.append((ref, old, new))
            self._count += 1
            self.changed.notify_all()

    def since(self, version: str) -> list[_Entry]:
        if (first := len(self._entries) - (self._count - int(version))) < 0:
            raise Expired("expired: the watch has fallen too far behind")
        return list(islice(self._entries, first, None))

    def watch(self, resource: str, namespace: str, labels: str, version: str) -> Watch:
        return _SandboxWatch(self, Ref(resource, namespace, ""), labels, version)


class _SandboxWatch:
    def __init__(self, history: History, where: Ref, labels: str, version: str) -> None:
        self._history, self._where, self._version = history, where, version
        self._selector, self._is_closed = selector_of(labels), False

    def follow(self, seen: Callable[[Sighting], None]) -> None:
        history = self._history
        while not self._is_closed:
            seen(Sighting(self._version))
            with history.changed:
                history.changed.wait_for(
                    lambda: self._is_closed or history.version != self._version
                )
                entries, version = history.since(self._version), history.version
            for ref, old, new in entries:
                if obj := self._selected(ref, new) or self._selected(ref, old):
                    seen(Sighting(self._version, strip_secrets(clone(obj)), obj is not new))
            self._version = version

    def close(self) -> None:
        with self._history.changed:
            self._is_closed = True
            self._history.changed.notify_all()

    def _selected(self, ref: Ref, obj: Object | None) -> Object | None:
        resource, namespace, _ = self._where
        is_there = ref.resource == resource and namespace in ("", ref.namespace)
        return obj if obj and is_there and self._selector.matches(labels_of(obj)) else None
