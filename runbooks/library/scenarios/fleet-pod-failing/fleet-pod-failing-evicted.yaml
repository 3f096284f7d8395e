format: 1
title: The controller is scaled up, and its only pod is an old evicted one
management:
  objects:
    - {kind: Deployment, metadata: {name: gitjob}, spec: {replicas: 0}, status!: {}}
    - {kind: Pod, metadata: {name: gitjob-*}, status!: {phase: Failed, reason: Evicted}}
expect:
  findings:
    - {runbook: fleet-pod-failing, target: cattle-fleet-system/gitjob}
  runs:
    - {runbook: fleet-pod-failing, approve: [scale-up], outcome: applied-not-resolved}
