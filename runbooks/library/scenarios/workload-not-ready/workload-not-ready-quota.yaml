format: 1
title: A quota allows no pod, and there is no downstream context
based_on: healthy-management-only
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      status:
        ready: null
        nonReadyStatus: [{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: storefront, summary: {error: true}}]
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-10s
            message: >-
              deployment.apps shop/storefront [progressing,error] pods "storefront-7bc8f4864f-tk6m2" is forbidden:
              exceeded quota: team, requested: pods=1, used: pods=0, limited: pods=0, Replicas: 0/1
expect:
  findings:
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-3-23975e30fc75/shop-web
      confidence: confirmed
      cause: quota-exceeded
      evidence: A --downstream-context for this cluster shows why
