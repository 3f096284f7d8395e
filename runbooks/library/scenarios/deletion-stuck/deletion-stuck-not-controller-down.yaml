format: 1
title: A deletion waits for a controller that crashes
based_on: fleet-pod-failing-controller
management:
  objects: [{kind: GitRepo, metadata: {name: platform, deletionTimestamp: now-1h}}]
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/gitjob}]
  runs:
    - {runbook: deletion-stuck, approve: [restart-controller], outcome: refused, writes: []}
