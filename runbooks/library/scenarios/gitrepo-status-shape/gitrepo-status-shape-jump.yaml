format: 1
title: After a jump from 0.11 to 0.16, the pods stay ready and polling is off
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {disablePolling: true}
      status:
        lastPollingTriggered: null
        resources!: [{kind: ConfigMap, name: web, state: Modified, perClusterState: [{}]}]
reactions:
  - when: {object: GitRepo/shop, field: "status.resources[0].perClusterState", equals: {}}
    after: 20
    management:
      objects:
        - kind: GitRepo
          metadata: {name: shop}
          status:
            resources!: [{kind: ConfigMap, name: web, state: Ready, perClusterState: {ready: [fleet-default/edge-1]}}]
expect:
  findings: [{runbook: gitrepo-status-shape, target: fleet-default/shop, confidence: confirmed}]
  runs: [{runbook: gitrepo-status-shape, approve: [reset-status], outcome: resolved}]
