"""What an engineer pastes at night finds the right runbook first."""

from pathlib import Path

import pytest
import yaml

from runbooks.catalog import Catalog
from runbooks.catalog.search import search

CATALOG = Catalog()
PASTED = yaml.safe_load(Path(__file__).with_name("pasted_errors.yaml").read_text())


@pytest.mark.parametrize("runbook_id", [entry.runbook.id for entry in CATALOG])
def test_a_pasted_error_finds_its_runbook_first(runbook_id):
    for text in PASTED[runbook_id]:
        assert [hit.entry.runbook.id for hit in search(CATALOG, text)[:1]] == [runbook_id], text
