from pathlib import Path

import pytest

from runbooks.catalog import Catalog
from runbooks.core.config import Flags
from tui.settings import Settings

LIBRARY = Path(__file__).parent / "library"


class OneRunbook(Catalog):
    def __iter__(self):
        return (entry for entry in super().__iter__() if entry.runbook.id == "repo-paused")


@pytest.fixture(autouse=True)
def default_look(monkeypatch):
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def make_setup():
    """With one runbook that has every kind of step, so the library can grow under these tests."""

    def make(**flags):
        setup = Settings(Flags(runbooks=(LIBRARY,), **flags))
        setup.catalog = OneRunbook(setup.runbook_folders)
        return setup

    return make


@pytest.fixture
def setup(make_setup):
    return make_setup()
