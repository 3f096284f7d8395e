"""Which cases of a `sampled` test run by default. `--all-scenarios` runs them all."""

from functools import cache
from zlib import crc32

import pytest

from runbooks.catalog import Catalog
from runbooks.simulation import find_scenarios

ONE_IN = 8


def is_in_sample(item):
    rates = (mark.kwargs.get("one_in", ONE_IN) for mark in item.iter_markers("sampled"))
    return all(rate and crc32(item.name.encode()) % rate == 0 for rate in rates)


def on_request(*values, **options):
    """A case that is never in the sample."""
    return pytest.param(*values, marks=pytest.mark.sampled(one_in=None), **options)


@cache
def scenario_names():
    """The sample is drawn from the runbooks' own incidents."""
    catalog = Catalog()
    return [name if name in catalog else on_request(name) for name in find_scenarios()]
