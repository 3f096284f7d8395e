format: 1
title: A changed object must not hide a workload that is down
based_on: bundle-modified-drift
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        ready: null
        nonReadyStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, summary: {state: updating, transitioning: true}}
        conditions:
          - {type: Ready, message: "deployment.apps shop/web [progressing] Available: 0/2"}
expect:
  findings:
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web, evidence: "Available: 0/2"}
