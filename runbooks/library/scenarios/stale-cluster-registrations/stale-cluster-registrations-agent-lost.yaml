format: 1
title: The agent does not check in after the cleanup
based_on: stale-cluster-registrations
management:
  objects: [{kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-5m}}}]
expect:
  findings: [{runbook: stale-cluster-registrations, target: fleet-default/edge-1}]
  runs:
    - {runbook: stale-cluster-registrations, approve: [delete-outdated], outcome: applied-not-resolved}
