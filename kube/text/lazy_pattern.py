"""Compiling all of the redactor's patterns would delay the first frame, which needs few of them."""

import re
from collections.abc import Callable
from functools import cache


def lazy(pattern: str) -> Callable[[], re.Pattern[str]]:
    """A verbose pattern that is compiled when it is first called for."""
    return cache(lambda: re.compile(pattern, re.VERBOSE))
