format: 1
title: A cluster is paused, and stays so
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {stagedDeploymentID: "s-newer:1", paused: true}
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {paused: true}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'OutOfSync(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'OutOfSync(1) [Cluster fleet-default/edge-2]'}
expect:
  findings:
    - runbook: rollout-stalled
      target: fleet-default/edge-2
  runs:
    - runbook: rollout-stalled
      manual: [unpause]
      outcome: unresolved
      says:
        - "patch clusters.fleet.cattle.io edge-2"
