"""One moment's view of a cluster: nothing is asked twice, and a failure becomes `Unknown`."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache
from typing import Any, TypeVar, cast

from kube.access import LOGS, LogLine, PartialList, Reader
from kube.errors import Forbidden, KubeError, NoSuchLog, NotCaptured, NotFound, NotInstalled
from kube.objects import Object, Ref
from kube.store import labels_of, selector_of
from runbooks.core.errors import OverBudget, Unknown
from runbooks.core.names import CONTENTS
from runbooks.core.paths import values_at
from runbooks.core.trail import NAME, NAMESPACE, NEVER, Following, Trail, current, note_read

T = TypeVar("T")

# Past this many narrow requests for a kind, one list of all of it is kinder to the server.
NARROW_REQUESTS = 8
# Too large or too sensitive to be listed across namespaces.
_NEVER_WHOLE = frozenset({"secrets", "configmaps", CONTENTS})
_MANAGED_FIELDS = "managedFields"
# These are answers, and would be the same on a second try.
_NO_FAULTS = (Forbidden, NoSuchLog, NotCaptured, NotFound, NotInstalled)


class CachedReader:
    """With `bulk`, lookups are answered from one list of each kind.

    `budget` caps, for each kind, the requests that no list can answer. `cached` lets the server
    answer from its watch cache. A resource that is not installed has no objects.
    """

    def __init__(
        self, reader: Reader, *, bulk: bool = False, cached: bool = False, budget: int | None = None
    ) -> None:
        self.uncached, self.endpoint = reader, reader.endpoint
        # Only a dump knows which parts of a kind it holds, so it is asked each question.
        self._bulk = bulk and not reader.endpoint.is_dump
        self._cached = cached
        self._budget = budget if self._bulk else None
        self._answers: dict[Hashable, Any] = {}
        self._trails: dict[Hashable, Trail] = {}
        self._locks: dict[Hashable, threading.RLock] = {}
        self._narrow: defaultdict[str, set[Hashable]] = defaultdict(set)
        self._spent: Counter[str] = Counter()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Remembers the result, or why there is none. Threads with the same key share one call.

        A key that starts with a resource is for what follows from that resource's objects alone.
        """
        trail = current.get()
        if key not in self._answers:
            with self._locks.setdefault(key, threading.RLock()):
                if key not in self._answers:
                    self._answers[key] = self._traced(key, compute) if trail else _attempt(compute)
        if trail and key in self._trails:
            trail.add(self._trails[key])
        answer = self._answers[key]
        if isinstance(answer, Exception):
            raise answer.with_traceback(None)
        return cast(T, answer)

    def move_on(self, changed: Collection[str] | None) -> None:
        """To a later moment, at which these resources have changed, or with None any of them."""
        if changed is None:
            self._narrow.clear()
        kept = self._narrow.keys() - {*(changed or ()), _MANAGED_FIELDS}
        self._answers = {
            key: answer
            for key, answer in self._answers.items()
            if isinstance(key, tuple) and key[0] in kept
        }
        self._trails, self._locks, self._spent = {}, {}, Counter()

    def faults(self) -> list[str]:
        """Why requests have failed. A rule that does without a read may thereby miss a finding."""
        errors = (each for each in list(self._answers.values()) if isinstance(each, KubeError))
        return sorted({str(each) for each in errors if not isinstance(each, _NO_FAULTS)})

    def lists_to_watch(self) -> list[tuple[str, str, str]]:
        """The resource, namespace and labels of lists that hold the objects asked for so far."""
        lists = set()
        for kind in self._narrow.keys() - {*_NEVER_WHOLE, LOGS, _MANAGED_FIELDS}:
            for question in self._narrow[kind]:
                match question:
                    case Ref(namespace=namespace):
                        lists.add((kind, namespace, ""))
                    case (str(namespace), str(labels)):
                        lists.add((kind, namespace, labels))
        return sorted(lists)

    def get(self, ref: Ref) -> Object | None:
        note_read(ref.resource, NAME, ref.name)
        try:
            if (everything := self._whole(ref.resource)) is not None:
                return self.once((ref.resource, "names"), lambda: _by_name(everything)).get(ref[1:])
            return self._ask(ref.resource, ref, lambda: self.uncached.get(ref))
        except (NotFound, NotInstalled):
            return None
        except KubeError as error:
            raise Unknown(str(error)) from None

    def find(self, resource: str, namespace: str = "", labels: str = "") -> list[Object]:
        """From a dump, this may be a `PartialList`."""
        try:
            if current.get():
                note_read(resource, *_narrowest(namespace, labels))
            return self._find(resource, namespace, labels)
        except NotInstalled:
            return []
        except KubeError as error:
            raise Unknown(str(error)) from None

    def find_all(self, resource: str, namespace: str = "", labels: str = "") -> list[Object]:
        """For conclusions from what is not there."""
        found = self.find(resource, namespace, labels)
        if isinstance(found, PartialList):
            raise Unknown(f"not in the dump: all {resource}")
        return found

    def having(self, resource: str, namespace: str, path: str, value: Any) -> list[Object]:
        """The objects with this value at a field path, from an index."""
        note_read(resource, path, value)
        with Following(None):
            found = self.find(resource, namespace)
        index = self.once(
            (resource, "index", namespace, path), lambda: _index(found, values_at(path))
        )
        return type(found)(index.get(value, ()))

    def secret(self, namespace: str, name: str) -> Object | None:
        """Its name and type, from a list that leaves the values on the server.

        Only for a user who may not list is the Secret itself read. Its values are then dropped.
        """
        try:
            found = self.having("secrets", namespace, "metadata.name", name)
        except Unknown:
            forbidden = isinstance(self._answers.get(("secrets", (namespace, ""))), Forbidden)
            if forbidden or self.endpoint.is_dump:
                return self.get(Ref("secrets", namespace, name))
            raise
        if not found and isinstance(found, PartialList):
            raise Unknown(f"not in the dump: secret {namespace}/{name}")
        return found[0] if found else None

    def managed_fields(self, ref: Ref) -> list[Object]:
        note_read(ref.resource, NAME, ref.name)
        try:
            return self._ask(_MANAGED_FIELDS, ref, lambda: self.uncached.managed_fields(ref))
        except KubeError as error:
            raise Unknown(str(error)) from None

    def installed(self, resource: str) -> bool:
        try:
            if self._whole(resource) is None:
                # Any name will do: a missing object and a missing kind answer differently.
                self._ask(
                    resource, resource, lambda: self.uncached.get(Ref(resource, "default", "x"))
                )
        except NotInstalled:
            return False
        except NotFound:
            pass
        except KubeError as error:
            raise Unknown(str(error)) from None
        return True

    def logs(self, namespace: str, pod: str, container: str, previous: bool) -> list[LogLine]:
        def read() -> list[LogLine]:
            return self.uncached.logs(namespace, pod, container, previous=previous)

        note_read(LOGS, NAME, pod)
        try:
            return self._ask(LOGS, (namespace, pod, container, previous), read)
        except NoSuchLog:
            return []
        except KubeError as error:
            raise Unknown(str(error)) from None

    def _find(self, resource: str, namespace: str, labels: str) -> list[Object]:
        if not self._bulk or resource == "secrets":
            return self._list(resource, namespace, labels)
        found = self._whole(resource)
        if found is None and not namespace:
            return self._list(resource, "", labels)
        if found is None:
            found = self._list(resource, namespace, "")
        elif namespace:
            by_namespace = values_at("metadata.namespace")
            everything = found
            index = self.once((resource, "namespaces"), lambda: _index(everything, by_namespace))
            found = index.get(namespace, [])
        if not labels:
            return found
        key, unlabelled = (resource, namespace), found
        return self.once((*key, "labels", labels), lambda: self._labelled(key, unlabelled, labels))

    def _labelled(self, key: tuple[str, str], objects: list[Object], labels: str) -> list[Object]:
        selector = selector_of(labels)
        if len(objects) > 20 and (equalities := selector.equalities):
            label, value = next(iter(equalities.items()))
            everything = objects
            index = self.once(
                (*key, label), lambda: _index(everything, lambda o: [labels_of(o).get(label)])
            )
            objects = index.get(value, [])
        return [obj for obj in objects if selector.matches(labels_of(obj))]

    def _whole(self, resource: str) -> list[Object] | None:
        """All objects of a kind, if that is the way to read it and we may."""
        if not self._bulk or resource in _NEVER_WHOLE:
            return None
        if (
            resource.endswith(".cattle.io")
            or resource == "namespaces"
            or len(self._narrow[resource]) >= NARROW_REQUESTS
            or ("", "") in self._narrow[resource]
        ):
            try:
                return self._list(resource, "", "")
            except Forbidden:
                pass
        return None

    def _list(self, resource: str, namespace: str, labels: str) -> list[Object]:
        def read() -> list[Object]:
            return self.uncached.find(resource, namespace, labels, cached=self._cached)

        return self._ask(resource, (namespace, labels), read)

    def _ask(self, kind: str, question: Hashable, read: Callable[[], T]) -> T:
        if question not in self._narrow[kind]:
            if self._budget is not None and self._spent[kind] >= self._budget:
                raise OverBudget(self._budget, kind)
            self._narrow[kind].add(question)
            self._spent[kind] += 1
        return self.once((kind, question), read)

    def _traced(self, key: Hashable, compute: Callable[[], T]) -> T | Exception:
        """Whoever gets this answer later depends on the same reads."""
        trail = Trail()
        with Following(trail):
            answer = _attempt(compute)
        if trail.reads or trail.due != NEVER:
            self._trails[key] = trail
        return answer


def _attempt(compute: Callable[[], T]) -> T | Exception:
    try:
        return compute()
    except (KubeError, Unknown) as error:
        return error


@lru_cache(maxsize=4096)
def _narrowest(namespace: str, labels: str) -> tuple[str, str | None]:
    """A field path and its value, which every object in the answer has."""
    for label, value in selector_of(labels).equalities.items():
        return f'metadata.labels["{label}"]', value
    return (NAMESPACE, namespace) if namespace else ("", None)


def _by_name(objects: list[Object]) -> dict[tuple[str, ...], Object]:
    return {(o["metadata"].get("namespace") or "", o["metadata"]["name"]): o for o in objects}


def _index(objects: list[Object], values: Callable[[Object], list[Any]]) -> dict[Any, list[Object]]:
    index: dict[Any, list[Object]] = {}
    for obj in objects:
        for value in values(obj):
            if isinstance(value, str | int):
                index.setdefault(value, []).append(obj)
    return index
