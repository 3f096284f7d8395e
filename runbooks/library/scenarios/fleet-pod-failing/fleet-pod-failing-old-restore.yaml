format: 1
title: A controller is stopped, and a restore failed months ago
based_on: fleet-pod-failing-scaled-to-zero
management:
  objects:
    - apiVersion: resources.cattle.io/v1
      kind: Restore
      metadata: {name: rollback, creationTimestamp: now-90d}
      status: {conditions: [{type: Ready, status: Unknown, message: Retrying}]}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/helmops}]
  runs:
    - {runbook: fleet-pod-failing, approve: [scale-up], outcome: resolved, says: [rollback never finished]}
