format: 1
title: A controller was stopped for a restore, which is still running
based_on: fleet-pod-failing-scaled-to-zero
management:
  objects:
    - apiVersion: resources.cattle.io/v1
      kind: Restore
      metadata: {name: rollback, creationTimestamp: now-1m}
      status: {conditions: [{type: Ready, status: "False"}]}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/helmops}]
  runs:
    - {runbook: fleet-pod-failing, approve: [scale-up], outcome: refused, writes: [], says: [does not start Fleet's controllers]}
