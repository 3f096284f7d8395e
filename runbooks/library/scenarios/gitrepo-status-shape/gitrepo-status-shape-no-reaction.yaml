format: 1
title: The status is fixed, and gitjob keeps crashing
based_on: gitrepo-status-shape
reactions: []
expect:
  findings:
    - {runbook: gitrepo-status-shape, target: fleet-default/platform}
    - {runbook: gitrepo-status-shape, target: fleet-default/shop}
  runs: [{runbook: gitrepo-status-shape, approve: [reset-status], outcome: applied-not-resolved}]
