format: 1
title: One cluster is seconds old and one is being deleted
management:
  remove: [Namespace/cluster-fleet-default-edge-2-*, Namespace/cluster-fleet-default-edge-3-*]
  objects:
    - kind: Cluster
      metadata: {name: edge-2, creationTimestamp: now-10s}
      status: {agent!: {}}
    - kind: Cluster
      metadata: {name: edge-3, deletionTimestamp: now-10s, finalizers: [fleet.cattle.io/cluster-finalizer]}
expect:
  findings: []
  runs:
    - {runbook: cluster-namespace-missing, outcome: not-present}
    - {runbook: cluster-namespace-missing, targets: [fleet-default/edge-2], outcome: could-not-tell, says: [too early]}
