"""Commands to copy, in which no value is ever more than one plain word."""

import shlex
from collections.abc import Callable, Sequence

from kube.redaction import MARK, clean_text


def operand(value: str) -> str:
    """No name starts with a dash. Behind a space, it cannot pass for an option."""
    return f" {value}" if value.startswith("-") else value


def command(write: Callable[[Callable[[str], str]], str]) -> str:
    """`write` is given a function that quotes one value, and returns the whole command.

    The command is redacted again on its way out. If that took a closing quote for part of a
    secret, the shell would run what follows. The values that need quotes are then left out.
    """
    line = write(shlex.quote)
    return line if clean_text(line) == line else clean_text(write(_bare_or_hidden))


def join(words: Sequence[str]) -> str:
    return command(lambda quote: " ".join(quote(clean_text(word)) for word in words))


def _bare_or_hidden(value: str) -> str:
    is_bare = shlex.quote(value) == value == clean_text(value)
    return value if is_bare else shlex.quote(MARK)
