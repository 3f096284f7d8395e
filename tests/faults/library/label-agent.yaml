format: 1
id: label-agent
title: The agent of a cluster needs a label
summary: Stands for any fix on a downstream cluster.
target: clusters.fleet.cattle.io

probes:
  workload: {get: deployments.apps, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent}

detect:
  where:
    - {field: metadata.name, equals: edge-1}
    - expr: not (workload is seen and workload.metadata.labels.mended)
  evidence: It is edge-1.

steps:
  - id: sync
    fix: {object: workload, patch: {metadata: {labels: {mended: "yes"}}}, risk: low}
    verify:
      within: 2s
      stages: [{see: It has the label, that: [{field: metadata.labels.mended, of: workload, is: set}]}]
