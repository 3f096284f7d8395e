import json
import re
from pathlib import Path

import pytest

from kube.errors import Forbidden, NotInstalled, Unreachable
from kube.objects import Ref
from runbooks.core.errors import FormatError
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.overlay import overlay
from tests.harness.merging import MergeConflict, merged

BDS = "bundledeployments.fleet.cattle.io"
SHOP = Ref("gitrepos.fleet.cattle.io", "fleet-default", "shop")
AGENT = ("cattle-fleet-system", "fleet-agent-5d8f7c-abcde", "fleet-agent")
DOC = (Path(__file__).parents[3] / "docs" / "scenario-format.md").read_text()
EXAMPLES = re.findall(r"```yaml\n(.*?)```", DOC, re.DOTALL)


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize("index", range(3))
def test_the_manuals_examples_play(index, seed, tmp_path, clock):
    (tmp_path / "example.yaml").write_text(EXAMPLES[index])
    example = Simulation(load_scenario(tmp_path / "example.yaml"), clock, seed=seed)
    healthy = Simulation(load_scenario(find_scenarios()["healthy"]), clock, seed=seed)
    assert any(
        box.objects() != healthy.sandboxes[name].objects()
        for name, box in example.sandboxes.items()
    )


@pytest.mark.parametrize(
    ("base", "patch", "result"),
    [
        ({"a": {"b": 1, "c": 2}}, {"a": {"b": None, "d": 3}}, {"a": {"c": 2, "d": 3}}),
        ({"a": {"b": 1}}, {"a!": {"c": 2}}, {"a": {"c": 2}}),
        ({"state": {"running": {}}}, {"state": {"waiting": {}}}, {"state": {"waiting": {}}}),
        ([1, 2], [3], [3]),
        ([{"name": "a"}], [], []),
        (
            [{"type": "a", "x": 1}],
            [{"type": "b"}, {"type": "a", "x": None}],
            [{"type": "a"}, {"type": "b"}],
        ),
        ([{"name": "a"}, {"name": "b"}], [{"name": "a", "$patch": "delete"}], [{"name": "b"}]),
        (
            [{"name": "a", "kind": "Pod"}],
            [{"name": "a", "kind": "Job"}],
            [{"name": "a", "kind": "Pod"}, {"name": "a", "kind": "Job"}],
        ),
        ({"a": {"b": 1}}, {"a": [{}]}, {"a": [{}]}),
        ('{"a": 1, "b": 2}', {"a": None}, '{"b": 2}'),
    ],
)
def test_overlay(base, patch, result):
    before = json.dumps(base)
    assert overlay(base, patch) == result
    assert json.dumps(base) == before


def test_many_objects_change_and_refer_to_their_own_fields(simulate):
    box = simulate("""
        management:
          objects:
            - kind: BundleDeployment
              selector: fleet.cattle.io/repo-name=shop
              metadata: {namespace: $(Cluster/edge-2 status.namespace)}
              spec: {deploymentID: new}
              status: {note: "$(metadata.name) since $(now-1h), $(HOME)", at: now+90m}
    """).management
    changed = [each for each in box.find(BDS) if "note" in each["status"]]
    assert [each["status"]["note"] for each in changed] == [
        f"shop-{part} since 2026-03-01T11:00:00Z, $(HOME)" for part in ("api", "web")
    ]
    assert changed[0]["status"]["at"] == "2026-03-01T13:30:00Z"
    assert changed[0]["status"]["appliedDeploymentID"].startswith("s-")
    assert changed[0]["metadata"]["generation"] == 1


def test_a_copy_can_take_the_place_of_its_original(simulate):
    box = simulate("""
        management:
          remove: [GitRepo/shop]
          objects: [{like: GitRepo/shop, metadata: {namespace: team}}]
    """).management
    assert box.peek(SHOP) is None
    assert box.get(SHOP._replace(namespace="team"))["spec"]["branch"] == "main"
    assert box.get(Ref("namespaces", "", "team"))["status"]["phase"] == "Active"


def test_a_namespace_takes_its_contents(simulate):
    box = simulate("management: {remove: [Namespace/*-edge-1-*]}").management
    assert len(box.find(BDS)) == 9


def test_logs_are_in_order_of_age(simulate):
    box = simulate("""
        downstream:
          edge-1:
            logs:
              - {pod: fleet-agent-*, lines: [new, {age: 1h, text: "old\\nolder"}]}
              - {pod: fleet-agent-*, previous: true, lines: [panic]}
    """).downstream["edge-1"]
    assert [line.text for line in box.logs(*AGENT)[1:]] == ["old", "older", "new"]
    assert [line.text for line in box.logs(*AGENT, previous=True)] == ["panic"]


def test_access(simulate):
    simulation = simulate("""
        contexts: [edge-2]
        start_on: edge-1
        management: {forbid: [list secrets]}
        downstream: {edge-2: {unreachable: true}}
    """)
    assert list(simulation.downstream) == ["edge-2"]
    assert simulation.start.endpoint.context == "edge-1"
    assert simulation.management.get(Ref("secrets", "fleet-default", "shop-git"))["keys"]
    with pytest.raises(Forbidden):
        simulation.management.find("secrets", "fleet-default")
    with pytest.raises(Unreachable):
        simulation.downstream["edge-2"].find("pods")


def test_a_bare_cluster_has_no_fleet(simulate):
    simulation = simulate("installation: none")
    assert simulation.downstream == {}
    with pytest.raises(NotInstalled):
        simulation.management.get(SHOP)


