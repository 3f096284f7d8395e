format: 1
title: fleet.yaml overrides good targets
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
        targets!: [{clusterName: edge-9}]
        targetRestrictions!: [{clusterName: edge-9}]
      status: {summary!: {}, display: {readyClusters: 0/0}}
expect:
  findings:
    - runbook: no-targets-matched
      target: fleet-default/shop
      evidence: "edge-9"
  runs:
    - runbook: no-targets-matched
      outcome: stopped
      says:
        - "Correct overrideTargets"
