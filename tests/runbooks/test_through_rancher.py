"""One login for every cluster: real API servers behind a stand-in for Rancher's proxy."""

import json
from textwrap import dedent

import pytest

from runbooks import engine
from runbooks.core.clock import RealClock
from runbooks.core.config import Flags
from runbooks.engine.frontend import Review
from runbooks.probes import rancher_proxy
from runbooks.simulation import load_scenario
from tests.harness import proxy as faults
from tests.harness import rancher
from tests.harness.cli import fleetmedic
from tests.harness.controlplane import write_kubeconfig
from tests.kube.live.plugins import credential, plugin, runs
from tests.runbooks.workshop import Script
from tests.tui.app.driving import drive
from tui.app import Fleetmedic
from tui.sessions import RealSessions
from tui.settings import Settings

STUCK, EDGE = "agent-bootstrap-stuck", "c-m-edge2"
LABEL = "management.cattle.io/cluster-name"
RUNBOOK = """
format: 1
id: team
title: A team's runbook
summary: For a test.
target: clusters.fleet.cattle.io
probes:
  agent_workload:
    {get: deployments.apps, side: downstream, namespace: cattle-fleet-system, name: fleet-agent}
detect: {where: [{field: metadata.name, equals: edge-2}], evidence: Found.}
steps:
  - id: there
    fix: {object: agent_workload, patch: {metadata: {labels: {seen: "yes"}}}, risk: low}
    verify: &anything {resolves: false, stages: [{see: It exists, that: [{some: target}]}]}
  - id: here
    guards: [{checks: it has an agent, that: [{some: agent_workload}], otherwise: It has none.}]
    fix: {patch: {spec: {paused: true}}, risk: low}
    verify: *anything
"""


class Site:
    """edge-2 has a stuck agent. The kubeconfig's current context is Rancher's `local`."""

    def __init__(self, played, front, folder):
        self.played, self.front, self.folder = played, front, folder
        self.contexts = {"local": front.context_of("local")}
        self.config = {}

    def _files(self):
        (config := self.folder / "settings.yaml").write_text(json.dumps(self.config))
        return write_kubeconfig(self.folder / "config", self.contexts), config, self.folder / "team"

    def __call__(self, *arguments):
        kubeconfig, config, team = self._files()
        return fleetmedic(
            *arguments, "--kubeconfig", kubeconfig, "--config", config, "--runbooks", team
        )

    def session(self):
        kubeconfig, config, team = self._files()
        return Settings(Flags(str(kubeconfig), config=config, runbooks=(team,))).session()

    def triage(self, *options):
        done = self("triage", "-o", "json", *options)
        found = [x for x in done.json["findings"] if x["runbook"] != "team"]
        return done.code, found, " ".join(each["reason"] for each in done.json["unchecked"])

    def run(self, *options):
        return self("run", "team", "--headless", "-o", "json", *options).json

    def label(self, value):
        plane = self.played.planes["management"]
        cluster = plane.api.get("clusters.fleet.cattle.io", "fleet-default", "edge-2")
        cluster["metadata"]["labels"][LABEL] = value
        plane.put_raw([cluster])


