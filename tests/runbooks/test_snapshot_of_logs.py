"""A snapshot of an archive that has logs and no pods."""

from tests.harness.cli import fleetmedic
from tests.kube.dumps.builders import save

LINE = (
    '2026-03-01T08:59:00Z level=error msg="Failed to register agent: tls: failed to verify'
    ' certificate: x509: certificate signed by unknown authority"\n'
)


def test_it_keeps_the_logs_and_their_findings(tmp_path):
    save(tmp_path / "node" / "podlogs" / "cattle-fleet-system-fleet-agent-0", LINE)
    snapshot = tmp_path / "snapshot.json"
    assert fleetmedic("snapshot", snapshot, "--from", tmp_path / "node", "-o", "json").json["logs"]
    for source in (tmp_path / "node", snapshot):
        findings = fleetmedic("triage", "--from", source, "-o", "json").json["findings"]
        assert [each["runbook"] for each in findings] == ["agent-tls-untrusted"]
