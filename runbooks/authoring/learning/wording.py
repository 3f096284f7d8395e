"""A pattern that knows an error again, when the names, addresses and numbers in it differ."""

import re
from collections.abc import Iterable

# More parts would make a match slow and brittle, and fewer letters would fit other errors too.
MAX_PARTS = 3
MAX_PART_LENGTH = 80
MIN_LETTERS = 12

_VARIABLE = r"""
    \[redacted[^\]]*\]
  | \b[A-Z]\w+\(\d+\)\ \[\w+ | \[(?:progressing|error)\]  # how Fleet sums up any fault
  | \\?["'`][^\s"'`]*["'`]                  # one quoted word
  | [^\s"]*(?:[/@=]|\w[.:-]\w)[^\s"]*       # a name, an address, a path, a version or a time
  | \b(?![A-Z]{2,}\d+\b|[45]\d\d\b|x509\b)\w*\d\w*  # a number, but no code like TF401019 or 403
"""


def pattern_for(message: str, names: Iterable[str]) -> str:
    """Empty if too little of the message is fixed.

    The last line of a log names its cause, and so does the last part of an error.
    """
    own = (rf"\b{re.escape(name)}\b" for name in names if name)
    variable = re.compile("\n|".join([_VARIABLE, *own]), re.VERBOSE)
    for line in reversed(message.splitlines()):
        parts = [_shortened(each) for each in variable.split(line)]
        parts = [part for part in dict.fromkeys(parts) if _letters(part) > 2]
        longest = sorted(parts[:-1], key=_letters, reverse=True)[: MAX_PARTS - 1]
        kept = [part for part in parts if part in (*longest, parts[-1])]
        if sum(map(_letters, kept)) >= MIN_LETTERS:
            return ".*".join(re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", part) for part in kept)
    return ""


def _shortened(part: str) -> str:
    part = part.strip(" \t:;,.[]{}\"'\\-").lstrip(") ").rstrip("( ")
    return part if len(part) <= MAX_PART_LENGTH else part[:MAX_PART_LENGTH].rsplit(" ", 1)[0]


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
