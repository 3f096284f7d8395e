format: 1
title: The cluster is in another workspace, and nothing is changed
management:
  remove: [BundleDeployment/shop-*]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {targets!: [{clusterName: local}]}
      status: {desiredReadyClusters: 0, readyClusters: 0, summary!: {}, display: {readyBundleDeployments: 0/0}}
    - kind: Bundle
      metadata: {name: shop-*}
      spec:
        targets!: [{clusterName: local}]
        targetRestrictions!: [{clusterName: local}]
      status: {summary!: {}, display: {readyClusters: 0/0}}
expect:
  findings:
    - runbook: no-targets-matched
      target: fleet-default/shop
  runs:
    - runbook: no-targets-matched
      manual: [correct-targets]
      outcome: unresolved
      says:
        - "would match in the workspace fleet-local"
