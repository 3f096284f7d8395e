format: 1
title: Nothing shows which registration a silent agent uses
based_on: stale-cluster-registrations
management:
  objects: [{kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-3d}}}]
expect:
  findings:
    - {runbook: cluster-offline, target: fleet-default/edge-1}
    - {runbook: stale-cluster-registrations, target: fleet-default/edge-1}
  runs:
    - {runbook: stale-cluster-registrations, approve: [delete-outdated], outcome: refused, writes: []}
