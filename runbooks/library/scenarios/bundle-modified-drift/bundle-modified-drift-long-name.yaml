format: 1
title: The agent uninstalls the release of a bundle with a long name
installation: {fleet: 0.15.5}
management:
  objects:
    - like: BundleDeployment/*-edge-2-*/shop-web
      metadata: {name: shop-web-with-a-name-that-is-too-long-for-a-helm-release}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, missing: true}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web-with-a-name-that-is-too-long-for-a-helm-release
      cause: long-name-uninstalled
