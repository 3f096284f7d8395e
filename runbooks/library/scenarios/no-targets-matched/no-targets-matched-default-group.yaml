format: 1
title: A GitRepo has no targets
installation: {fleet: 0.3.5}
management:
  remove: [BundleDeployment/shop-*]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {targets!: []}
      status: {desiredReadyClusters: 0, readyClusters: 0, summary!: {}, display: {readyBundleDeployments: 0/0}}
    - kind: Bundle
      metadata: {name: shop-*}
      spec:
        targets!: [{name: default, clusterGroup: default}]
        targetRestrictions!: [{name: default, clusterGroup: default}]
      status: {summary!: {}, display: {readyClusters: 0/0}}
expect:
  findings:
    - runbook: no-targets-matched
      target: fleet-default/shop
      evidence: "ClusterGroup default"
