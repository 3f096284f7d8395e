format: 1
title: A GitRepo was left paused
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web}
      spec: {stagedDeploymentID: "s-newer:1", paused: true}
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {paused: true}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'WaitApplied(3) [Cluster fleet-default/edge-1]'}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {paused: true}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'WaitApplied(3) [Cluster fleet-default/edge-1]'}
reactions:
  - when: {manual: unpause}
    after: 30
    management: {restore: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
expect:
  findings:
    - runbook: rollout-stalled
      target: fleet-default/shop
      evidence: "blocks 3 deployments"
  runs:
    - runbook: rollout-stalled
      manual: [unpause]
      writes: []
      outcome: resolved
      says:
        - "patch gitrepos.fleet.cattle.io shop"
