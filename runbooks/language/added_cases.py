"""The cases of a library, with those that extensions add.

An added case stands outside the tables. It takes no message from another runbook's cases, and no
case that an upgrade brings can take its own.
"""

from collections.abc import Iterable, Set

from runbooks.format.cases import Case
from runbooks.format.runbook import Runbook
from runbooks.language.cases import CaseIndex


class WithAddedCases(CaseIndex):
    def __init__(self, plain: CaseIndex, extended: Iterable[Runbook]) -> None:
        super().__init__()
        self._plain = plain
        self._added = {each.id: [x for x in each.cases if x.is_added] for each in extended}

    def of(self, runbook_id: str) -> list[Case]:
        return [*self._added.get(runbook_id, ()), *self._plain.of(runbook_id)]

    def knows(self, resources: Set[str], message: str) -> bool:
        """Not every runbook detects what its cases match, so `unexplained` must not wait for it."""
        return self._plain.knows(resources, message)

    def taken_by(self, runbook_id: str, message: str) -> tuple[str, Case] | None:
        return self._plain.taken_by(runbook_id, message)

    def candidates(self, runbook_id: str, message: str) -> list[Case]:
        added = [each for each in self.matching(runbook_id, message) if each.is_added]
        return [*added, *self._plain.candidates(runbook_id, message)]
