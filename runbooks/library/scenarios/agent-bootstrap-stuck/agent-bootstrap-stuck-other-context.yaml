format: 1
title: The only context leads to another cluster, whose agent is healthy
based_on: agent-bootstrap-stuck
contexts: [edge-1]
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2}]
  runs:
    - {runbook: agent-bootstrap-stuck, approve: [force-redeploy], outcome: resolved, says: [edge-1 is another cluster]}
