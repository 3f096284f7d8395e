format: 1
title: A Job removed itself when it finished
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: batch/v1, kind: Job, namespace: shop, name: migrate, missing: true}
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'job.batch shop/migrate missing'}
reactions:
  - when: {manual: ignore-fields}
    after: 20
    management:
      heal: [BundleDeployment/shop-web]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "is missing"
  runs:
    - runbook: bundle-modified-drift
      manual: [ignore-fields]
      outcome: resolved
      says:
        - "op: ignore"
