format: 1
title: A bundle waits its turn
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        ready: null
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-3m, message: 'not ready'}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: shop-api}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-3m, message: 'dependent bundle(s) are not ready: [shop-api]'}
expect:
  findings: []
