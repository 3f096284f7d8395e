format: 1
title: An object still exists after its manifest was removed
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: old, delete: true}
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'configmap.v1 shop/old extra'}
reactions:
  - when: {manual: mend-objects}
    after: 20
    management:
      heal: [BundleDeployment/shop-web]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "is left over"
  runs:
    - runbook: bundle-modified-drift
      manual: [mend-objects]
      outcome: resolved
      says:
        - "no longer contains old"
