"""Mistakes that are only caused and named, not cured. The captured examples come from these.

Each function makes one GitRepo, HelmOp or Bundle called `name`, which the test deletes. If it
makes anything that would disturb later tests, it yields, and then removes that.
"""

from collections.abc import Callable
from typing import NamedTuple

from tests.fleet.lab.programs import VERSIONS

MISTAKES = {}


class Mistake(NamedTuple):
    name: str
    cause: str
    make: Callable
    versions: tuple


def mistake(cause, versions=VERSIONS[-1:]):
    """`cause` is RUNBOOK/CASE."""

    def register(make):
        name = make.__name__.replace("_", "-")
        assert name not in MISTAKES
        MISTAKES[name] = Mistake(name, cause, make, versions)

    return register
