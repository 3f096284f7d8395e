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
def default_theme(monkeypatch):
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def make_settings():
    """With one runbook that has every kind of step, so the library can grow under these tests."""

    def make(**flags):
        settings = Settings(Flags(runbooks=(LIBRARY,), **flags))
        settings.catalog = OneRunbook(settings.runbook_folders)
        return settings

    return make


@pytest.fixture
def settings(make_settings):
    return make_settings()
