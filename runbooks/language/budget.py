"""What one expression may cost. Each filter, test, operator and turn of a loop is charged."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any

from runbooks.core.errors import LanguageError

MAX_TEXT = 256 * 1024
MAX_LOOP_STEPS = 100_000
MAX_ITEMS = 2_000_000
MAX_SECONDS = 3
# About as much memory as one item of a list takes.
_CHARACTERS_PER_ITEM = 32


@dataclass(slots=True)
class _Budget:
    deadline: float
    steps: int = 0
    items: int = 0


_budget: ContextVar[_Budget] = ContextVar("budget")


@contextmanager
def budgeted() -> Iterator[None]:
    """Time is this thread's CPU time, so that a busy machine changes no result."""
    token = _budget.set(_Budget(time.thread_time() + MAX_SECONDS))
    try:
        yield
    finally:
        _budget.reset(token)


@contextmanager
def uncharged() -> Iterator[None]:
    """Reading a cluster is not the expression's cost."""
    start = time.thread_time()
    try:
        yield
    finally:
        _budget.get().deadline += time.thread_time() - start


def limited(length: int) -> None:
    if length > MAX_TEXT:
        raise LanguageError(f"an expression made more than {MAX_TEXT >> 10} KiB of text")


def charge(value: Any, steps: int = 0) -> None:
    budget = _budget.get()
    budget.steps += steps
    if isinstance(value, str):
        budget.items += len(value) // _CHARACTERS_PER_ITEM
    elif isinstance(value, list | tuple | dict):
        budget.items += len(value)
    if budget.steps > MAX_LOOP_STEPS:
        raise LanguageError(f"loops ran more than {MAX_LOOP_STEPS} times")
    if budget.items > MAX_ITEMS:
        raise LanguageError(f"an expression went through more than {MAX_ITEMS} items")
    if time.thread_time() > budget.deadline:
        raise LanguageError(f"an expression took more than {MAX_SECONDS} s")


def charged(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        result = function(*arguments, **named)
        charge(result)
        return result

    return call
