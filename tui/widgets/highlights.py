"""Finds the names, fields and log lines in a sentence, so that they can be set off from it."""

import re
from typing import NamedTuple

# Longer text is a document, in which colour would cost more time than it saves.
MAX_LENGTH = 4000

_LOG = (
    r"(?<!\S)(?:(?:time|level)=|\{\"|[EWIF]\d{4} |panic: ).*",
    # Go's errors are chains in lower case: "Yes: failed to list: cannot unmarshal".
    r"(?:(?<=Yes: )|(?<=logs: )|(?<=says: )|(?<=Message: ))[a-z]\S* .*: .*",
)
_NAMES = (
    r"`[^`]+`",
    r"\b[a-z]+://[^\s,)]*[\w/]",
    r"(?<![\w./-])(?!and/or)[a-z0-9][\w.-]*(?:/[\w.-]*\w)+",
    r"\b(?:spec|status|metadata|data|helm)(?:\.[\w-]+|\[[^\] ]*\])+",
    r"(?<![\w-])--[a-z][\w-]+",
    r"\b[a-z]+(?:[A-Z][a-zA-Z0-9]+)\b",
    r"\b[A-Z]+(?:_[A-Z0-9]+)+\b",
    # A generated name or a component: no English compound has a digit or starts like these.
    r"(?<![\w-])(?:(?:fleet|cattle)(?:-\w+)+|[a-z][a-z-]*-[a-z]*\d[\w-]*)",
)
_PATTERN = re.compile(f"(?P<log>{'|'.join(_LOG)})|(?P<name>{'|'.join(_NAMES)})")


class Highlight(NamedTuple):
    start: int
    end: int
    kind: str


def highlights(text: str) -> list[Highlight]:
    found = _PATTERN.finditer(text) if len(text) <= MAX_LENGTH else ()
    return [Highlight(*each.span(), each.lastgroup or "name") for each in found]
