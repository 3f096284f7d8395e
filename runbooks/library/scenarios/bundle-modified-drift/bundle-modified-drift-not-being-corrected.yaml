format: 1
title: Fleet is about to undo a change
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {correctDrift: {enabled: true}}
      status:
        nonModified: null
        modifiedStatus:
          - apiVersion: apps/v1
            kind: Deployment
            namespace: shop
            name: web
            patch: '{"metadata":{"annotations":{"example.com/scaled-by":null}},"spec":{"replicas":2}}'
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-10s, message: 'out of sync'}
expect:
  findings: []
