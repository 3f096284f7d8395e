"""Triage gives no all-clear unless it sees Fleet's controllers run, whatever the runbooks say."""

import pytest

from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage

BLIND = """
replaces: true
target: clusters.fleet.cattle.io
detect: {where: [{field: metadata.name, equals: nothing}], evidence: Never.}
steps: [{id: a, explain: A}]
"""
STOPPED = "objects: [{kind: Deployment, metadata: {name: %s}, status: {availableReplicas: null}}]"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("remove: [Deployment/fleet-controller]", 3),
        (STOPPED % "fleet-controller", 3),
        (STOPPED % "gitjob", 3),
        ("forbid: [deployments.apps]", 3),
        ("remove: [Deployment/helmops]", 0),
    ],
)
def test_also_without_the_runbook_about_them(shop, change, code):
    shop.runbook(BLIND, id="fleet-pod-failing")
    simulation = shop.scenario(f"management: {{{change}}}")
    report = triage(simulated_clusters(simulation), shop.catalog)
    assert (report.findings, report.exit_code) == ([], code)


def test_a_run_gives_no_all_clear_either(shop):
    shop.runbook(BLIND)
    shop.scenario("management: {remove: [Deployment/fleet-controller]}")
    ended = shop.run().ended
    assert ended.outcome.exit_code == 3
    assert "fleet-controller has no available pod" in ended.reason
