"""`True` is a boolean where the field is one, and text where Kubernetes wants text."""

import pytest

from runbooks.core.config import load_config
from runbooks.journal import events as e
from tests.runbooks.workshop import Script, cluster

SCENARIO = """
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1, labels: {paused: True}}
      spec: {paused: True, templateValues: {enabled: True}}
      status: {conditions: [{type: Ready, status: False}]}
"""
HEAD = """
target: clusters.fleet.cattle.io
detect: {where: [{field: metadata.name, equals: edge-1}], evidence: Found.}
steps:
"""
SEEN = {
    "{field: spec.paused, equals: true}": "present",
    "{field: spec.paused, equals: True}": "present",
    "{field: spec.paused, not_equals: TRUE}": "absent",
    "{field: spec.paused, in: [True]}": "present",
    "{field: spec.paused, equals: False}": "absent",
    "{field: spec.hostNetwork, equals: False}": "present",
    "{field: metadata.labels.paused, equals: True}": "present",
    "{field: spec.templateValues.enabled, equals: 'True'}": "present",
    "{field: 'status.conditions[type=Ready].status', equals: False}": "present",
    "{field: 'status.conditions[type=Ready].status', in: [False, Unknown]}": "present",
    "{field: 'status.conditions[type=Other].status', equals: False}": "absent",
    "{condition: Ready, status: False}": "present",
}
FIX = """
  - id: change
    title: Change it
    fix: {risk: low, %s}
    verify: {stages: [{see: It is there, that: [{expr: 'true'}]}]}
"""


def test_comparisons(shop):
    step = "  - {id: s%d, probe: {that: [%s], present: {say: y.}, absent: {say: n.}}}\n"
    shop.scenario(SCENARIO)
    shop.runbook(HEAD + "".join(step % each for each in enumerate(SEEN)))
    assert dict(zip(SEEN, (x.seen for x in shop.run().events(e.Probed)), strict=True)) == SEEN


def fixed(shop, action):
    shop.scenario(SCENARIO)
    shop.runbook(HEAD + FIX % action)
    shop.run(Script(approve=["change"]))
    return shop.management.peek(cluster("edge-1"))


def test_a_patch_sends_what_each_field_takes(shop):
    spec = "{paused: False, agentEnvVars: [{name: A, value: True}], templateValues: {force: True}}"
    after = fixed(shop, f"patch: {{metadata: {{labels: {{paused: False}}}}, spec: {spec}}}")
    assert after["spec"]["paused"] is False
    assert after["metadata"]["labels"]["paused"] == "False"
    assert after["spec"]["agentEnvVars"] == [{"name": "A", "value": "True"}]
    assert after["spec"]["templateValues"]["force"] == "True"


def test_a_conditions_status_stays_text(shop):
    edit = "{each: 'status.conditions[type=Ready]', set: {status: True, error: False}}"
    conditions = fixed(shop, f"replace_status: {edit}")["status"]["conditions"]
    [ready] = (each for each in conditions if each["type"] == "Ready")
    assert (ready["status"], ready["error"]) == ("True", False)


def test_keys_that_are_booleans(shop):
    shop.runbook("replaces: TRUE" + HEAD + FIX % "restart: True, disrupts: Pods.")
    runbook = shop.catalog["case"].runbook
    assert runbook.replaces is runbook.steps[0].fix.restart is True


@pytest.mark.parametrize("word", ["True", "TRUE", '"true"'])
def test_slips_in_the_config(tmp_path, word):
    text = f'format: "1"\nread_only: {word}\ncontexts:\n  a: {{production: False, namespace: "1"}}'
    (tmp_path / "config.yaml").write_text(text)
    config = load_config(tmp_path / "config.yaml")
    assert config.read_only is True
    assert (config.of("a").production, config.of("a").namespace) == (False, "1")


def test_the_words_match_any_field_that_holds_a_boolean(shop):
    shop.scenario("""
        management:
          objects:
            - {kind: Cluster, metadata: {name: edge-1}, spec: {templateValues: {canary: true}}}
    """)
    seen = {
        "equals: True": "present",
        "equals: False": "absent",
        "not_equals: True": "absent",
        "not_equals: FALSE": "present",
        "in: [True, other]": "present",
        "in: [False]": "absent",
    }
    step = (
        "  - {id: s%d, probe: {that: [{field: spec.templateValues.canary, %s}],"
        " present: {say: y.}, absent: {say: n.}}}\n"
    )
    shop.runbook(
        "target: clusters.fleet.cattle.io\n"
        "detect: {where: [{field: metadata.name, equals: edge-1}], evidence: Found.}\n"
        "steps:\n" + "".join(step % each for each in enumerate(seen))
    )
    assert dict(zip(seen, (x.seen for x in shop.run().events(e.Probed)), strict=True)) == seen
