format: 1
title: The agent's pods may not be read
based_on: fleet-pod-failing
downstream:
  edge-2: {forbid: [pods]}
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2}]
  runs:
    - {runbook: fleet-pod-failing, set: {memory_limit: 1Gi}, approve: [raise-limit], outcome: could-not-tell, writes: []}
