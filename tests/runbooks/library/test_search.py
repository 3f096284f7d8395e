"""What an engineer pastes at night finds the right runbook first."""

from pathlib import Path

import pytest
import yaml

from runbooks.catalog import Catalog
from runbooks.catalog.search import search
from tests.harness.cli import fleetmedic

CATALOG = Catalog()
PASTED = yaml.safe_load(Path(__file__).with_name("pasted_errors.yaml").read_text())


@pytest.mark.parametrize("runbook_id", [entry.runbook.id for entry in CATALOG])
def test_a_pasted_error_finds_its_runbook_first(runbook_id):
    for text in PASTED[runbook_id]:
        assert [hit.entry.runbook.id for hit in search(CATALOG, text)[:1]] == [runbook_id], text


@pytest.mark.sampled(one_in=8)
@pytest.mark.parametrize("entry", CATALOG, ids=lambda entry: entry.runbook.id)
def test_an_example_finds_its_runbook_and_a_cause(entry):
    for example in (each for case in entry.runbook.cases for each in case.examples):
        first = search(CATALOG, example)[0]
        assert (first.entry, bool(first.case)) == (entry, True), example


def test_a_harmless_line_does_not_outrank_a_fault_in_the_same_log():
    harmless = PASTED["harmless-bug"][0]
    assert "harmless" in fleetmedic("search", harmless).out.partition("Likely cause")[2]
    for entry in (each for each in CATALOG if not each.runbook.only_notices):
        text = PASTED[entry.runbook.id][0]
        if search(CATALOG, text)[0].line:
            assert search(CATALOG, f"{harmless}\n{text}")[0].entry.runbook.id != "harmless-bug"


def test_search_names_the_cause_and_what_to_do():
    message = 'no matches for kind "Ingress" in version "extensions/v1beta1"'
    cause = "This version of Kubernetes no longer serves Ingress in extensions/v1beta1."
    assert f"Likely cause: {cause}\n  What to do: Move" in fleetmedic("search", message).out
    first = fleetmedic("search", message, "-o", "json").json[0]
    assert (first["id"], first["cause"]) == (
        "manifest-rejected",
        {"id": "api-removed", "text": cause},
    )


@pytest.mark.parametrize("words", ["kustomize", "pre-upgrade hooks failed"])
def test_a_word_for_one_cause_finds_its_runbook(words):
    assert "manifest-rejected" in [hit.entry.runbook.id for hit in search(CATALOG, words)[:2]]
