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

# How long a vital list may fail before it counts as unreadable.
PATIENCE = 30.0
_TICK = 1.0


class Freshness(NamedTuple):
    """In wall time. With `polled_at`, lists cannot be watched, and the oldest was read then.

    `stale_since` is about the server and the vital lists, and `pending_since` about the rest.
    """

    stale_since: float | None = None
    pending_since: float | None = None
    polled_at: float | None = None
    failure: KubeError | None = None


class Mirror:
    """Up to `watches` lists are watched, and everything else is polled.

    `notify` hears of each change, in any thread. Readers see it after the next `advance`.
    While the server is away, the lists of the API group `vital` are kept, and said to be stale.
    """

    def __init__(self, reader: Watchable, notify: Notify, *, watches: int, vital: str = "") -> None:
        self.endpoint, self.source = reader.endpoint, reader
        self._notify, self._watches, self._vital = notify, watches, vital
        self._answers: dict[Hashable, Answer] = {}
        self._watchers: dict[Answer, Watcher] = {}
        # The pollers that run, by whether they are for logs. Each is woken by its event.
        self._pollers: dict[bool, threading.Event] = {}
        self._lock, self._is_closed = threading.RLock(), False
        self._pulse = Pulse(reader, self._ask_all_again) if vital else None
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
        vital = [each for each in answers if self._is_vital(each.about)]
        stale = [pulse.silent_since if pulse else None, *(each.stale_since for each in vital)]
        # A poll can be held up by others that hang.
        late = time.time() - 2 * MAX_PAUSE
        stale += (x.asked_at for x in vital if 0 < x.due < late and not self._is_watched(x))
        refused = (x for x in answers if (watcher := self._watchers.get(x)) and watcher.is_refused)
        return Freshness(
            min(filter(None, stale), default=None),
            min(filter(None, (each.stale_since for each in answers)), default=None),
            min((each.asked_at for each in refused), default=None),
            pulse.failure if pulse else None,
        )

    def read_again(self) -> None:
        self._ask_all_again(with_lists=True)
        if self._pulse:
            self._pulse.beat_now()

    def forget_unused(self) -> None:
        """Stops following what nobody has asked for since the last call."""
        with self._lock:
            self._forget_refusals()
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
        self._wake_pollers()

    # Reading

    def get(self, ref: Ref) -> Object:
        return cast(Object, self._polled(ref, self.source.get, ref))

    def managed_fields(self, ref: Ref) -> list[Object]:
        return cast(list[Object], self._polled(ref, self.source.managed_fields, ref))

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        about = Ref(resource, namespace, "")
        patience = PATIENCE if self._is_vital(about) else 0
        make = partial(Feed, self.source, about, labels, self._notify, patience)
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
                answer = self._answers[question] = make()
                if (for_logs := answer.about.resource == LOGS) not in self._pollers:
                    self._pollers[for_logs] = threading.Event()
                    poll = partial(self._poll, for_logs=for_logs)
                    threading.Thread(target=poll, name="kube-poller", daemon=True).start()
            return self._answers[question]

    def _all(self) -> list[Answer]:
        with self._lock:
            return list(self._answers.values())

    def _is_vital(self, about: Ref) -> bool:
        return bool(self._vital) and about.resource.partition(".")[2] == self._vital

    def _is_watched(self, answer: Answer) -> bool:
        return bool((watcher := self._watchers.get(answer)) and watcher.is_alive())

    def _watch(self, feed: Answer) -> None:
        with self._lock:
            last = self._watchers.get(feed)
            has_room = not (last.is_alive() or last.is_refused) if last else self._has_room
            # A watch would bring the values of Secrets.
            may_watch = feed.about.resource != "secrets" and not self._is_closed
            is_held = feed in self._answers.values()
            if isinstance(feed, Feed) and feed.version and has_room and may_watch and is_held:
                self._watchers[feed] = Watcher(feed)
                self._watchers[feed].start()

    @property
    def _has_room(self) -> bool:
        return len(self._watchers) < self._watches

    def _forget_refusals(self) -> None:
        """Rights are granted, and a server that sheds load recovers."""
        with self._lock:
            self._watchers = {k: v for k, v in self._watchers.items() if not v.is_refused}

    def _ask_all_again(self, *, with_lists: bool = False) -> None:
        self._forget_refusals()
        for each in self._all():
            each.ask_soon()
            if watcher := self._watchers.get(each):
                watcher.start_again(with_list=with_lists)
        self._wake_pollers()

    def _wake_pollers(self) -> None:
        for woken in list(self._pollers.values()):
            woken.set()

    def _poll(self, *, for_logs: bool) -> None:
        """One request at a time, so that no number of questions can crowd the server.

        Logs have a poller of their own, since they hang for as long as a node is dead.
        """
        woken = self._pollers[for_logs]
        while True:
            with self._lock:
                own = [x for x in self._all() if (x.about.resource == LOGS) == for_logs]
                if self._is_closed or not own:
                    del self._pollers[for_logs]
                    return
            for each in own:
                is_away = self._pulse and self._pulse.failure
                is_due = each.due <= time.time() and not self._is_watched(each)
                if is_due and not (is_away or self._is_closed):
                    each.refresh()
                    self._watch(each)
            woken.wait(_TICK)
            woken.clear()
