format: 1
title: A pause holds the next commit back, and the pod of this one still fails
based_on: workload-not-ready
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-3}, spec: {paused: true}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {paused: true, stagedDeploymentID: "s-newer:1"}
expect:
  findings:
    - {runbook: rollout-stalled, target: fleet-default/edge-3}
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-3-23975e30fc75/shop-web, cause: image-not-found}
