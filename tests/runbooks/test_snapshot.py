"""A snapshot stands in for the clusters that it was taken of."""

import base64
import gzip
from functools import cache

import pytest

from runbooks import engine
from runbooks.authoring.expectations import transcript
from runbooks.authoring.testing import START
from runbooks.catalog import Catalog
from runbooks.core.clock import RealClock, SimulatedClock
from runbooks.core.config import Flags
from runbooks.engine.headless import Headless
from runbooks.journal.file import Journal
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from runbooks.triage.snapshot import take_snapshot
from tests.harness.cli import fleetmedic
from tui.settings import Settings

catalog = cache(Catalog)
SCENARIOS = find_scenarios()
STUCK = "agent-bootstrap-stuck"
LEFT_OUT = "snapshots and most dumps omit it"


def verdicts(report):
    return [(each.runbook.id, each.target.key, each.confidence) for each in report.findings]


@pytest.mark.sampled
@pytest.mark.parametrize("name", SCENARIOS)
def test_triage_and_runs_see_the_same(name, tmp_path):
    simulation = Simulation(load_scenario(SCENARIOS[name]), SimulatedClock(START))
    live = triage(simulated_clusters(simulation), catalog())
    take_snapshot(simulated_clusters(simulation), catalog(), tmp_path / "snapshot.json")
    assert not any(sandbox.writes for sandbox in simulation.sandboxes.values())

    setup = Settings(Flags(dumps=(str(tmp_path / "snapshot.json"),)))
    setup.catalog = catalog()
    clusters = setup.session().clusters
    saved = triage(clusters, catalog())
    # A proof from a Content's data cannot be repeated, so that finding is only likely.
    unproven = {x.target.key for x in saved.findings if LEFT_OUT in " ".join(x.unseen)}
    assert verdicts(saved) == [
        (runbook, key, "likely" if key in unproven else confidence)
        for runbook, key, confidence in verdicts(live)
    ]
    assert set(saved.unchecked) == set(live.unchecked)
    for row in saved.rows[:1]:
        session = engine.Session(catalog(), clusters, Journal(tmp_path / "audit.jsonl"))
        state = engine.start(session, Headless([], []), row.runbook.id, row.run_targets)[0]
        assert "not in the dump" not in transcript(state)


def test_from_real_servers_to_a_note(stage, tmp_path):
    played, file = stage(load_scenario(SCENARIOS[STUCK]), RealClock()), tmp_path / "fleet.json.gz"
    live = ("--kubeconfig", played.kubeconfig, "--all-contexts")
    findings = fleetmedic("triage", *live, "-o", "json").json["findings"]
    taken = fleetmedic("snapshot", file, *live, "-o", "json").json
    assert len(taken["contexts"]) == len(played.planes)
    assert fleetmedic("snapshot", file, *live).code == 2

    for source, stdin in ((file, None), ("-", file.read_bytes())):
        saved = fleetmedic("triage", "--from", source, "-o", "json", stdin=stdin).json["findings"]
        assert [x | {"next": ""} for x in saved] == [x | {"next": ""} for x in findings]
        assert saved[0]["confidence"] == "confirmed"
        assert taken["captured_at"] in fleetmedic("triage", "--from", source, stdin=stdin).out
        run = fleetmedic("run", STUCK, "--headless", "--from", source, stdin=stdin)
        assert run.code == 1
        assert taken["captured_at"] in run.out + run.err
        assert "+ spec.redeployAgentGeneration: 1" in run.out + run.err
    note = fleetmedic("export", "last").out
    assert "**From a dump.**" in note and taken["captured_at"] in note


def test_no_secret_is_saved(shop, tmp_path):
    simulation = shop.scenario("""
        based_on: agent-bootstrap-stuck
        management:
          objects:
            - {kind: Secret, metadata: {name: "*-kubeconfig"}, stringData: {value: sesame-1}}
            - kind: Bundle
              metadata: {name: shop-web}
              spec: {helm: {values: {plain: sesame-2}}}
        downstream:
          edge-2:
            logs: [{pod: fleet-agent-*, lines: ["using token=sesame-3"]}]
    """)
    take_snapshot(simulated_clusters(simulation), catalog(), tmp_path / "fleet.gz")
    saved = gzip.decompress((tmp_path / "fleet.gz").read_bytes())
    assert b"edge-2-kubeconfig" in saved and b'"plain"' in saved and b"using token=" in saved
    assert b"sesame" not in saved and base64.b64encode(b"sesame") not in saved