def test_based_on_inherits_all_but_the_expectations(scenario, clock):
    scenario(
        """
        page: Help
        installation: {fleet: 0.9.5}
        management:
          objects: [{kind: GitRepo, metadata: {name: shop}, spec: {branch: a, paused: true}}]
        reactions: [{use: force-sync, for: shop}]
        expect: {findings: [{runbook: r, target: t}]}
        """,
        "other/base",
    )
    child = scenario("""
        based_on: base
        installation: {rancher: none}
        management: {objects: [{kind: GitRepo, metadata: {name: shop}, spec: {branch: b}}]}
    """)
    spec = Simulation(child, clock).management.get(SHOP)["spec"]
    assert (spec["branch"], spec["paused"]) == ("b", True)
    assert (child.installation.fleet, child.installation.rancher) == ("0.9.5", "none")
    assert (child.page, len(child.reactions), child.expect.findings) == ("Help", 1, [])
    assert scenario("based_on: base\nreactions: []").reactions == ()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("managment: {}", "Did you mean `management`"),
        ("installation: {fleet: latest}", "not a Fleet version"),
        ("based_on: helthy", "Did you mean `healthy`"),
        ("based_on: case", "leads back to itself"),
        ("contexts: [edge1]", "Did you mean `edge-1`"),
        ("downstream: {local: {}}", "under `management`"),
        ("management: {remove: [shop]}", "Kind/name"),
        ("management: {remove: [GitRepo/shopp]}", "Did you mean `shop`"),
        ("management: {forbid: [Secret]}", "cannot forbid"),
        ("management: {objects: [{kind: Cluster, metadata: {name: edge-9}}]}", "`apiVersion`"),
        ("management: {objects: [{kind: Cluster, selector: a=b}]}", "has the labels"),
        ("management: {objects: [{kind: Cluster}]}", "needs `metadata.name`"),
        ("management: {objects: [{kind: Cluster, selector: env, spec: {a: now-3x}}]}", "duration"),
        ("management: {objects: [{like: Cluster/edge-*}]}", "several match"),
        ("management: {objects: [{like: Cluster/local, metadata: {name: a}, kind: null}]}", "text"),
        ("management: {logs: [{pod: gitjob-*, container: x, lines: []}]}", "no container `x`"),
        ("reactions: [{after: 1}]", "needs `when` or `use`"),
        ("reactions: [{use: force-sync, for: shopp}]", "no GitRepo/shopp to watch"),
        ("reactions: [{use: force-sync, for: 'a, b: {'}]", "not a name"),
        ("reactions: [{when: {object: Cluster/local}}]", "go together"),
        ("reactions: [{when: start, if: [{field: a, is: set}]}]", "Name the `object`"),
        ("reactions: [{when: start, downstream: {edge-9: {}}}]", "no cluster `edge-9`"),
        ("a: [", "not valid YAML"),
    ],
)
def test_mistakes_are_named_with_their_file(simulate, text, problem):
    with pytest.raises(FormatError, match=rf"case\.yaml:\d: .*{re.escape(problem)}"):
        simulate(text)


def test_an_entry_that_matches_nothing_is_found_on_its_line(simulate):
    with pytest.raises(FormatError, match=r"case\.yaml:6: management\.remove\[1\]"):
        simulate("management:\n  remove:\n    - GitRepo/shop\n    - GitRepo/gone")


def test_two_files_cannot_share_a_name(scenario, tmp_path):
    scenario(name="a/twin"), scenario(name="b/twin")
    with pytest.raises(FormatError, match="same name"):
        find_scenarios([tmp_path])


def test_merged_scenarios_hold_both_faults(scenario, clock):
    text = "management: {remove: [Secret/%s-git]}\nexpect: {findings: [{runbook: r, target: t}]}"
    both = merged(scenario(text % "shop", "a"), scenario(text % "platform", "b"))
    secrets = Simulation(both, clock).management.find("secrets", "fleet-default")
    assert not [each for each in secrets if each["metadata"]["name"].endswith("-git")]
    assert len(both.expect.findings) == 2


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("installation: {fleet: 0.9.5}", "installation"),
        ("contexts: []", "contexts"),
        ("management: {remove: [Namespace/fleet-default]}", "both change secrets"),
        ("management: {forbid: [secrets]}", "limits access"),
        (
            "management: {objects: [{like: GitRepo/shop, spec: {a: $(Secret/shop-git type)}}]}",
            "collide",
        ),
    ],
)
def test_conflicts(scenario, other, reason):
    with pytest.raises(MergeConflict, match=reason):
        merged(scenario("management: {remove: [Secret/shop-git]}", "a"), scenario(other, "b"))


@pytest.mark.parametrize("seed", range(3))
def test_a_seed_renames_everything_alike(simulate, seed):
    text = """
        page: shop is late on edge-1
        downstream: {edge-1: {logs: [{pod: fleet-agent-*, lines: [rancher.example.com]}]}}
        expect:
          findings: [{runbook: shop-late, target: fleet-default/edge-1}]
    """
    simulation = simulate(text, seed)
    objects = json.dumps([box.objects() for box in simulation.sandboxes.values()])
    assert not re.search(r"edge-?\d|shop|platform|example\.com", objects + simulation.scenario.page)
    [finding] = simulation.scenario.expect.findings
    assert finding.runbook == "shop-late"
    name = finding.target.partition("/")[2]
    assert simulation.management.get(Ref("clusters.fleet.cattle.io", "fleet-default", name))
    assert simulation.downstream[name].logs(*AGENT)[-1].text in objects
    assert simulate(text, seed).management.objects() == simulation.management.objects()
