"""Keeps one list current by a watch, and starts the watch again whenever it breaks."""

import math
import threading
import time

from kube.access import Sighting, Watch
from kube.errors import Expired, Forbidden, KubeError
from kube.mirror.answers import MAX_PAUSE, Feed

FIRST_BACKOFF = 0.25
# After so many watches that did not begin although lists work, something on the way blocks them.
ATTEMPTS = 3


class Watcher(threading.Thread):
    """It ends if the list cannot be read, or if the watch `is_refused`. Polling must then do."""

    def __init__(self, feed: Feed) -> None:
        super().__init__(name="kube-watcher", daemon=True)
        self.is_refused = False
        self._feed = feed
        self._watch: Watch | None = None
        self._interrupted = threading.Event()
        self._is_closed = self._has_begun = self._must_list = False
        self._heard_at = 0.0

    def start_again(self, *, with_list: bool = False) -> None:
        """Its connection may be dead. Without a list, it goes on from where it was."""
        self._must_list |= with_list
        self._interrupted.set()
        if watch := self._watch:
            watch.close()

    def close(self) -> None:
        self._is_closed = True
        self.start_again()

    def run(self) -> None:
        feed, backoff, refusals = self._feed, 0.0, 0
        while feed.version and not (self._is_closed or self.is_refused):
            began, error = time.time(), self._follow()
            # A connection that broke may have been dead since it was last heard from.
            feed.stale_since = feed.stale_since or (self._heard_at if error else time.time())
            # A watch that ends at once, again and again, must not become a flood of requests.
            backoff = _longer(backoff) if time.time() - began < 1 or not self._has_begun else 0
            self._interrupted.wait(backoff)
            self._interrupted.clear()
            if self._must_list or isinstance(error, Expired) or not self._has_begun:
                server_answers = self._list()
                refusals = refusals + 1 if server_answers and not self._has_begun else 0
            self.is_refused = isinstance(error, Forbidden) or refusals >= ATTEMPTS

    def _follow(self) -> KubeError | None:
        self._has_begun, self._heard_at = False, time.time()
        self._feed.stale_since = self._feed.stale_since or self._heard_at
        try:
            self._watch = self._feed.watch()
            if not (self._interrupted.is_set() or self._is_closed):
                self._watch.follow(self._saw)
        except KubeError as error:
            return error
        return None

    def _saw(self, sighting: Sighting) -> None:
        if not self._interrupted.is_set():
            self._has_begun, self._heard_at = True, time.time()
            self._feed.saw(sighting)

    def _list(self) -> bool:
        """Until there is an answer. Returns whether the first try gave it."""
        backoff = 0.0
        while not self._is_closed:
            self._interrupted.clear()
            self._must_list = False
            self._feed.refresh()
            if self._feed.stale_since is None:
                break
            backoff = _longer(backoff)
            self._interrupted.wait(None if self._feed.due == math.inf else backoff)
        return not backoff


def _longer(backoff: float) -> float:
    return min(2 * backoff or FIRST_BACKOFF, MAX_PAUSE)
