format: 1
title: A target has the name that Rancher shows for the cluster
based_on: no-targets-matched
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1, labels: {management.cattle.io/cluster-display-name: berlin}}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {targets!: [{clusterName: berlin}]}
    - kind: Bundle
      metadata: {name: shop-*}
      spec:
        targets!: [{clusterName: berlin}]
        targetRestrictions!: [{clusterName: berlin}]
expect:
  findings:
    - {runbook: no-targets-matched, target: fleet-default/shop, cause: display-name-not-matched}
