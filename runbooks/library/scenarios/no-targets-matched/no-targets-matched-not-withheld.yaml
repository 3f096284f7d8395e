format: 1
title: doNotDeploy keeps the bundles back on purpose
management:
  remove: [BundleDeployment/shop-*]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {targets!: [{clusterSelector: {matchLabels: {env: prod}}}]}
      status: {desiredReadyClusters: 0, readyClusters: 0, summary!: {}, display: {readyBundleDeployments: 0/0}}
    - kind: Bundle
      metadata: {name: shop-*}
      spec:
        targets!: [{clusterSelector: {}, doNotDeploy: true}]
        targetRestrictions!: [{clusterSelector: {matchLabels: {env: prod}}}]
      status: {summary!: {}, display: {readyClusters: 0/0}}
expect:
  findings: []
