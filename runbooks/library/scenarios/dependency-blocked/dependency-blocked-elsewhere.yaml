format: 1
title: Two bundles need one that is not deployed to their cluster
management:
  remove: ["BundleDeployment/*-edge-2-*/platform-monitoring"]
  objects:
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec:
        targets!: [{clusterName: edge-1}, {clusterName: edge-3}]
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: platform-monitoring}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-5m
            message: >-
              list bundledeployments: no bundles matching labels
              fleet.cattle.io/bundle-name=platform-monitoring,fleet.cattle.io/bundle-namespace=fleet-default
              in namespace fleet-default
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: platform-monitoring}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-5m
            message: >-
              list bundledeployments: no bundles matching labels
              fleet.cattle.io/bundle-name=platform-monitoring,fleet.cattle.io/bundle-namespace=fleet-default
              in namespace fleet-default
expect:
  findings:
    - runbook: dependency-blocked
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
  runs:
    - runbook: dependency-blocked
      outcome: stopped
      says:
        - "is not deployed to this cluster"
