"""Conditions, expressions and probes, as a runbook's author meets them."""

import json

import pytest

from runbooks.journal import events as e
from tests.harness.cli import fleetmedic

PROBES = """
target: gitrepos.fleet.cattle.io
probes:
  hidden: {list: jobs.batch}
  missing: {get: configmaps, namespace: default, name: nothing}
  not_installed: {list: certificates.cert-manager.io}
  bundles:
    {list: bundles.fleet.cattle.io, fields: {'metadata.labels["fleet.cattle.io/repo-name"]': shop}}
  credential: {get: secrets, namespace: fleet-default, name: shop-git, keys: true}
  fresh: {logs: app=gitjob, namespace: "{{ fleet.namespace }}", matches: 'repo "shop" failed'}
  stale: {logs: app=gitjob, namespace: "{{ fleet.namespace }}", matches: long ago}
  no_pod: {logs: app=nothing, namespace: default}
  warnings: {events: target, where: [{field: type, equals: Warning}]}
detect: {where: [{field: metadata.name, equals: shop}], evidence: Found.}
"""
SCENARIO = """
management:
  forbid: [jobs.batch]
  objects:
    - kind: Pod
      metadata: {name: gitjob-*}
      status: {containerStatuses: [{name: gitjob, restartCount: 1}]}
    - apiVersion: v1
      kind: Event
      metadata: {name: one, namespace: fleet-default}
      involvedObject: {kind: GitRepo, name: shop}
      type: Warning
      message: It broke
  logs:
    - {pod: gitjob-*, previous: true, lines: ['{"error":"repo \\"shop\\" failed"}']}
    - {pod: gitjob-*, lines: [{age: 3h, text: long ago}]}
"""
TRUE, FALSE, UNKNOWN = "{expr: 'true'}", "{expr: 'false'}", "{some: hidden}"
CONDITIONS = {
    "present": [
        "{field: spec.branch, equals: main}",
        "{field: spec.paused, equals: false}",
        "{field: 'spec.paths[]', in: [web]}",
        "{field: spec.repo, matches: [nothing, acme]}",
        "{field: 'status.conditions[type=Stalled].status', equals: 'False'}",
        "{field: status.readyClusters, above: 2, below: 4}",
        "{field: status.lastPollingTriggered, newer_than: 1m}",
        "{field: version, of: fleet, version: ['<0.9', '>=0.13.4,<0.14']}",
        "{condition: [Stalled, Ready], status: true, older_than: 1d}",
        "{age: '> 7d'}",
        "{none: missing}",
        "{none: not_installed}",
        "{some: bundles, where: [{field: metadata.name, equals: shop-web}]}",
        "{field: 'keys[]', of: credential, equals: password}",
        "{some: fresh, where: [{field: previous, is: set}]}",
        "{some: warnings}",
        f"{{any: [{UNKNOWN}, {TRUE}]}}",
        "{expr: not (hidden is seen and hidden)}",
    ],
    "absent": [
        "{field: spec.nothing.below, is: set}",
        "{field: spec.nothing, older_than: 1s}",
        "{field: spec.nothing, differs_from: target.spec.paused}",
        "{field: data, of: credential, is: set}",
        "{some: stale}",
        f"{{all: [{UNKNOWN}, {FALSE}]}}",
    ],
    "unknown": [
        UNKNOWN,
        "{none: hidden}",
        f"{{not: {UNKNOWN}}}",
        f"{{any: [{UNKNOWN}, {FALSE}]}}",
        "{expr: not hidden}",
        "{expr: hidden | length == 0}",
        "{expr: 'hidden | default([]) == []'}",
        "{none: no_pod}",
        "{field: spec.branch, older_than: 1s}",
        "{field: spec.branch, version: '>0.1'}",
    ],
}
TEXTS = {
    "{{ ['1Gi', '1G', '2k', '1e3', '3000m'] | map('bytes') | map('int') | join(' ') }}": (
        "1073741824 1000000000 2000 1000 3"
    ),
    "{{ target | path }} {{ bundles | listing(1) }}": "fleet-default/shop shop-api and 1 more",
    "{{ bundles | count('bundle') }}": "2 bundles",
    "{{ target.metadata.creationTimestamp | age }}": "30d",
    "{{ target.spec.repo | host | regex_escape }}": r"git\.example\.com",
    "{{ target.spec.repo | capture('com/(.+)/') }}": "acme",
    "{{ 'mirror.example.com:5000/a/fleet:v0.12.1-rc.1' | version }}": "0.12.1",
    "{% for each in bundles %}[{{ each.metadata.name }}]{% endfor %}": "[shop-api][shop-web]",
    "There are {{ hidden | length }} jobs.": "There are (could not check) jobs.",
    "{{ target.__class__ }} {{ target.items }}": "none none",
}


def test_conditions_are_true_false_or_unknown(shop):
    cases = [(each, seen) for seen, group in CONDITIONS.items() for each in group]
    steps = "".join(
        f"  - {{id: s{n}, probe: {{that: [{each}], present: {{say: y.}}, absent: {{say: n.}}}}}}\n"
        for n, (each, _) in enumerate(cases)
    )
    shop.scenario(SCENARIO)
    shop.runbook(f"{PROBES}steps:\n{steps}")
    seen = [each.seen for each in shop.run().events(e.Probed)]
    assert list(zip([each for each, _ in cases], seen, strict=True)) == cases


