format: 1
title: A rollout is taking one cluster at a time
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        ready: null
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1m, message: 'not ready'}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {stagedDeploymentID: "s-newer:1"}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {stagedDeploymentID: "s-newer:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {rolloutStrategy: {maxUnavailable: 1}}
      status:
        maxUnavailable: 1
        unavailable: 1
        summary!: {desiredReady: 3, notReady: 1, outOfSync: 2}
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1m
            message: >-
              NotReady(1) [Cluster fleet-default/edge-1]; OutOfSync(2) [Cluster fleet-default/edge-2]
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1m
            message: >-
              NotReady(1) [Cluster fleet-default/edge-1]; OutOfSync(2) [Cluster fleet-default/edge-2]
expect:
  findings: []
drill:
  symptom: late
  decision: wait
  because: maxUnavailable is 1, and the first cluster has been updating for one minute without an error. A rollout is stuck when that cluster fails or stays unready.
  hints:
    - Which cluster do the others wait for?
    - For how long has that cluster been unready, and does it report an error?
