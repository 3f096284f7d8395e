format: 1
title: Fleet 0.12.0 with the panic and the broken GitRepo status at once
page: Since the upgrade to Rancher 2.11.0, nothing syncs and edge-1 does not check in.
based_on: agent-leader-election-panic
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        lastPollingTriggered: now-1h
        resources!: [{kind: ConfigMap, name: web, state: Modified, perClusterState: [{}]}]
reactions:
  - when: {object: GitRepo/shop, field: "status.resources[0].perClusterState"}
    after: 20
    management: {heal: [GitRepo/shop]}
  - use: agent-redeploy
    for: edge-1
    if: [{object: GitRepo/shop, field: "status.resources[0].state", equals: Ready}]
expect:
  findings:
    - {runbook: gitrepo-status-shape, target: fleet-default/shop}
    - {runbook: agent-leader-election-panic, target: fleet-default/edge-1}
  runs:
    - {runbook: gitrepo-status-shape, approve: [reset-status], outcome: resolved}
    - runbook: agent-leader-election-panic
      approve: [force-redeploy]
      outcome: applied-not-resolved
      says: [Run gitrepo-status-shape first]
