from pathlib import Path

import pytest

from runbooks.catalog import UNEXPLAINED
from runbooks.core.config import Flags
from tui.settings import Settings

LIBRARY = Path(__file__).parent / "library"


@pytest.fixture(autouse=True)
def default_look(monkeypatch):
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def make_setup():
    """With one runbook that has every kind of step, so the library can grow under these tests."""

    def make(**flags):
        setup = Settings(Flags(runbooks=(LIBRARY,), **flags))
        entries = setup.catalog._entries
        for name in entries.keys() - {"repo-paused", UNEXPLAINED}:
            del entries[name]
        return setup

    return make


@pytest.fixture
def setup(make_setup):
    return make_setup()
