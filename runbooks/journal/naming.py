"""A run's targets by the names that people know."""

from collections.abc import Iterable

from runbooks.core.model import Target
from runbooks.core.wording import listing
from runbooks.journal.state import RunState


def targets_of(state: RunState) -> dict[str, Target]:
    return {key: each.target for key, each in state.targets.items()}


def short_names(keys: Iterable[str], state: RunState, most: int = 5) -> str:
    known = state.targets
    names = (known[key].target.short if key in known else key.partition("/")[2] for key in keys)
    return listing(names, most)
