format: 1
title: A repository without a Git Secret has a chart that comes over SSH
based_on: git-host-key-rejected-chart
management:
  objects: [{kind: GitRepo, metadata: {name: shop}, spec: {clientSecretName: null}}]
reactions:
  - {use: force-sync, for: shop, if: [{manual: trust-key-everywhere}]}
expect:
  findings: [{runbook: git-host-key-rejected, target: fleet-default/shop}]
  runs:
    - runbook: git-host-key-rejected
      manual: [trust-key-everywhere]
      approve: [force-sync]
      outcome: resolved
      says: ['additionalKnownHosts: - "charts.example.com KEY_TYPE PUBLIC_KEY"', 0.13.9]
