format: 1
title: A failed partition keeps the version from being staged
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
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {deploymentID: "s-earlier:1", stagedDeploymentID: "s-earlier:1"}
      status:
        appliedDeploymentID: "s-earlier:1"
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        unavailable: 1
        unavailablePartitions: 1
        maxUnavailablePartitions: null
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'NotReady(1) [Cluster fleet-default/edge-1]'}
expect:
  findings:
    - runbook: rollout-stalled
      target: fleet-default/shop-web
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-1-2733641a2282/shop-web}
