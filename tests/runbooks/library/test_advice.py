"""Advice to paste: commands that are known to go wrong, and what no scenario shows."""

import re

import pytest

from runbooks.catalog import Catalog

CATALOG = Catalog()
MISTAKES = {
    "changes the user's current context": r"config use-context",
    "is not in macOS's openssl": r"s_client[^|]* -brief|x509[^|]* -ext ",
    "keeps the old chart's image and defaults": r"fleet/fleet-agent.* --reuse-values",
}


def commands():
    for entry in CATALOG:
        for step in entry.runbook.steps:
            for command in step.manual.commands if step.manual else ():
                yield entry.runbook.id, step.id, command


@pytest.mark.parametrize("mistake", MISTAKES)
def test_no_command_makes_a_known_mistake(mistake):
    assert [each for each in commands() if re.search(MISTAKES[mistake], each[2])] == []


def test_versions_are_those_of_fleets_source():
    assert "0.13.9" in CATALOG["git-host-key-rejected"].runbook.cure
    assert "10%" not in CATALOG["rollout-stalled"].runbook.versions
