format: 1
title: A new GitRepo misspells its shard
based_on: shard-unserved-not-served
management:
  remove: [Bundle/shop-*, BundleDeployment/shop-*]
  objects:
    - kind: GitRepo
      metadata: {name: shop, labels: {fleet.cattle.io/shard-ref: geen}, finalizers: null, creationTimestamp: now-20m}
      status: null
reactions:
  - when: {object: GitRepo/shop, field: "metadata.labels[fleet.cattle.io/shard-ref]", equals: green}
    after: 20
    management:
      restore: [Bundle/shop-*]
      heal: [GitRepo/shop]
      objects:
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, metadata: {labels: {fleet.cattle.io/shard-ref: green}}}
expect:
  findings: [{runbook: shard-unserved, target: fleet-default/shop, confidence: confirmed}]
  runs:
    - runbook: shard-unserved
      set: {shard: green}
      approve: [move-to-shard]
      outcome: resolved
      writes: [{step: move-to-shard, object: GitRepo/shop}]
