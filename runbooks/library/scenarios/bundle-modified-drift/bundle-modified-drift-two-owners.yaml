format: 1
title: Another bundle has taken an object
contexts: []
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, missing: true, exist: true}
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'configmap.v1 shop/web is not owned by us'}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "belongs to something else"
  runs:
    - runbook: bundle-modified-drift
      path: [check-owner, keep-one-owner]
      outcome: stopped
      says:
        - "--context DOWNSTREAM -n shop get configmap web"
