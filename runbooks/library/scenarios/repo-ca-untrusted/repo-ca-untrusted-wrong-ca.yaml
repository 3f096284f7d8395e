format: 1
title: The CA that was given does not help
based_on: repo-ca-untrusted
reactions: []
expect:
  findings: [{runbook: repo-ca-untrusted, target: fleet-default/shop}]
  runs:
    - {runbook: repo-ca-untrusted, manual: [trust-git-server], approve: [retry-job], outcome: refused, writes: []}
