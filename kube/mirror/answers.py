"""The answer to one question, as it is kept current."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from kube.access import Place, Sighting, Watch, Watchable
from kube.errors import KubeError, Rejected, Unauthorized, Unreachable
from kube.objects import Object, Ref, place_of, sharing

# A list that has changed is asked for again sooner, and less often while it stays the same.
MIN_PAUSE, MAX_PAUSE = 5.0, 30.0
# The server spends at most this part of its time on one of our polls.
POLLING_SHARE = 0.1


class Change(NamedTuple):
    """With neither `old` nor `new`, any object of the resource may have changed."""

    resource: str
    old: Object | None = None
    new: Object | None = None


Notify = Callable[[Change], None]


class Answer:
    """What readers get changes only in `advance`, so that they see one moment until then.

    `stale_since` is when it was last known to be current, if it is not now.
    """

    def __init__(self, about: Ref, ask: Callable[[], Any], notify: Notify) -> None:
        self.about, self._ask, self._notify = about, ask, notify
        self.is_used = True
        self.due = math.inf
        self.asked_at = time.time()
        self.stale_since: float | None = None
        self._first = threading.Lock()
        self._has_asked = False
        self._shown: Any = None
        self._latest: Any = None

    def get(self) -> Any:
        self.is_used = True
        with self._first:
            if not self._has_asked:
                self.refresh()
                self._show()
                self._has_asked = True
        if isinstance(shown := self._shown, KubeError):
            raise shown.with_traceback(None)
        return shown

    def refresh(self) -> None:
        self.asked_at = time.time()
        try:
            answer = self._ask()
        except KubeError as error:
            answer = error
        self._keep(answer, MAX_PAUSE)

    def advance(self) -> list[Change]:
        return self._show() if self._has_asked and self._is_behind else []

    def ask_soon(self) -> None:
        """It counts as stale until that is done."""
        if self._has_asked:
            self.due, self.stale_since = 0, self.stale_since or time.time()

    @property
    def _is_behind(self) -> bool:
        return self._latest is not self._shown

    @property
    def _change(self) -> Change:
        resource, namespace, name = self.about
        if not name:
            return Change(resource)
        named = {"metadata": {"namespace": namespace, "name": name}}
        return Change(resource, named, named)

    def _keep(self, answer: Any, pause: float) -> None:
        pause = max(pause, (time.time() - self.asked_at) / POLLING_SHARE)
        # Asking again would only start the login command again and again.
        self.due = math.inf if isinstance(answer, Unauthorized) else time.time() + pause
        same_error = isinstance(answer, KubeError) and type(answer) is type(self._latest)
        if not same_error and answer != self._latest:
            self._latest = answer
            self._tell(self._change)
        self.stale_since = None

    def _tell(self, change: Change) -> None:
        if self._has_asked:
            self._notify(change)

    def _show(self) -> list[Change]:
        self._shown = self._latest
        return [self._change]


class Feed(Answer):
    """A list. For `patience` seconds, a failure leaves the old objects in place, as stale."""

    def __init__(
        self, reader: Watchable, about: Ref, labels: str, notify: Notify, patience: float
    ) -> None:
        super().__init__(about, list, notify)
        self._reader, self._question = reader, (about.resource, about.namespace, labels)
        self._patience, self._failing_since = patience, math.inf
        self._objects: dict[Place, Object] = {}
        # The objects that have changed, each as readers still see it.
        self._unshown: dict[Place, Object | None] = {}
        self._lock, self._pause = threading.Lock(), MIN_PAUSE
        # Where a watch goes on from. It is empty while the list cannot be read.
        self.version = ""

    def refresh(self) -> None:
        self.asked_at = time.time()
        try:
            objects, self.version = self._reader.listing(*self._question, self._objects)
        except KubeError as error:
            self._fail(error)
            return
        listed = {place_of(each): each for each in objects}
        changed = [self._put(x, listed.get(x)) for x in listed | self._objects]
        self._pause = MIN_PAUSE if any(changed) else min(2 * self._pause, MAX_PAUSE)
        self._failing_since = math.inf
        self._keep(None, self._pause)

    def ask_soon(self) -> None:
        super().ask_soon()
        self._failing_since = math.inf

    def watch(self) -> Watch:
        return self._reader.watch(*self._question, self.version)

    def saw(self, sighting: Sighting) -> None:
        if obj := sighting.obj:
            self._put(place_of(obj), None if sighting.is_gone else obj)
        self.version, self.stale_since = sighting.version, None

    def _put(self, place: Place, obj: Object | None) -> bool:
        with self._lock:
            old = self._objects.get(place)
            if (new := sharing(obj, old) if old else obj) is old:
                return False
            if new is None:
                del self._objects[place]
            else:
                self._objects[place] = new
            self._unshown.setdefault(place, old)
        self._tell(Change(self.about.resource, old, new))
        return True

    def _fail(self, error: KubeError) -> None:
        now = time.time()
        self._failing_since = min(self._failing_since, now)
        may_pass = isinstance(error, Unreachable | Unauthorized | Rejected)
        if may_pass and self.version and now < self._failing_since + self._patience:
            self.stale_since = self.stale_since or now
            self.due = math.inf if isinstance(error, Unauthorized) else now + MIN_PAUSE
        else:
            self.version = ""
            self._keep(error, MAX_PAUSE)

    @property
    def _is_behind(self) -> bool:
        """`_latest` is only the error, or None."""
        failure = self._shown if isinstance(self._shown, KubeError) else None
        return bool(self._unshown) or self._latest is not failure

    def _show(self) -> list[Change]:
        resource, error = self.about.resource, self._latest
        with self._lock:
            unshown, self._unshown = self._unshown, {}
            pairs = [(old, self._objects.get(place)) for place, old in unshown.items()]
            if any(old is None for old, _ in pairs):
                self._objects = dict(sorted(self._objects.items()))
            has_failed = error or isinstance(self._shown, KubeError)
            self._shown = error or list(self._objects.values())
        return [Change(resource)] if has_failed else [Change(resource, *x) for x in pairs if any(x)]
