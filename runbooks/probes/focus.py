"""Which targets a View has to judge, and where it notes what each verdict rests on."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from kube.objects import Object, Ref, place_of, ref_of
from runbooks.core.ledger import Ledger

T = TypeVar("T")

_UNNOTED = nullcontext()


class Focus:
    """Without a `ledger` nothing is noted. Without `outdated`, every target is judged."""

    def __init__(self, ledger: Ledger | None = None, outdated: set[Ref] | None = None) -> None:
        self.outdated, self._ledger = outdated, ledger
        self._places: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for resource, namespace, name in outdated or ():
            self._places[resource].add((namespace, name))
        self._narrowed: dict[int, tuple[list[Object], list[Object]]] = {}

    def among(self, objects: list[Object]) -> list[Object]:
        """Those to judge, of objects of one kind. The same list gives the same list."""
        if self.outdated is None or not objects:
            return objects
        if id(objects) not in self._narrowed:
            places = self._places[ref_of(objects[0]).resource]
            chosen = [each for each in objects if place_of(each) in places] if places else []
            self._narrowed[id(objects)] = objects, chosen
        return self._narrowed[id(objects)][1]

    def on(self, target: Object | None) -> AbstractContextManager[None]:
        return self._ledger.following(ref_of(target)) if self._ledger and target else _UNNOTED

    def recall(self, target: Ref, name: Hashable, work: Callable[[], T]) -> T:
        return self._ledger.recall(target, name, work) if self._ledger else work()
