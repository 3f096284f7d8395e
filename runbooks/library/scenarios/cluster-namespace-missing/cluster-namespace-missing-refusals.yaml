format: 1
title: One namespace is still terminating, and another cluster is managed elsewhere
management:
  remove: [Namespace/cluster-fleet-default-edge-3-*]
  objects:
    - kind: Namespace
      metadata: {name: cluster-fleet-default-edge-2-*, deletionTimestamp: now-1m}
      status: {phase: Terminating}
    - kind: Cluster
      metadata: {name: edge-3, labels: {fleet.cattle.io/cluster-management: other}}
expect:
  findings:
    - {runbook: cluster-namespace-missing, target: fleet-default/edge-2, evidence: is being deleted}
    - {runbook: cluster-namespace-missing, target: fleet-default/edge-3}
  runs:
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster]
      outcome: refused
      writes: []
      says: [is still being deleted, with the tool that manages the cluster]
