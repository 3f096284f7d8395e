"""A dump that holds only some pods shows what is there, and never what is not."""

import json
import re

import pytest

from tests.harness.cli import fleetmedic

RUNBOOK = """\
format: 1
id: case
title: A case
summary: For a test.
target: namespaces
probes:
  pods: {list: pods, namespace: shop}
  none_known: {value: pods, where: [{field: metadata.name, equals: other}]}
  chosen: {value: 'pods if target.metadata.name else []'}
  names: {value: 'pods | field("metadata.name")'}
  faults: {call: container_faults, with: {pods: chosen}}
  warnings: {events: pods}
detect: {where: [{field: metadata.name, equals: shop}], evidence: "{{ pods | count('pod') }}"}
steps:
"""
OTHER = "where: [{field: metadata.name, equals: other}]"
EXPECTED = {
    "present": [
        "{expr: pods}",
        "{some: pods | list}",
        "{expr: pods | length > 0}",
        "{expr: pods | length >= 1}",
        "{expr: '\"web\" in names'}",
        "{expr: '(pods | first).metadata.name == \"web\"'}",
        "{expr: none_known is not seen}",
    ],
    "absent": ["{none: pods}", "{expr: not pods}", "{expr: pods | length == 0}"],
    "unknown": [
        "{expr: none_known}",
        "{expr: not none_known}",
        "{not: {expr: none_known}}",
        "{field: ., of: none_known, is: unset}",
        f"{{some: pods, {OTHER}}}",
        f"{{some: pods | list, {OTHER}}}",
        f"{{some: chosen, {OTHER}}}",
        f"{{none: pods | sort(attribute='kind') | reverse, {OTHER}}}",
        f"{{none: 'pods[:5]', {OTHER}}}",
        f"{{none: 'pods + [target]', {OTHER}}}",
        f"{{none: '[target] + pods', {OTHER}}}",
        f"{{none: 'pods or []', {OTHER}}}",
        '{expr: \'not (names | select("eq", "other") | list)\'}',
        '{expr: \'names | reject("eq", "web") | first\'}',
        "{expr: '\"other\" not in names'}",
        "{expr: 'names == [\"web\"]'}",
        "{expr: 'pods[1]'}",
        "{expr: pods | length == 1}",
        "{expr: pods | length < 3}",
        "{expr: (pods | length) + 1 > 5}",
        "{expr: 'names | join is matching(\"other\")'}",
        "{field: metadata.name, in: '{{ names }}'}",
        "{field: '[].metadata.name', of: pods, equals: other}",
        "{expr: '\"other\" in (none | default(names))'}",
        "{expr: '\"other\" in (names | default([]))'}",
        "{expr: '(names | sort | first) == \"other\"'}",
        '{expr: \'(pods | sort(attribute="kind") | field("kind"))[0] == "other"\'}',
        "{expr: '(names | last) == \"other\"'}",
        "{expr: 'names[-1] == \"other\"'}",
        '{expr: \'"other" in (names ~ "")\'}',
        "{expr: '\"other\" in (names | listing)'}",
        "{none: faults}",
        "{none: warnings}",
    ],
}
CASES = [(condition, seen) for seen, conditions in EXPECTED.items() for condition in conditions]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("partial")
    probe = "  - {id: s%d, probe: {that: [%s], present: {say: Yes.}, absent: {say: No.}}}\n"
    steps = (probe % (number, condition) for number, (condition, _) in enumerate(CASES))
    (folder / "case.yaml").write_text(RUNBOOK + "".join(steps))
    # A label that all pods share may come from `kubectl get -l`, so there may be others.
    names = {"namespace": "shop", "name": "web", "labels": {"app": "web"}}
    pods = [{"apiVersion": "v1", "kind": "Pod", "metadata": names}]
    objects = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}},
        {"apiVersion": "v1", "kind": "List", "items": pods},
    ]
    dump = folder / "selected.json"
    dump.write_text("\n".join(map(json.dumps, objects)))
    common = ("--audit-file", folder / "audit.jsonl", "--runbooks", folder, "-o", "json")
    done = fleetmedic("run", "case", "--headless", "--target", "shop", "--from", dump, *common)
    assert done.code == 1, done.err
    return fleetmedic("audit", "show", "last", *common).json


@pytest.mark.parametrize(("number", "case"), enumerate(CASES), ids=[each for each, _ in CASES])
def test_a_condition_says_no_more_than_the_known_items_show(run, number, case):
    events = (record["event"] for record in run["records"])
    [probed] = [x for x in events if x["type"] == "probed" and x["step"] == f"s{number}"]
    assert probed["seen"] == case[1]
    assert re.search("not in the dump|only part of", probed.get("reason", "not in the dump"))


def test_the_outcome_says_that_only_the_other_targets_are_in_doubt(shop, tmp_path):
    shop.runbook(
        "target: pods\ndetect: {where: [{expr: 'true'}], evidence: Bad.}\n"
        "steps: [{id: a, explain: A}]"
    )
    metadata = {"namespace": "shop", "name": "web"}
    (tmp_path / "pod.json").write_text(
        json.dumps({"apiVersion": "v1", "kind": "Pod", "metadata": metadata})
    )
    done = fleetmedic(
        "run", "case", "--headless", "--from", tmp_path / "pod.json", "--runbooks", shop.folder
    )
    assert "Could not check other pods" in done.out


def test_a_count_for_people_says_that_there_may_be_more(run):
    assert run["targets"][0]["evidence"] == ["at least 1 pod"]
