format: 1
title: Fleet has listed only some of the changed objects
based_on: bundle-modified-drift
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status: {incompleteState: true}
expect:
  findings:
    - {runbook: bundle-modified-drift, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}
  runs:
    - {runbook: bundle-modified-drift, manual: [ignore-fields], outcome: resolved, says: [more may have changed]}
