format: 1
title: One unready cluster has reached the maxUnavailable limit
page: The release of shop-web has stopped after the first cluster.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        ready: null
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              deployment.apps shop/api [progressing] Available: 0/2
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
            lastUpdateTime: now-1h
            message: >-
              NotReady(1) [Cluster fleet-default/edge-1]; OutOfSync(2) [Cluster fleet-default/edge-2]
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              NotReady(1) [Cluster fleet-default/edge-1]; OutOfSync(2) [Cluster fleet-default/edge-2]
reactions:
  - when: {manual: mend-blockers}
    after: 30
    management: {restore: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
expect:
  findings:
    - runbook: rollout-stalled
      target: fleet-default/shop-web
      evidence: "edge-1 is not ready"
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-1-2733641a2282/shop-web}
  runs:
    - runbook: rollout-stalled
      manual: [mend-blockers]
      writes: []
      outcome: resolved
      says:
        - "ready on edge-1"
drill:
  symptom: late
  decision: [fix, escalate]
  because: The first cluster must become ready, by a repair there or by a revert in Git. The limit protects the others meanwhile.
  hints:
    - Compare stagedDeploymentID and deploymentID on the clusters that are behind.
    - Is anything paused? What do unavailable and maxUnavailable of the Bundle say?
