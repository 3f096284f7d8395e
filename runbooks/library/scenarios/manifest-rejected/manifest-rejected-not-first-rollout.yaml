format: 1
title: Another bundle is about to bring the CRD
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-20s
            message: >-
              unable to build kubernetes objects from release manifest: resource mapping not found for
              name: "web" namespace: "" from "": no matches for kind "ServiceMonitor" in version
              "monitoring.coreos.com/v1"
expect:
  findings: []
