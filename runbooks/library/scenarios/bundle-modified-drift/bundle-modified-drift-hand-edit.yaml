format: 1
title: Somebody edited a Secret by hand
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: v1, kind: Secret, namespace: shop, name: db, patch: '{"data":{"password":"c2ltdWxhdGVk"}}'}
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-30s
            message: >-
              secret.v1 shop/db modified {"data":{"password":"c2ltdWxhdGVk"}}
reactions:
  - use: force-sync
    for: shop
    management: {heal: [BundleDeployment/shop-web]}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "differs at /data/password"
  runs:
    - runbook: bundle-modified-drift
      approve: [force-sync]
      outcome: resolved
