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
drill:
  symptom: unready
  decision: wait
  because: One bundle waits for a dependency that was applied three minutes ago and reports no error. The agent tries again by itself every 15 seconds.
  hints:
    - Follow the message to the bundle that is waited for.
    - For how long has that bundle been unready, and does it report an error?
