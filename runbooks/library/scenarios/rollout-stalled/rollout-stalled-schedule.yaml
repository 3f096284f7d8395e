format: 1
title: A cluster is outside its schedule
installation: {fleet: 0.14.2}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {stagedDeploymentID: "s-newer:1", offSchedule: true}
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        scheduled: true
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'OutOfSync(1) [Bundle shop-web]'}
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
      evidence: "outside its schedule"
  runs:
    - runbook: rollout-stalled
      outcome: stopped
      says:
        - "next window"
