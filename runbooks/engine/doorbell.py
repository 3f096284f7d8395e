"""Ends the pause between two checks when something that the last one has read changes.

It only says when to look. Nothing that a watch delivers is kept, or counts as evidence.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from kube.access import Sighting, Watch, Watchable
from kube.errors import Forbidden, KubeError, Unauthorized
from kube.objects import Object
from runbooks.core.clock import Clock, is_real
from runbooks.core.ledger import touched_by
from runbooks.core.trail import Following, Read, Trail
from runbooks.probes.view import View

MAX_WATCHES = 12
# However busy the cluster is, a check is followed by this many seconds of rest,
MIN_GAP = 1.0
# and by this many times its own length.
REST_FACTOR = 4
RETRY_SECONDS = 10.0
# An empty list says where a watch starts, and costs no transfer.
_NO_OBJECT = "fleetmedic,!fleetmedic"


class _List(NamedTuple):
    reader: Watchable
    resource: str
    namespace: str
    labels: str


class Doorbell:
    """Where it cannot watch, as with logs, Secrets or a simulation's clock, it only sleeps."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._rung = threading.Event()
        self._reads: set[Read] = set()
        self._wanted: list[_List] = []
        self._listeners: dict[_List, _Listener] = {}
        self._rests_until = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._listen_to([])

    @contextmanager
    def check(self, view: View) -> Iterator[None]:
        """Notes what is read inside. A change that comes meanwhile rings for the next check."""
        trail, began = Trail(), time.monotonic()
        self._rung.clear()
        with Following(trail):
            yield
        ended = time.monotonic()
        self._rests_until = ended + max(MIN_GAP, REST_FACTOR * (ended - began))
        self._reads, self._wanted = trail.reads, _lists_behind(view)

    def wait(self, seconds: float) -> bool:
        """Returns True, perhaps early, if there is a reason to check again."""
        if not is_real(self._clock):
            self._clock.sleep(seconds)
            return False
        # Only now, so that a first check that passes starts no watch.
        self._listen_to(self._wanted)
        rest = max(self._rests_until - time.monotonic(), 0)
        self._clock.sleep(min(rest, seconds))
        return rest <= seconds and self._rung.wait(seconds - rest)

    def _listen_to(self, wanted: list[_List]) -> None:
        for each in self._listeners.keys() - wanted:
            self._listeners.pop(each).close()
        for each in wanted:
            if each not in self._listeners:
                self._listeners[each] = _Listener(each, self._heard)
                self._listeners[each].start()

    def _heard(self, resource: str, obj: Object | None) -> None:
        if obj is None or not self._reads.isdisjoint(touched_by(resource, [obj])):
            self._rung.set()


class _Listener(threading.Thread):
    """`heard` gets each object that changes, or None when a change may have been missed."""

    def __init__(self, watched: _List, heard: Callable[[str, Object | None], None]) -> None:
        super().__init__(name="doorbell", daemon=True)
        self._list, self._heard = watched, heard
        self._watch: Watch | None = None
        self._version = ""
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        if watch := self._watch:
            watch.close()

    def run(self) -> None:
        while not self._closed.is_set():
            next_try = time.monotonic() + RETRY_SECONDS
            try:
                self._follow()
            except (Forbidden, Unauthorized):
                return
            except KubeError:
                self._version = ""
            self._closed.wait(next_try - time.monotonic())

    def _follow(self) -> None:
        reader, resource, namespace, labels = self._list
        version = self._version or reader.listing(resource, namespace, _NO_OBJECT, {}).version
        if version:
            self._watch = reader.watch(resource, namespace, labels, version)
            if not self._closed.is_set():
                self._watch.follow(self._saw)

    def _saw(self, sighting: Sighting) -> None:
        if sighting.obj or not self._version:
            self._heard(self._list.resource, sighting.obj)
        self._version = sighting.version


def _lists_behind(view: View) -> list[_List]:
    """Past the limit, it leaves out first a kind that was read in many namespaces."""
    lists = [
        _List(reader.uncached, *each)
        for reader in view.readers
        if isinstance(reader.uncached, Watchable)
        for each in reader.lists_to_watch()
    ]
    spread = Counter(each.resource for each in lists)
    return sorted(lists, key=lambda each: spread[each.resource])[:MAX_WATCHES]
