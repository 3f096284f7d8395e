"""Regular expressions with a time limit, since both they and the text come from outside."""

from functools import lru_cache
from math import prod

import regex

from runbooks.core.errors import LanguageError, Unknown

MAX_LENGTH = 2000
MAX_REPEATS = 100_000
TIMEOUT_SECONDS = 1.0


@lru_cache(maxsize=2048)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    if len(pattern) > MAX_LENGTH:
        raise LanguageError(f"a pattern is longer than {MAX_LENGTH} characters. Split it.")
    # Counted repeats are unrolled while compiling, where no timeout applies.
    if prod(int(n) or 1 for n in regex.findall(r"\{(\d+)(?:,\d*)?\}", pattern)) > MAX_REPEATS:
        raise LanguageError(f"a pattern repeats more than {MAX_REPEATS} times. Use + or *.")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, ValueError) as error:
        raise LanguageError(f"`{pattern[:80]}` is not a regular expression: {error}.") from None


def search(pattern: str, text: str) -> regex.Match[str] | None:
    try:
        return compile_pattern(pattern).search(text, timeout=TIMEOUT_SECONDS)
    except TimeoutError:
        raise _too_slow(pattern) from None


def find_all(pattern: str, text: str) -> list[regex.Match[str]]:
    try:
        return list(compile_pattern(pattern).finditer(text, timeout=TIMEOUT_SECONDS))
    except TimeoutError:
        raise _too_slow(pattern) from None


def _too_slow(pattern: str) -> Unknown:
    return Unknown(f"the pattern `{pattern[:60]}` took more than {TIMEOUT_SECONDS:g} s")
