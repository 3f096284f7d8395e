format: 1
title: An install is still within its long timeout
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {helm: {timeoutSeconds: 1800}}}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-12m
            message: >-
              another operation (install/upgrade/rollback) is in progress
expect:
  findings: []
