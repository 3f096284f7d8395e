format: 1
title: A git job may be about to make the dependency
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
    - {kind: GitRepo, metadata: {name: platform}, status: {gitJobStatus: InProgress}}
expect:
  findings: []
