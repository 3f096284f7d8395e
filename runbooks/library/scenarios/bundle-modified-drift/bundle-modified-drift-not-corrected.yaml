format: 1
title: Drift correction without force changes nothing
installation: {fleet: 0.15.0}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec: {correctDrift: {enabled: true}}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, patch: '{"spec":{"paused":null}}'}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {correctDrift: {enabled: true, force: true}}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, patch: '{"spec":{"paused":null}}'}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: correction-does-nothing
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: field-changed
