format: 1
title: Cleanup deletes the namespace of a new cluster, on a Fleet that carries on
installation: {fleet: 0.14.2}
contexts: []
management:
  remove: [Namespace/cluster-fleet-default-edge-1-*, ClusterRegistration/request-edge-1]
  objects:
    - kind: Cluster
      metadata: {name: edge-1, creationTimestamp: now-30m}
      status: {agent!: {}}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions: [{type: Ready, status: "False", message: "Pending(1) [Cluster fleet-default/edge-1]", lastUpdateTime: now-30m}]
reactions:
  - when: {object: Cluster/edge-1, field: metadata.annotations}
    management:
      restore: [Namespace/cluster-fleet-default-edge-1-*, BundleDeployment/cluster-fleet-default-edge-1-*/*]
expect:
  findings: [{runbook: cluster-namespace-missing, target: fleet-default/edge-1, cause: removed-by-cleanup, evidence: does not exist}]
  runs:
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster]
      outcome: resolved
      path: [who-waits, nudge-cluster, check-agent]
      says: [No other cluster is blocked by]
