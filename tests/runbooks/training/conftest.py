import pytest

from runbooks.catalog import Catalog
from tests.runbooks.training.trainee import drill_of


@pytest.fixture(scope="module")
def catalog():
    return Catalog()


@pytest.fixture
def drill(catalog, tmp_path):
    return lambda scenario, seed=7: drill_of(scenario, catalog, tmp_path, seed)