@pytest.fixture
def site(stage, tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team" / "team.yaml").write_text(dedent(RUNBOOK))
    path = tmp_path / "case.yaml"
    path.write_text(f"format: 1\ntitle: Stuck\nbased_on: {STUCK}\ncontexts: [edge-2]\n")
    played = stage(load_scenario(path), RealClock())
    with rancher.Front(played) as front:
        yield Site(played, front, tmp_path)


def test_only_the_cluster_with_a_finding_is_read_and_its_cause_is_confirmed(site, tmp_path):
    _, [finding], _ = site.triage()
    assert (finding["runbook"], finding["confidence"]) == (STUCK, "confirmed")
    assert finding["read_through"] == f"{site.front.server}/{EDGE}"
    assert site.front.clusters_asked == {"local", EDGE}

    run = site("run", STUCK, "--headless")
    assert f"read through Rancher, at {site.front.server}/{EDGE}" in run.out
    commands = str(site("audit", "show", "last", "-o", "json").json["records"])
    assert f"--context local --server {site.front.server}/{EDGE}" in commands
    assert f"{site.front.server}/{EDGE}" in site("export", "last").out

    site("snapshot", tmp_path / "saved.json.gz")
    saved = fleetmedic("triage", "--from", tmp_path / "saved.json.gz", "-o", "json").json
    assert (saved["findings"][0]["runbook"], saved["findings"][0]["confidence"]) == (
        STUCK,
        "confirmed",
    )


def test_it_can_be_turned_off_and_is_bounded(site, monkeypatch):
    site.triage("--through-rancher", "off")
    site.config = {"contexts": {"local": {"through_rancher": "off"}}}
    site.run()
    site.config = {}
    monkeypatch.setattr(rancher_proxy, "MAX_CLUSTERS", 0)
    site.triage()
    assert site.front.clusters_asked == {"local"}


def test_a_failure_on_the_way_only_leaves_the_downstream_side_unchecked(site, tmp_path):
    code, [without], _ = site.triage("--through-rancher", "off")
    token = site.front.plane.tokens["alice"]
    site.contexts["local"]["user"] = {"exec": plugin(tmp_path, credential(token=token))}
    answers = {
        "scoped to one cluster": rancher.router_denial("system:unauthenticated"),
        "no answer in 1s": faults.hang,
    }
    for reason, answer in answers.items():
        site.front.on(answer, path=f"^/{EDGE}/")
        again, [finding], unchecked = site.triage("--request-timeout", "1s")
        assert (again, finding["runbook"], finding["read_through"]) == (
            code,
            without["runbook"],
            None,
        )
        assert reason in unchecked and "Log in again" not in unchecked
    # Once for each command: Rancher's refusal is no reason for a new login.
    assert runs(tmp_path) == len(answers)


def test_an_id_from_an_object_leads_nowhere_else(site):
    for value in ("../../v3/tokens", "c-m-edge2/api", "x@example.com", "C-M-EDGE2", "local"):
        site.label(value)
        assert "edge-2 could not be read through Rancher" in site.triage()[2]
    assert site.front.clusters_asked == {"local"}
    assert all(call.path.startswith(("/local/api", "/local/version")) for call in site.front.calls)


def test_a_cluster_with_the_agent_of_another_is_not_believed(site):
    api = site.played.planes["edge-2"].api
    patch = {"data": {"config": json.dumps({"clientID": "another"})}}
    api.patch("configmaps", "cattle-fleet-system", "fleet-agent", patch)
    _, [finding], unchecked = site.triage()
    assert (finding["runbook"], finding["read_through"]) == ("cluster-offline", None)
    assert "is another cluster" in unchecked


def test_it_only_reads_until_the_user_allows_more(site):
    refused = site.run("--approve", "there")
    assert refused["outcome"] == "refused" and "--through-rancher write" in refused["reason"]
    assert site.run("--approve", "there", "--through-rancher=write", "--read-only")["writes"] == []
    assert not [call for call in site.front.calls if call.method == "PATCH"]

    first = site.run("--approve", "there", "--through-rancher=write")
    [write] = first["writes"]
    assert (write["context"], write["outcome"]) == (f"{EDGE} through Rancher", "applied")
    assert f"--context local --server {site.front.server}/{EDGE} " in write["kubectl"]

    # Without the proxy this guard cannot be checked, so a script's fix is refused.
    refused = site.run("--approve", "here")
    assert (refused["writes"], refused["outcome"]) == ([], "refused")
    assert "--through-rancher write" in refused["reason"]

    undone = site(
        "undo", first["run"], "--headless", "--approve", "there", "--through-rancher=write"
    )
    assert undone.code == 0, undone.out


def test_it_gets_round_no_mark_on_another_context_of_the_cluster(site):
    site.contexts["direct"] = site.played.proxies["edge-2"].context("alice")
    site.contexts["manager"] = site.played.proxies["management"].context("alice")
    site.contexts["same"] = site.front.context_of(EDGE)
    site.contexts["other"] = site.front.context_of("c-m-edge1")
    for context in ("direct", "same", "not-in-the-kubeconfig"):
        site.config = {"through_rancher": "write", "contexts": {context: {"read_only": True}}}
        assert f"Context {context} is read-only" in site.run("--approve", "there")["reason"]
    assert site.front.writes == []

    marks = {name: {"read_only": True} for name in ("manager", "other")}
    site.config["contexts"] = marks | {"direct": {"production": True}}
    frontend = Script(approve=["there"])
    engine.start(site.session(), frontend, "team")
    assert frontend.asked(Review)[0].type_all == "edge-2"
    assert len(site.front.writes) == 1


def test_the_console_leads_to_the_agents_pod_and_holds_no_watch_on_its_cluster(site):
    async def script(user):
        await user.sees("● watching", STUCK, "confirmed")
        await user.press("2", "> ! WaitCheckIn")
        await user.press("enter", "Clusters > edge-2", "connected")
        await user.press("enter", "Pod", "fleet-agent-")
        await user.press("l", "following", "Failed to register agent")

    kubeconfig, config, _ = site._files()
    drive(Fleetmedic(RealSessions(Settings(Flags(str(kubeconfig), config=config)))), script)
    assert site.front.clusters_asked == {"local", EDGE}
    assert {call.path.split("/")[1] for call in site.front.calls if call.is_watch} == {"local"}


def test_a_downstream_context_names_the_one_to_use(site):
    site.contexts["edge"] = site.front.context_of(EDGE)
    assert "use --context local" in site.triage("--context", "edge")[2]
    del site.contexts["local"]
    origin = site.front.server.removesuffix("/k8s/clusters")
    assert f"the cluster local from {origin}" in site.triage()[2]
