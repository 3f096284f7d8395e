format: 1
title: A commit was noted, and its job was never made
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, status: {commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f}}
reactions:
  - {use: force-sync, for: shop}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop, confidence: confirmed, evidence: 9c8d7e6f}]
  runs:
    - runbook: gitrepo-not-syncing
      approve: [force-sync]
      outcome: resolved
      writes: [{step: force-sync, object: GitRepo/shop}]
