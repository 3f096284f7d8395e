"""Which case of the library a message belongs to, as far as its text tells.

Runbooks that read the same message are siblings, and their cases form one table in which the
first match wins. So no runbook has to name the messages that belong to another.
"""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache

import regex

from runbooks.format.cases import Case
from runbooks.format.common import listed
from runbooks.format.runbook import Runbook, in_order
from runbooks.language import patterns

_FLAGS = "(?im)"


class CaseIndex:
    """Each of the `libraries` has tables of its own, so that one cannot silence another."""

    def __init__(self, libraries: Iterable[Sequence[Runbook]] = ()) -> None:
        self._cases: dict[str, list[Case]] = {}
        self._targets: dict[str, list[str]] = {}
        self._earlier: dict[str, list[Runbook]] = {}
        for library in libraries:
            ordered = in_order(library, lambda a, b: b.id in a.causes or a.id in b.cases_after)
            for place, runbook in enumerate(ordered):
                self._cases[runbook.id] = runbook.cases
                if not runbook.only_notices:
                    self._targets[runbook.id] = runbook.target_resources
                self._earlier[runbook.id] = [x for x in ordered[:place] if _competes(x, runbook)]
        # Thousands of targets can report the same message.
        self.matching = lru_cache(maxsize=8192)(self._matching)

    def of(self, runbook_id: str) -> list[Case]:
        return self._cases.get(runbook_id, [])

    def _matching(self, runbook_id: str, message: str) -> list[Case]:
        return [case for case in self.of(runbook_id) if find(case, message)]

    def knows(self, resources: Set[str], message: str) -> bool:
        """Whether a runbook about one of these has a case that matches."""
        about = (key for key, own in self._targets.items() if not resources.isdisjoint(own))
        return any(self.matching(key, message) for key in about)

    def taken_by(self, runbook_id: str, message: str) -> tuple[str, Case] | None:
        """The sibling, and its case, that matches before any case of this runbook is tried."""
        for sibling in self._earlier.get(runbook_id, ()):
            for case in self.matching(sibling.id, message):
                if case.by_text_alone:
                    return sibling.id, case
        return None

    def candidates(self, runbook_id: str, message: str) -> list[Case]:
        """This runbook's cases that match, in order. Their `when` and `fleet` are not tried."""
        own = self.matching(runbook_id, message)
        return own if own and not self.taken_by(runbook_id, message) else []


def find(case: Case, message: str) -> regex.Match[str] | None:
    found = _first(case.matches, message)
    if not found or _first(case.unless, message):
        return None
    return found if not case.and_matches or _first(case.and_matches, message) else None


def find_anywhere(case: Case, text: str) -> regex.Match[str] | None:
    """In a text of many messages, of which another may be the one that `unless` is about."""
    return _first(case.matches, text)


def groups(case: Case) -> set[str]:
    """What `match` can hold for this case."""
    return {name for each in listed(case.matches) for name in _compiled(each).groupindex}


def _first(wanted: str | list[str] | None, message: str) -> regex.Match[str] | None:
    for pattern in listed(wanted):
        if match := patterns.search(_FLAGS + pattern, message):
            return match
    return None


def _compiled(pattern: str) -> regex.Pattern[str]:
    return patterns.compile_pattern(_FLAGS + pattern)


def _competes(earlier: Runbook, later: Runbook) -> bool:
    """A runbook that may not apply must not take a message from one that does."""
    if set(earlier.messages).isdisjoint(later.messages):
        return False
    same_kind = not set(earlier.target_resources).isdisjoint(later.target_resources)
    return same_kind and earlier.applies_everywhere and not earlier.only_notices
