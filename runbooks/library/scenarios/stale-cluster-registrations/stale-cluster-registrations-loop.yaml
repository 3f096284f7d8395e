format: 1
title: The agent is still registering again and again
based_on: stale-cluster-registrations
management:
  objects: [{kind: ClusterRegistration, metadata: {name: request-later, creationTimestamp: now-1m}}]
expect:
  findings: [{runbook: stale-cluster-registrations, target: fleet-default/edge-1, evidence: still adding more}]
  runs:
    - {runbook: stale-cluster-registrations, approve: [delete-outdated], outcome: unresolved, path: [check-loop], writes: []}
