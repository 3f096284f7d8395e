format: 1
title: A CRD is missing, and no other bundle could still bring it
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-40s
            message: >-
              resource mapping not found for name: "web": no matches for kind "Widget" in version "example.com/v1"
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: crd-missing
