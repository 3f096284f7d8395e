format: 1
title: The controller has not counted the targets yet
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {targets!: [{clusterSelector: {matchLabels: {env: prod}}}]}
      status: {desiredReadyClusters: 0, readyClusters: 0, summary!: {}, display: {readyBundleDeployments: 0/0}}
    - kind: Bundle
      metadata: {name: shop-*}
      spec:
        targets!: [{clusterSelector: {matchLabels: {env: prod}}}]
        targetRestrictions!: [{clusterSelector: {matchLabels: {env: prod}}}]
      status: {summary!: {}, display: {readyClusters: 0/0}}
expect:
  findings: []
