format: 1
title: No Bundle has the name, and no git job could still make it
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: database}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-40s
            message: >-
              list bundledeployments: no bundles matching labels fleet.cattle.io/bundle-name=database in namespace
              fleet-default
expect:
  findings:
    - runbook: dependency-blocked
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: no-such-bundle
