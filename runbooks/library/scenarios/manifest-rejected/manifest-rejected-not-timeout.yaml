format: 1
title: The cluster did not answer
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'context deadline exceeded'}
expect:
  findings:
    - runbook: unexplained
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
