from runbooks.catalog import Catalog
from runbooks.simulation import find_scenarios


def pytest_generate_tests(metafunc):
    """`incident` is each runbook's own scenario, and `sample` every sixth of those.

    With `--all-scenarios`, both are every scenario.
    """
    for name, step in {"incident": 1, "sample": 6}.items():
        if name in metafunc.fixturenames:
            names, catalog = list(find_scenarios()), Catalog()
            if not metafunc.config.getoption("--all-scenarios"):
                names = [each for each in names if each in catalog][::step]
            metafunc.parametrize(name, names)
