format: 1
title: Pods cannot be read, and the polling shows the recovery
based_on: gitrepo-status-shape
management: {forbid: [pods, deployments.apps]}
expect:
  findings:
    - {runbook: gitrepo-status-shape, target: fleet-default/platform, confidence: likely}
    - {runbook: gitrepo-status-shape, target: fleet-default/shop}
  runs:
    - {runbook: gitrepo-status-shape, approve: [reset-status], outcome: resolved, says: [Fleet 0.11 and older expect a list]}
