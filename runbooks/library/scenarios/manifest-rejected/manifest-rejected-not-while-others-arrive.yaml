format: 1
title: A CRD is missing while another bundle has yet to be applied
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
    - kind: BundleDeployment
      metadata: {name: platform-monitoring, namespace: "*-edge-2-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
expect:
  findings: []
