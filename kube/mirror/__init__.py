"""A Reader that asks each question once, and then keeps the answer current by itself."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, cast

from kube.access import LOGS, LogLine, Watchable
from kube.errors import KubeError
from kube.mirror.answers import MAX_PAUSE, Answer, Change, Feed, Notify
from kube.mirror.pulse import Pulse
from kube.mirror.watcher import Watcher
from kube.objects import Object, Ref, ref_in

__all__ = ["Change", "Freshness", "Mirror"]

# How long a list of the main cluster may fail before it counts as unreadable.
PATIENCE = 30.0
_TICK = 1.0


class Freshness(NamedTuple):
    """In wall time. With `polled_at`, lists cannot be watched, and the oldest was read then."""

    stale_since: float | None = None
    polled_at: float | None = None
    failure: KubeError | None = None


class Mirror:
    """Up to `watches` lists are watched, and everything else is polled.

    `notify` hears of each change, in any thread. Readers see it after the next `advance`.
    While the server is away, the `main` cluster keeps its lists, and says that they are stale.
    """

    def __init__(
        self, reader: Watchable, notify: Notify, *, watches: int, main: bool = False
    ) -> None:
        self.endpoint, self.source = reader.endpoint, reader
        self._notify, self._watches = notify, watches
        self._patience = PATIENCE if main else 0
        self._answers: dict[Hashable, Answer] = {}
        self._watchers: dict[Answer, Watcher] = {}
        self._lock, self._woken = threading.RLock(), threading.Event()
        self._is_closed = False
        self._pulse = Pulse(reader, self._ask_all_again) if main else None
        threading.Thread(target=self._poll, name="kube-poller", daemon=True).start()
        if self._pulse:
            self._pulse.start()

    # Keeping it current

    def advance(self) -> list[Change]:
        changes = [change for each in self._all() for change in each.advance()]
        with self._lock:
            for resource, old, new in changes:
                # Its managedFields must not lag behind the edit itself.
                if old and new and old.get("spec") is not new.get("spec"):
                    self._answers.pop(("managed_fields", ref_in(resource, new)), None)
        return changes

    def freshness(self) -> Freshness:
        answers, pulse = self._all(), self._pulse
        stale = [pulse.silent_since if pulse else None, *(each.stale_since for each in answers)]
        # A poll can be held up by others that hang.
        late = time.time() - 2 * MAX_PAUSE
        stale += (x.asked_at for x in answers if 0 < x.due < late and not self._is_watched(x))
        refused = (x for x in answers if (watcher := self._watchers.get(x)) and watcher.is_refused)
        return Freshness(
            min(filter(None, stale), default=None),
            min((each.asked_at for each in refused), default=None),
            pulse.failure if pulse else None,
        )

    def read_again(self) -> None:
        self._ask_all_again()
        if self._pulse:
            self._pulse.beat_now()

    def forget_unused(self) -> None:
        """Stops following what nobody has asked for since the last call."""
        with self._lock:
            for question, answer in list(self._answers.items()):
                if not answer.is_used:
                    del self._answers[question]
                    if watcher := self._watchers.pop(answer, None):
                        watcher.close()
                answer.is_used = False

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for each in filter(None, (self._pulse, *self._watchers.values())):
                each.close()
        self._woken.set()

    # Reading

    def get(self, ref: Ref) -> Object:
        return cast(Object, self._polled(ref, self.source.get, ref))

    def managed_fields(self, ref: Ref) -> list[Object]:
        return cast(list[Object], self._polled(ref, self.source.managed_fields, ref))

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        about = Ref(resource, namespace, "")
        make = partial(Feed, self.source, about, labels, self._notify, self._patience)
        feed = self._answer((about, labels), make)
        objects: list[Object] = feed.get()
        self._watch(feed)
        return objects

    def logs(
        self, namespace: str, pod: str, container: str, *, previous: bool = False, tail: int = 500
    ) -> list[LogLine]:
        ask = partial(self.source.logs, previous=previous, tail=tail)
        about = Ref(LOGS, namespace, pod)
        return cast(list[LogLine], self._polled(about, ask, namespace, pod, container))

    def logged_containers(self, namespace: str) -> list[tuple[str, str]]:
        return []

    def can(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        return self.source.can(verb, ref, subresource)

    def username(self) -> str:
        return self.source.username()

    def version(self) -> str:
        return cast(str, self._polled(Ref("version", "", "server"), self.source.version))

    def _polled(self, about: Ref, ask: Callable[..., Any], *arguments: Hashable) -> Any:
        call = partial(ask, *arguments)
        question = call.func.__name__, *arguments, *call.keywords.values()
        return self._answer(question, partial(Answer, about, call, self._notify)).get()

    def _answer(self, question: Hashable, make: Callable[[], Answer]) -> Answer:
        with self._lock:
            if question not in self._answers:
                self._answers[question] = make()
            return self._answers[question]

    def _all(self) -> list[Answer]:
        with self._lock:
            return list(self._answers.values())

    def _is_watched(self, answer: Answer) -> bool:
        return bool((watcher := self._watchers.get(answer)) and watcher.is_alive())

    def _watch(self, feed: Answer) -> None:
        with self._lock:
            last = self._watchers.get(feed)
            has_room = not (last.is_alive() or last.is_refused) if last else self._has_room
            # A watch would bring the values of Secrets.
            may_watch = feed.about.resource != "secrets" and not self._is_closed
            if isinstance(feed, Feed) and feed.version and has_room and may_watch:
                self._watchers[feed] = Watcher(feed)
                self._watchers[feed].start()

    @property
    def _has_room(self) -> bool:
        return len(self._watchers) < self._watches

    def _ask_all_again(self) -> None:
        for each in self._all():
            each.ask_soon()
            if watcher := self._watchers.get(each):
                watcher.list_again()
        self._woken.set()

    def _poll(self) -> None:
        """One request at a time, so that no number of questions can crowd the server."""
        while not self._is_closed:
            for each in self._all():
                is_away = self._pulse and self._pulse.failure
                is_due = each.due <= time.time() and not self._is_watched(each)
                if is_due and not (is_away or self._is_closed):
                    each.refresh()
                    self._watch(each)
            self._woken.wait(_TICK)
            self._woken.clear()
