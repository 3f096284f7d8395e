from functools import cache

import pytest

from runbooks.catalog import Catalog
from runbooks.training.curriculum import Curriculum
from tests.runbooks.training.trainee import drill_of


@pytest.fixture(scope="session")
def catalog():
    return Catalog()


@pytest.fixture(scope="session")
def curriculum(catalog):
    return Curriculum(catalog)


@pytest.fixture(scope="session")
def unplayed(catalog, tmp_path_factory):
    """An incident's drill, which tests share and so must leave as it is."""
    folder = tmp_path_factory.mktemp("drills")
    return cache(lambda x: drill_of(x, catalog, folder / f"{x.name}.jsonl", seed=len(x.name)))


@pytest.fixture
def audit(tmp_path):
    return tmp_path / "audit-simulated.jsonl"


@pytest.fixture
def drill(catalog, audit):
    return lambda incident, *more, **named: drill_of(incident, catalog, audit, *more, **named)
