"""Writes Markdown in which text from clusters and users stays text."""

import re
from collections.abc import Callable, Iterable, Sequence

from kube.text.redaction import redact_text

# An underscore inside a word is not emphasis. `@` and `#1` would notify people and link issues.
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
_AUTOLINK = re.compile(r"(\b(?:https?://|www\.)[^\s`\"]*[^\s`.,;:)\"']|(?<!\w)[@#][\w/-]+)")
_NAMED = re.compile(r"(?<!\S)\\`([a-z][\w -]*)\\`(?![^\s.,:])")
_BLOCK_START = re.compile(r"^(\d*)([#+=.)-])")
_WORD = re.compile(r"(?P<named>(?<!\S)\(?`[^`]+`[.,:;)]*(?!\S))|\S+")
_LINKED = re.compile(r"://|www\.|(?<!\w)[@#]|:[a-z_]+:")
_LIST_MARK = re.compile(r"\d+[.)]|[+=-]+")
_URL = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w./%?=&#:+~-]*)?", re.ASCII)


def text(value: object) -> str:
    """One line of plain text."""
    parts = _AUTOLINK.split(" ".join(redact_text(str(value)).split()))
    escaped = (code(p) if n % 2 else _SPECIAL.sub(r"\\\g<0>", p) for n, p in enumerate(parts))
    return _BLOCK_START.sub(r"\1\\\2", "".join(escaped))


def prose(value: object) -> str:
    """Like `text`, for sentences that name a command or a step between backticks."""
    return _NAMED.sub(r"`\1`", text(value))


def plain(value: object) -> str:
    """Like `prose`, without backslashes: a word that could be markup is set as code.

    That also reads well in a chat, and wherever Markdown is not rendered.
    """
    line = " ".join(redact_text(str(value)).split())
    return _WORD.sub(_harmless, line)


def link(url: str) -> str:
    return f"<{url}>" if _URL.fullmatch(url) and redact_text(url) == url else plain(url)


def code(value: object, clean: Callable[[str], str] = redact_text) -> str:
    content = " ".join(clean(str(value)).splitlines()) or " "
    fence = "`" * (_longest_run(content) + 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{content}{padding}{fence}"


def block(content: str, language: str = "", clean: Callable[[str], str] = redact_text) -> str:
    content = clean(content).rstrip("\n")
    fence = "`" * max(3, _longest_run(content) + 1)
    return f"{fence}{language}\n{content}\n{fence}"


def bullets(items: Iterable[str]) -> str:
    """The items are Markdown already."""
    return "\n".join("- " + item.replace("\n", "\n  ") for item in items)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already. A bar ends a cell even inside a code span."""
    lines = [header, ["---"] * len(header), *rows]
    cells = ([re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def document(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def from_lines(title: str, lines: Iterable[tuple[str, str]]) -> str:
    """What the terminal shows as headings, commands and text."""

    def part(tone: str, line: str) -> str:
        if tone == "command":
            return block(line, "sh")
        return f"## {text(line)}" if tone == "heading" else prose(line)

    return document([f"# {title}", *(part(*each) for each in lines)])


def _harmless(found: re.Match[str]) -> str:
    word = found[0]
    starts_block = not found.start() and _LIST_MARK.fullmatch(found.string.partition(" ")[0])
    if found["named"] or not (starts_block or _SPECIAL.search(word) or _LINKED.search(word)):
        return word
    core = word.lstrip('("').rstrip('.,:;)"')
    start = word.index(core)
    # No chat knows the longer fences.
    inside = core.replace("`", "'")
    return f"{word[:start]}`{inside}`{word[start + len(core) :]}"


def _longest_run(content: str) -> int:
    return max(map(len, re.findall("`+", content)), default=0)