ONE_PROBE = "steps: [{id: s, probe: {that: [%s], present: {say: y.}, absent: {say: n.}}}]"


def test_a_line_is_not_absent_while_the_logs_of_some_pods_are_unread(shop):
    sandbox = shop.scenario(SCENARIO).management
    pod = sandbox.find("pods", "", "app=gitjob")[0]
    for number in range(10):
        sandbox.put(pod | {"metadata": pod["metadata"] | {"name": f"gitjob-zz{number}", "uid": ""}})
    shop.runbook(PROBES + ONE_PROBE % "{some: stale}")
    [probed] = shop.run().events(e.Probed)
    assert (probed.seen, probed.reason) == ("unknown", "only 10 of 11 pods app=gitjob were read")


def test_some_events_in_a_dump_do_not_show_that_there_is_no_other(shop, tmp_path):
    sandbox = shop.scenario(SCENARIO.replace("type: Warning", "type: Normal")).management
    files = []
    for resource in ("gitrepos.fleet.cattle.io", "events"):
        items = sandbox.find(resource, "fleet-default")
        for obj in items:
            obj["metadata"]["labels"] = {"selected-by": "kubectl"}
        files.append(tmp_path / f"{resource}.json")
        files[-1].write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    shop.runbook(PROBES + ONE_PROBE % "{some: warnings}")
    flags = ["--runbooks", shop.folder, *(f"--from={each}" for each in files)]
    done = fleetmedic("run", "case", "--headless", "--target", "fleet-default/shop", *flags)
    assert "Could not check: only part of warnings could be read" in done.out, done.out


def test_templates(shop):
    steps = [{"id": f"s{n}", "explain": text} for n, text in enumerate(TEXTS)]
    shop.scenario(SCENARIO)
    shop.runbook(f"{PROBES}steps: {json.dumps(steps)}")
    assert [each.text for each in shop.run().events(e.Said)] == list(TEXTS.values())


VALID = """\
target: pods
probes:
  others: {list: pods}
detect:
  where: [{some: others}]
  evidence: In {{ fleet.namespace }}.
steps:
  - {id: one, explain: Text}
  - {id: two, explain: More}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("evidence:", "evidense:", 10, "Did you mean `evidence`"),
        ("some: others", "some: otters", 9, "Did you mean `others`"),
        ("fleet.namespace", "fleet.namespce", 10, "Did you mean `namespace`"),
        ("fleet.namespace", "others | lenght", 10, "Did you mean `length`"),
        ("fleet.namespace", "others.pop()", 10, "a call is not allowed"),
        ("fleet.namespace", "others +", 10, "bad expression"),
        ("fleet.namespace", "shared.nothing", 10, "`shared.nothing` is not defined"),
        ("{some: others}", "{field: a, matches: '('}", 9, "not a regular expression"),
        ("{some: others}", "{field: a, older_than: soon}", 9, "not a duration"),
        ("{some: others}", "{field: 'a..b', is: set}", 9, "not a field path"),
        ("{some: others}", "{field: a}", 9, "needs a test"),
        ("{list: pods}", "{value: others}", 7, "need each other"),
        ("{list: pods}", "{call: deployments_of}", 7, "takes these under `with`: owner"),
        ("explain: Text", "explain: Text, then: end", 13, "`two` is unreachable"),
        ("explain: Text", "explain: Text, then: too", 12, "Did you mean `two`"),
        ("explain: More", "explain: More, then: one", 13, "could loop"),
        ("id: two", "id: one", 13, "used twice"),
        ("explain: More", "use: redeploy", 13, "Did you mean `redeploy-agent`"),
        ("explain: More", "fix: {delete: true, risk: low}", 13, "needs `verify`"),
        ("explain: More", "fix: {delete: true}", 13, "`risk` is missing"),
        ("explain: More", "fix: {patch: {status: {}}, risk: low}", 13, "replace_status"),
    ],
)
def test_a_mistake_is_named_with_its_line(shop, old, new, line, message):
    shop.runbook(VALID.replace(old, new))
    catalog = shop.catalog
    assert any(each.line == line and message in each.message for each in catalog.problems)
    assert "case" not in catalog
    assert "agent-bootstrap-stuck" in catalog


def test_a_built_in_is_only_replaced_on_purpose(shop):
    shop.runbook(VALID, id="cluster-offline")
    assert "replaces: true" in shop.catalog.problems[0].message
    shop.runbook(f"replaces: true\n{VALID}", id="cluster-offline")
    assert "replaces the built-in" in shop.catalog["cluster-offline"].origin


def test_a_runbook_can_repeat_a_part_by_its_anchor(shop):
    shop.scenario(SCENARIO)
    shop.runbook(f"{PROBES}steps: [&a {{id: a, explain: Twice.}}, {{<<: *a, id: b}}]")
    assert [each.text for each in shop.run().events(e.Said)] == ["Twice.", "Twice."]
