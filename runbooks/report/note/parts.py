"""What the sections of a note share. Long lists are cut here, and say that they were."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from runbooks.core.wording import target_names
from runbooks.journal.state import RunState
from runbooks.report import markdown as md

T = TypeVar("T")

MAX_ITEMS = 10
MAX_NAMES = 40


def section(title: str, *parts: str) -> list[str]:
    """Nothing, if there is nothing to say."""
    return [f"## {title}", *parts] if any(parts) else []


def timed(state: RunState, kind: type[T]) -> Iterator[tuple[datetime, T]]:
    return ((each.time, each.event) for each in state.records if isinstance(each.event, kind))


def names(keys: Iterable[str], most: int = MAX_NAMES) -> str:
    return md.text(target_names(dict.fromkeys(keys), most))


def by_target(statements: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """One item for each statement, with its targets. Past the limit only the targets are named."""
    groups: dict[str, list[str]] = {}
    for statement, keys in statements:
        groups.setdefault(statement, []).extend(keys)
    pairs = list(groups.items())
    items = [f"{names(keys)}: {text}" if keys else text for text, keys in pairs[:MAX_ITEMS]]
    if rest := pairs[MAX_ITEMS:]:
        about = names(key for _, keys in rest for key in keys)
        items.append(f"And {len(rest)} more{about and f', about {about}'}.")
    return items


def audit_command(state: RunState, words: str) -> str:
    return md.code(f"fleetmedic audit {words}{state.file_flag}")
