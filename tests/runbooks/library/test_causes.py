"""Messages that are close to a case, or that belong to two."""

import json

import pytest

from runbooks.catalog.search import search
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from tests.runbooks.workshop import transcript


def job_fails_with(shop, message):
    stalled = {"type": "Stalled", "status": "True", "lastUpdateTime": "now-2h", "message": message}
    status = {"conditions": [stalled], "gitJobStatus": "Failed"}
    repo = {"kind": "GitRepo", "metadata": {"name": "shop"}, "status": status}
    shop.scenario(f"management: {json.dumps({'objects': [repo]})}")


def test_a_changed_host_key_is_a_security_incident_beside_another_error(shop):
    job_fails_with(shop, "knownhosts: key mismatch\nx509: certificate signed by unknown authority")
    assert "security incident" in transcript(shop.run(id="git-host-key-rejected"))


def test_a_webhooks_policy_is_not_taken_for_one_of_fleets(shop):
    job_fails_with(shop, "admission webhook denied the request: policy labels: disallowed label")
    (finding,) = triage(simulated_clusters(shop.simulation), shop.catalog).findings
    assert (finding.runbook.id, finding.cause) == ("git-job-failed", None)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (
            "0/4 nodes are available: 1 node(s) had untolerated taint, 3 Insufficient cpu",
            "nodes-full",
        ),
        ("0/3 nodes are available: 3 node(s) didn't have free ports", "no-node-fits"),
        ("Failed to register agent: x509: unhandled critical extension", "certificate-unusable"),
        ("failed to get options secret for bundledeployment a/b: i/o timeout", "secret-not-read"),
    ],
)
def test_a_cause_claims_no_more_than_its_message_shows(shop, message, cause):
    assert search(shop.catalog, message)[0].case.id == cause


def test_advice_to_redeploy_an_agent_carries_its_warning(shop):
    advice = (case.do for entry in shop.catalog for case in entry.runbook.cases)
    redeploys = [each for each in advice if each.startswith(("Redeploy", "Give the agent"))]
    assert len(redeploys) > 3
    assert [x for x in redeploys if "reconnect_caution" not in x and "Bundle" not in x] == []
