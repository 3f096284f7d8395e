format: 1
title: The cluster that blocks it has a known fault
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              unable to build kubernetes objects from release manifest: resource mapping not found for
              name: "web" namespace: "" from "": no matches for kind "ServiceMonitor" in version
              "monitoring.coreos.com/v1"
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {stagedDeploymentID: "s-newer:1"}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {stagedDeploymentID: "s-newer:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {rolloutStrategy: {maxUnavailable: 1}}
      status:
        maxUnavailable: 1
        unavailable: 1
        summary!: {desiredReady: 3, notReady: 1, outOfSync: 2}
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              NotReady(1) [Cluster fleet-default/edge-1]; OutOfSync(2) [Cluster fleet-default/edge-2]
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              NotReady(1) [Cluster fleet-default/edge-1]; OutOfSync(2) [Cluster fleet-default/edge-2]
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
