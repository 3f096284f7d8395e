format: 1
title: On Fleet 0.11 a list is correct
installation: {fleet: 0.11.4}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        resources!: [{kind: ConfigMap, name: web, state: Ready, perClusterState: [{clusterId: fleet-default/edge-1}]}]
expect:
  findings: []
  runs:
    - {runbook: gitrepo-status-shape, targets: [fleet-default/shop], approve: [reset-status], outcome: not-applicable, writes: []}
