format: 1
title: Fleet 0.10.1 never removes its finalizer from a BundleDeployment
installation: {fleet: 0.10.1}
management:
  objects:
    - kind: BundleDeployment
      metadata:
        name: shop-web
        namespace: cluster-fleet-default-edge-1-2733641a2282
        deletionTimestamp: now-2h
        finalizers: [fleet.cattle.io/bundle-deployment-finalizer]
reactions:
  - when: {manual: last-resort}
    management: {remove: [BundleDeployment/*-edge-1-*/shop-web]}
expect:
  findings: [{runbook: deletion-stuck, target: cluster-fleet-default-edge-1-2733641a2282/shop-web, cause: finalizer-never-removed}]
  runs:
    - {runbook: deletion-stuck, manual: [last-resort], outcome: resolved, writes: [], says: [never remove this finalizer]}
