format: 1
title: Replicas differ with and without an autoscaler in the bundle
installation: {fleet: 0.14.4}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, patch: '{"spec":{"replicas":2}}'}
        resources!: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, namespace: shop, name: web}]
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, patch: '{"spec":{"replicas":2}}'}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: own-autoscaler
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: replicas-changed
