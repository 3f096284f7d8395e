"""Clusters that are sick, and the steps of a runbook that cures them."""

from tests.runbooks.workshop import Script, cluster

FIRST = ["fleet-default/edge-1"]
SICK = """
management:
  objects: [{kind: Cluster, selector: env=prod, status: {display: {state: Sick}}}]
reactions:
  - for: %s
    when: {object: Cluster/$for, field: metadata.labels}
    after: 20
    management:
      objects: [{kind: Cluster, metadata: {name: $for}, status: {display: {state: %s}}}]
"""
HEAD = """
target: clusters.fleet.cattle.io
probes:
  secret: {get: secrets, namespace: fleet-default, name: shop-git}
detect: {where: [{field: status.display.state, equals: Sick}], evidence: It is sick.}
steps:
"""
CURE = """\
  - id: cure
    fix: {patch: {metadata: {labels: {cured: "yes"}}}, risk: low}
    verify: {within: 1m, stages: [
      {see: It is labelled, that: [{field: metadata.labels.cured, is: set}]}]}
"""
FINISH = """\
  - id: finish
    fix: {patch: {metadata: {labels: {done: "yes"}}}, risk: low}
    verify: {stages: [{see: It is done, that: [{field: metadata.labels.done, is: set}]}]}
"""
BY_HAND = """\
  - id: by-hand
    manual: {do: Switch it off and on.}
    verify: {resolves: false, stages: [
      {see: Well, that: [{field: status.display.state, equals: Well}]}]}
"""


def with_keys(step, *lines):
    return step + "".join(f"    {line}\n" for line in lines)


def curing(*answers, **flags):
    return Script(*answers, approve=["cure"], **flags)


def set_state(shop, state, *names):
    for name in names:
        shop.change(cluster(name), lambda c: c["status"]["display"].update(state=state))


def set_spec(shop, name, **fields):
    shop.change(cluster(name), lambda c: c["spec"].update(fields))


def written(shop):
    return [write.ref.name for write in shop.management.writes]


def outcome(state):
    return state.ended.outcome.value
