format: 1
title: A selector has the wrong value
page: shop is Ready, but its workloads run on no cluster.
management:
  remove: [BundleDeployment/shop-*]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {targets!: [{clusterSelector: {matchLabels: {env: production}}}]}
      status: {desiredReadyClusters: 0, readyClusters: 0, summary!: {}, display: {readyBundleDeployments: 0/0}}
    - kind: Bundle
      metadata: {name: shop-*}
      spec:
        targets!: [{clusterSelector: {matchLabels: {env: production}}}]
        targetRestrictions!: [{clusterSelector: {matchLabels: {env: production}}}]
      status: {summary!: {}, display: {readyClusters: 0/0}}
reactions:
  - when: {manual: correct-targets}
    after: 20
    management: {restore: [GitRepo/shop, Bundle/shop-*, BundleDeployment/shop-*]}
expect:
  findings:
    - runbook: no-targets-matched
      target: fleet-default/shop
      evidence: "selects env=production"
  runs:
    - runbook: no-targets-matched
      manual: [correct-targets]
      writes: []
      outcome: resolved
      says:
        - "edge-1 has env=prod"
drill:
  symptom: missing
  decision: [fix, escalate]
  because: You can correct the selector, once its owners have confirmed which clusters they mean.
  hints:
    - Are there Bundles? Are there BundleDeployments?
    - Compare spec.targets with the labels of the Clusters.
