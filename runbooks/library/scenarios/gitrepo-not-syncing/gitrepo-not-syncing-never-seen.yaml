format: 1
title: One GitRepo was never looked at, and another's job hangs
based_on: gitrepo-not-syncing-not-by-design
management:
  objects:
    - {kind: Job, metadata: {name: shop-77aa1, creationTimestamp: now-3h}}
    - {kind: GitRepo, metadata: {name: platform, creationTimestamp: now-20m}, status: null}
expect:
  findings:
    - {runbook: gitrepo-not-syncing, target: fleet-default/platform, evidence: never reconciled it}
    - {runbook: gitrepo-not-syncing, target: fleet-default/shop, evidence: shop-77aa1 has not finished}
  runs:
    - {runbook: gitrepo-not-syncing, targets: [fleet-default/platform], approve: [restart-gitjob], outcome: applied-not-resolved}
