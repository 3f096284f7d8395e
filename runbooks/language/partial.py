"""A list from a dump may lack items. What it holds is a fact, and what it lacks is unknown.

Expressions see such a list as `Incomplete`, which answers only what the missing items cannot
change, and which every filter hands on.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, NoReturn, SupportsIndex

from kube.access import PartialList
from runbooks.core.errors import Unknown
from runbooks.core.paths import Facts

# These give one item, or hand on what they were given.
_HARMLESS = ("first", "default", "_counted")
# After these, an item that is missing might have come first.
_ORDERING = ("sort", "reverse")

# True while text for a person is written, where the known items may stand for the list.
for_people: ContextVar[bool] = ContextVar("for_people", default=False)


@contextmanager
def purpose_of(scope: Facts) -> Iterator[None]:
    token = for_people.set(scope.redacted is scope)
    try:
        yield
    finally:
        for_people.reset(token)


def not_whole(what: str = "the list") -> Unknown:
    return Unknown(f"only part of {what} could be read")


def _unknown(*_: object) -> NoReturn:
    raise not_whole()


def _decided_by_known(compare: Callable[[int, Any], bool]) -> Callable[[Any, Any], bool]:
    """Once the known items exceed the number, more of them cannot change the answer."""

    def method(self: "AtLeast", other: Any) -> bool:
        reached = compare in (operator.ge, operator.lt) and self.known == other
        return compare(self.known, other) if reached or self.known > other else _unknown()

    return method


class AtLeast:
    """The length of an incomplete list."""

    def __init__(self, known: int) -> None:
        self.known = known

    def __bool__(self) -> bool:
        return self > 0

    __eq__, __ne__ = _decided_by_known(operator.eq), _decided_by_known(operator.ne)
    __gt__, __ge__ = _decided_by_known(operator.gt), _decided_by_known(operator.ge)
    __lt__, __le__ = _decided_by_known(operator.lt), _decided_by_known(operator.le)
    __add__ = __radd__ = __sub__ = __rsub__ = __int__ = __float__ = __hash__ = _unknown


class Incomplete(PartialList):
    ordered = False

    def __bool__(self) -> bool:
        return len(self) > 0 or _unknown()

    def __contains__(self, item: object) -> bool:
        return super().__contains__(item) or _unknown()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list) and len(other) >= len(self) and _unknown()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return self.like(super().__getitem__(index))
        is_exact = self.ordered or operator.index(index) < 0
        return _unknown() if is_exact and not for_people.get() else super().__getitem__(index)

    def like(self, items: Iterable[Any], *, ordered: bool = False) -> "Incomplete":
        result = Incomplete(items)
        result.ordered = self.ordered or ordered
        return result

    def __add__(self, other: Iterable[Any]) -> "Incomplete":  # type: ignore[override]
        return Incomplete([*self, *other])

    def __radd__(self, other: Iterable[Any]) -> "Incomplete":
        return Incomplete([*other, *self])

    __hash__ = None  # type: ignore[assignment]


def handing_on(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """The filter, made to keep a result from claiming more than its input did."""

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        for each in arguments:
            if type(each) is Incomplete:
                return _from_incomplete(name, each, function(*arguments, **named))
        return function(*arguments, **named)

    return call


def _from_incomplete(name: str, given: Incomplete, result: Any) -> Any:
    if isinstance(result, PartialList if name in _HARMLESS else list | Iterator):
        return given.like(result, ordered=name in _ORDERING)
    if name == "length":
        return AtLeast(result)
    is_harmless = name in (*_HARMLESS, "count") and not (name == "first" and given.ordered)
    if not given or not (is_harmless or for_people.get()):
        raise not_whole()
    return f"at least {result}" if name == "count" else result
