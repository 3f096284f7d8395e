format: 1
title: The downstream cluster cannot be read
installation: {fleet: 0.6.0}
contexts: []
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: '"shop-web" has no deployed releases'}
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: helm-release-pending
      path: [find-revision, read-history]
      outcome: stopped
      says:
        - "history shop-web"
