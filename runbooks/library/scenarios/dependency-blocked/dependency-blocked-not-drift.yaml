format: 1
title: The dependency is only Modified
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - apiVersion: apps/v1
            kind: Deployment
            namespace: shop
            name: web
            patch: '{"metadata":{"annotations":{"example.com/scaled-by":null}},"spec":{"replicas":2}}'
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'out of sync'}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: shop-api}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'dependent bundle(s) are not ready: [shop-api]'}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
  runs:
    - runbook: dependency-blocked
      outcome: handed-over
      says:
        - "bundle-modified-drift"
