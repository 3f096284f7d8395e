format: 1
title: Two bundles wait for each other
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: shop-web}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-3m, message: 'dependent bundle(s) are not ready: [shop-web]'}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: shop-api}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-3m, message: 'dependent bundle(s) are not ready: [shop-api]'}
expect:
  findings:
    - runbook: dependency-blocked
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
      evidence: "shop-api waits for shop-web waits for shop-api"
  runs:
    - runbook: dependency-blocked
      outcome: stopped
      says:
        - "wait for each other"
