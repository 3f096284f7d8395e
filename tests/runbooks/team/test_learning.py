"""`learn`, from a snapshot of a simulated installation and from the audit file."""

import pytest

from runbooks.authoring.learning.wording import pattern_for
from runbooks.catalog import Catalog
from runbooks.engine import add_remark
from runbooks.language import patterns
from runbooks.simulation.session import simulated_clusters
from runbooks.training.curriculum import Curriculum
from runbooks.triage import triage
from runbooks.triage.snapshot import take_snapshot
from tests.harness.cli import fleetmedic
from tests.runbooks.training.trainee import diagnose, drill_of
from tests.runbooks.workshop import Script

SECRET = "hunter2hunter2"
ERROR = (
    f"sealer at https://bob:{SECRET}@vault.example.com:8200 is locked after 17 tries {{{{ x }}}}"
)
LATER = "sealer at https://10.0.0.7 is locked after 3 tries {{ x }}"


def failing(message, cluster="edge-2", bundle="shop-api"):
    return f"""
    management:
      objects:
        - kind: BundleDeployment
          metadata: {{name: {bundle}, namespace: "*-{cluster}-*"}}
          spec: {{options: {{helm: {{values: {{dbPass: {SECRET}}}}}}}}}
          status:
            ready: null
            appliedDeploymentID: null
            conditions:
              - {{type: Deployed, status: "False", lastUpdateTime: now-1h, message: '{message}'}}
    """


@pytest.fixture
def team(tmp_path):
    return tmp_path / "team"


@pytest.fixture
def learn(shop, team, tmp_path):
    def from_snapshot(scenario, *words):
        dump = tmp_path / "dump.json"
        take_snapshot(simulated_clusters(shop.scenario(scenario)), Catalog(), dump)
        return fleetmedic("learn", *words, "--from", dump, "--runbooks", team)

    return from_snapshot


def check_files(team):
    linted, tested = fleetmedic("lint", "--strict", team), fleetmedic("test", team)
    assert (linted.code, tested.out) == (0, "1 scenario: 1 passed, 0 failed.\n"), linted.out
    assert not any(SECRET in path.read_text() for path in team.rglob("*.yaml"))


def next_cause(shop, team, scenario):
    (finding,) = triage(simulated_clusters(shop.scenario(scenario)), Catalog([team])).findings
    return finding.runbook.id, finding.cause.text, finding.runbook.cases[0].do


def test_an_unexplained_finding_becomes_a_case_and_a_drill(shop, team, learn):
    cause = "The {{ vault }} is sealed."
    done = learn(failing(ERROR), "sealed", "--cause", cause, "--do", f"Use password={SECRET}")
    assert done.code == 0, done.err
    check_files(team)
    runbook, text, _ = next_cause(shop, team, failing(LATER, "edge-3", "shop-web"))
    assert (runbook, text) == ("unexplained", f"{cause} (added by team/sealed.yaml)")
    assert cause in fleetmedic("search", LATER, "--runbooks", team).out

    catalog = Catalog([team])
    [unit] = (each for each in Curriculum(catalog).units if each.name == "your team's")
    played = diagnose(drill_of(unit.incidents[0], catalog, shop.journal.path))
    [asked] = (each for each in played.diagnosis.asked if each.topic == "cause")
    assert cause in asked.answer.text and len(asked.options) == 5

    before = {path: path.read_bytes() for path in team.rglob("*.yaml")}
    assert "exists. Choose another id" in learn(failing(ERROR), "sealed").err
    assert "`sealed` is about the same error" in learn(failing(ERROR), "again", "--cause", "X").out
    assert all(path.read_bytes() == text for path, text in before.items())


def test_a_run_that_is_over_is_learned_from_the_audit_file(shop, team):
    shop.scenario(failing(ERROR))
    state = shop.run(Script(manual=["look-closer"]), "unexplained", wait=1)
    add_remark(shop.session(), state.id, "We unsealed Vault.")
    audit = ("--audit-file", shop.journal.path)
    done = fleetmedic("learn", "sealed", "--run", "last", *audit, "--runbooks", team, "-o", "json")
    assert (done.json["case"], done.json["scenario"]) == ("sealed", "sealed")
    check_files(team)
    _, text, do = next_cause(shop, team, failing(LATER, "edge-1"))
    assert "Nobody has written down its cause" in text
    assert "Inspect the object. Remark: We unsealed Vault." in do


AZURE = """
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: GitPolling
            status: "False"
            lastUpdateTime: now-1h
            message: "TF401019: It does not exist"
"""


def test_a_case_goes_to_another_runbook_only_if_that_then_finds_the_incident(shop, team, learn):
    refused = learn(AZURE, "azure", "--extends", "cluster-offline")
    assert (refused.code, team.exists()) == (2, False)
    assert "cluster-offline does not find it" in refused.err
    assert learn(AZURE, "azure", "--extends", "git-auth-failed", "--cause", "Azure.").code == 0
    check_files(team)
    assert next_cause(shop, team, AZURE)[0] == "git-auth-failed"


def test_a_known_cause_gives_only_a_scenario_with_its_downstream_side(team, learn):
    done = learn("based_on: agent-tls-untrusted", "tls")
    assert "No case was written. Its cause is known" in done.out
    assert "x509" in (team / "scenarios/tls/tls.yaml").read_text().partition("\ndownstream:")[2]
    check_files(team)


@pytest.mark.parametrize(
    ("scenario", "words", "cause"),
    [
        ("", ["ours"], "Triage finds nothing here"),
        ("", ["../ours"], "cannot be an id"),
        ("", ["cluster-offline"], "already exists"),
        ("", ["ours", "--run", "last"], "two sources"),
        (AZURE, ["ours", "--target", "shpo"], "Choose from: GitRepo/fleet-default/shop"),
    ],
)
def test_what_cannot_be_learned_writes_nothing(team, learn, scenario, words, cause):
    done = learn(scenario, *words)
    assert (done.code, cause in done.err, team.exists()) == (2, True, False), done.err


def test_two_incidents_need_a_target(learn):
    second = failing("the frobnicator is out of order", "edge-3").partition("objects:")[2]
    assert "Choose one with --target" in learn(failing(ERROR) + second, "ours").err


@pytest.mark.parametrize(
    ("tonight", "later", "other"),
    [
        (
            'Get "https://a.example.com/x": dial tcp 10.0.0.1:443: connect: connection refused',
            'Get "https://b.example.org": dial tcp 10.9.9.9:8443: connect: connection refused',
            'Get "https://a.example.com/x": dial tcp 10.0.0.1:443: i/o timeout',
        ),
        (
            "TF401019: The repository shop does not exist (a+b)",
            "TF401019: The repository mall does not exist (a+b)",
            "TF400813: The repository shop does not exist (a+b)",
        ),
        (
            'Cloning\ntime="2030-01-01T00:00:00Z" level=fatal msg="the server answers 403"',
            'time="2031-02-03T04:05:06Z" level=fatal msg="the server answers 403"',
            'time="2030-01-01T00:00:00Z" level=fatal msg="the server answers 502"',
        ),
    ],
)
def test_a_pattern_knows_the_error_again_and_no_other(tonight, later, other):
    pattern = pattern_for(tonight, ["shop"])
    assert [bool(patterns.search(pattern, x)) for x in (tonight, later, other)] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("message", ["", "EOF", "WaitApplied(1) [Cluster fleet-default/edge-2]"])
def test_a_message_that_says_too_little_gives_no_pattern(message):
    assert pattern_for(message, []) == ""
