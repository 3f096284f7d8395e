"""The same scenario under other names."""

import dataclasses
import random
import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import TypeVar

from runbooks.simulation.installation import EDGE_CLUSTERS, cluster_namespace
from runbooks.simulation.loader import Scenario
from runbooks.simulation.model import map_text

T = TypeVar("T")

# Each choice sorts where the word that it replaces does: Fleet works through names in order.
_CHOICES = {
    "edge": ("branch", "clinic", "depot", "factory", "campus", "dock"),
    "platform": ("infra", "mesh", "groundwork", "plumbing"),
    "shop": ("storefront", "tickets", "webstore", "rentals"),
    "example": ("corp", "intra", "ops", "hq", "lab"),
}
_WORD = re.compile(
    r"(?<![A-Za-z0-9])(?:(?P<word>edge(?=-?[\d*?\[])|(?:shop|platform|[0-9a-f]{12})(?![A-Za-z0-9]))"
    r"|example(?P<dot>\\*\.)com\b)"
)


def renamed(scenario: Scenario, seed: int | str) -> Scenario:
    generator = random.Random(seed)
    names = {word: generator.choice(choices) for word, choices in _CHOICES.items()}
    for cluster in EDGE_CLUSTERS:
        old, new = (
            cluster_namespace("fleet-default", n) for n in (cluster, rename(cluster, names))
        )
        names[old[-12:]] = new[-12:]
    plain = ("title", "page", "clusters", "given_contexts", "start_on", "expect", "drill")
    return dataclasses.replace(
        scenario,
        **{key: rename(getattr(scenario, key), names) for key in plain},
        layers=tuple((rename(each, names), origin) for each, origin in scenario.layers),
        reactions=tuple((rename(each, names), origin) for each, origin in scenario.reactions),
        new_names=names,
    )


def rename(data: T, names: Mapping[str, str]) -> T:
    return map_text(data, _renamer(tuple(names.items()))) if names else data


@lru_cache(maxsize=8)
def _renamer(pairs: tuple[tuple[str, str], ...]) -> Callable[[str], str]:
    """It remembers its results, because most keys and values are in every object."""
    names = dict(pairs)

    def replacement(match: re.Match[str]) -> str:
        if dot := match["dot"]:
            return dot.join((names["example"], "example", "net"))
        return names.get(match["word"], match["word"])

    return lru_cache(maxsize=8192)(partial(_WORD.sub, replacement))
