format: 1
title: Fleet 0.9 compares the status of an object
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, patch: '{"status":{"replicas":0}}'}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, patch: '{"spec":{"paused":null},"status":{"replicas":0}}'}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: status-compared
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: field-changed
