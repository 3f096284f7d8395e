"""No built-in runbook claims more than a test against real Fleet has shown."""

from importlib import import_module

import pytest

from runbooks.catalog import Catalog
from runbooks.catalog.proofs import recorded_proofs
from runbooks.format.runbook import Proven
from runbooks.journal import events as e
from tests.fleet.faults import FAULTS
from tests.fleet.lab.programs import VERSIONS
from tests.fleet.proofs import action_digest
from tests.harness.cli import fleetmedic

CATALOG = Catalog()
FIX = """
target: clusters.fleet.cattle.io
detect: {where: [{field: metadata.name, equals: edge-1}], evidence: Found.}
steps:
  - id: pause
    fix: {patch: {spec: {paused: true}}, risk: low}
    verify: {stages: [{see: It is paused, that: [{field: spec.paused, is: set}]}]}
"""


def test_no_built_in_runbook_has_a_typed_claim():
    assert [each.runbook.id for each in CATALOG if each.runbook.proven != Proven()] == []


def test_each_claim_names_a_test_and_the_fix_as_it_is_today():
    assert recorded_proofs()
    for proof in recorded_proofs():
        module, _, name = proof.test.partition("::")
        function, _, fault = name.rstrip("]").partition("[")
        assert callable(getattr(import_module(f"tests.fleet.{module}"), function)), proof
        assert not fault or FAULTS[fault].runbook == proof.runbook, proof
        assert f"v{proof.fleet}" in VERSIONS, proof
        step = CATALOG[proof.runbook].runbook.step(proof.step)
        assert proof.action == action_digest(step), f"the fix has changed: run {proof.test} again"


def review_on(shop, version, runbook, target):
    shop.scenario(f"based_on: {runbook}\ninstallation: {{fleet: {version}}}")
    return shop.run(id=runbook, targets=[target]).events(e.Previewed)[0].unproven


def test_the_review_says_when_a_fix_was_not_proven_on_this_version(shop):
    assert review_on(shop, "0.16.1", "cluster-offline", "edge-2") == ""
    assert review_on(shop, "0.14.3", "cluster-offline", "edge-2").startswith(
        "This fix has not been proven on Fleet 0.14.3. It has worked on 0."
    )


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ("", "not been proven on Fleet 0.13.4. No test on real Fleet has run it"),
        ("proven: {fleet: [0.12.1]}", "The runbook's file names 0.12.1"),
        ("proven: {fleet: [0.13.4]}", "Only the runbook's own file says"),
    ],
)
def test_a_teams_claim_is_shown_as_its_own_word(shop, claim, said):
    shop.runbook(claim + FIX)
    assert said in shop.run().events(e.Previewed)[0].unproven
    page = fleetmedic("show", "case", "--runbooks", shop.folder).out
    assert ("as the file itself says" in page) == bool(claim)
